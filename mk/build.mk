# The library and the tool.
# $(call files_in,FOLDERS,GLOB) looks at any depth.
files_in = $(sort $(if $(wildcard $(1)),$(shell find $(wildcard $(1)) -name '$(2)')))

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla
CJSON_CFLAGS := $(patsubst -I%,-isystem %,$(filter %/cjson,\
	$(shell $(PKG_CONFIG) --cflags libcjson 2>/dev/null || echo -I/usr/include/cjson)))
LIBS := $(shell $(PKG_CONFIG) --libs libcjson 2>/dev/null || echo -lcjson) -lm

# The readers of .pt2 and .onnx are built where their libraries are found. WITH_LIBZIP=no (or its
# older name, WITH_MINIZIP=no) and WITH_NANOPB=no leave them out. libzip is loaded at run time.
has_header = $(shell echo | $(CC) $(CPPFLAGS) -E -include $(1) -x c - >/dev/null 2>&1 && echo yes)
WITH_LIBZIP := $(if $(filter no,$(WITH_MINIZIP)),no,$(call has_header,zip.h))
WITH_NANOPB := $(call has_header,pb_decode.h)
ifeq ($(WITH_LIBZIP),yes)
FEATURE_FLAGS += -DHAVE_LIBZIP
LIBS += -ldl
else
LEFT_OUT += $(call files_in,src/formats/pt2,*.c)
MISSING += .pt2 (libzip-dev)
endif
ifeq ($(WITH_NANOPB),yes)
FEATURE_FLAGS += -DHAVE_NANOPB
LIBS += -lprotobuf-nanopb
else
LEFT_OUT += $(call files_in,src/formats/onnx,*.c)
MISSING += .onnx (libnanopb-dev)
endif

# `verify` needs isl; WITH_ISL=no leaves it out. The tool takes isl's static library where there is
# one, since loading the shared one would double the time of a `lint`.
WITH_ISL := $(call has_header,isl/set.h)
ifeq ($(WITH_ISL),yes)
FEATURE_FLAGS += -DHAVE_ISL
LIBS += -lisl
STATIC_ONLY_LIBS := -lgmp
STATIC_ISL := $(filter /%,$(foreach name,isl gmp,$(shell $(CC) -print-file-name=lib$(name).a)))
else
LEFT_OUT += src/symbolic/decide/presburger.c
endif
TOOL_LIBS = $(if $(word 2,$(STATIC_ISL)),$(filter-out -lisl,$(LIBS)) $(STATIC_ISL),$(LIBS))

SOURCE_FLAGS = $(FEATURE_FLAGS) -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc $(CJSON_CFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

TOOL_SOURCES := $(call files_in,src/cli,*.c)
LIBRARY_SOURCES := $(filter-out $(TOOL_SOURCES) $(LEFT_OUT),$(call files_in,src,*.c))
TOOL_OBJECTS := $(TOOL_SOURCES:%.c=$(BUILD)/obj/%.o)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o)

TOOL := $(BUILD)/dynshape
STATIC_LIBRARY := $(BUILD)/libdynshape.a
SHARED_LIBRARY := $(BUILD)/libdynshape.so.$(VERSION)

all: $(TOOL) $(STATIC_LIBRARY) $(BUILD)/libdynshape.so
	$(if $(MISSING),@echo "Note: this build cannot import $(strip $(MISSING)).")
	$(if $(filter yes,$(WITH_ISL)),,@echo "Note: this build cannot verify models (libisl-dev).")

# Rewritten only when the flags change, which then rebuilds everything.
FLAGS_TEXT = '$(subst ','\'',$(COMPILE) $(LDFLAGS) $(LIBS))'
.PHONY: always
$(BUILD)/flags: always
	@mkdir -p $(@D)
	@printf '%s\n' $(FLAGS_TEXT) | cmp -s - $@ || { \
		echo '#include <cJSON.h>' | $(COMPILE) -E -x c - >/dev/null 2>&1 || { \
			echo 'A C compiler and cJSON are needed: run `make setup`.' >&2; exit 1; }; \
		printf '%s\n' $(FLAGS_TEXT) >$@; }

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(TOOL): $(TOOL_OBJECTS) $(LIBRARY_OBJECTS)
	@echo "  LD  $@"
	@$(LINK) $^ $(TOOL_LIBS) -pthread -o $@

# One object with its hidden symbols made local, so that no inner name can clash with a program's.
# Under -flto, gcc must be told to compile that object, or objcopy would find no symbols in it.
COMPILE_NOW = $(if $(findstring -flto,$(CFLAGS)),$(CFLAGS) \
	$(if $(findstring clang,$(shell $(CC) --version)),,-flinker-output=nolto-rel))
$(STATIC_LIBRARY): $(LIBRARY_OBJECTS)
	@echo "  AR  $@"
	@$(CC) $(COMPILE_NOW) -r -nostdlib $^ -o $(BUILD)/obj/dynshape.o
	@$(OBJCOPY) --wildcard --keep-global-symbol='dynshape_*' $(BUILD)/obj/dynshape.o
	@rm -f $@
	@$(AR) rcs $@ $(BUILD)/obj/dynshape.o

$(SHARED_LIBRARY): $(LIBRARY_OBJECTS)
	@echo "  LD  $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--exclude-libs,ALL -Wl,-Bsymbolic-functions $^ \
		$(LIBS) -o $@

$(BUILD)/libdynshape.so: $(SHARED_LIBRARY)
	@ln -sf $(<F) $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

-include $(call files_in,$(BUILD)/obj,*.d)
