# Everything built goes under $(BUILD). CC, CPPFLAGS, CFLAGS and LDFLAGS are honoured.
BUILD ?= build
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/.*DYNSHAPE_VERSION "\(.*\)"/\1/p' include/dynshape/common.h)
SONAME := libdynshape.so.0

.PHONY: all setup demo clean
.DELETE_ON_ERROR:
all:

# `make setup test` must install first and only then look for libraries, also under -j, so the
# other goals go to a second make.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
LATER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: $(LATER_GOALS)
setup:
	@scripts/setup
	$(if $(LATER_GOALS),+@$(MAKE) --no-print-directory $(LATER_GOALS))
$(LATER_GOALS): setup ; @:
else
include mk/build.mk mk/test.mk mk/fuzz.mk mk/coverage.mk mk/lint.mk mk/install.mk
include mk/bench.mk

demo: $(TOOL)
	@PATH="$(abspath $(BUILD)):$$PATH" scripts/demo \
		$(if $(filter yesyes,$(WITH_ISL)$(WITH_NANOPB)),,--no-models)

clean:
	rm -rf $(BUILD)
endif
