# Tests. `test` needs only cmocka; the others make conda-forge environments on first use.
.PHONY: test test-sanitizers test-threads test-tools test-install test-torch test-runtimes test-viewers test-minimal test-release pictures tables example-models manual

SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
# The tests of proofs need isl, and most of them read .onnx or .pt2.
PROOF_TESTS := test_solver% test_ops% test_verify% test_draw% test_infer%
UNRUN_TESTS := $(if $(if $(filter yes,$(WITH_ISL)),$(MISSING),isl),\
	$(filter $(addprefix $(BUILD)/tests/,$(PROOF_TESTS)),$(UNIT_TESTS)))
UNIT_TESTS := $(filter-out $(UNRUN_TESTS),$(UNIT_TESTS))
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))
CMOCKA_LIBS := $(shell $(PKG_CONFIG) --libs cmocka 2>/dev/null || echo -lcmocka)
TEST_ENVIRONMENT = DYNSHAPE_BUILD="$(abspath $(BUILD))"
TEST_LDFLAGS := -pthread -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
SANITIZER_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

SOURCE_FLAGS += -Itests
.SECONDARY:

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(SUPPORT_OBJECTS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	@$(LINK) $^ $(TEST_LDFLAGS) $(LIBS) $(CMOCKA_LIBS) -o $@

# These tests get an arena that calls malloc every time.
UNPOOLED_ARENA := $(BUILD)/obj/tests/unpooled_arena.o
$(UNPOOLED_ARENA): src/base/arena.c $(BUILD)/flags
	@mkdir -p $(@D)
	@$(COMPILE) -DLARGEST_BLOCK_BYTES=1 -MMD -MP -c $< -o $@

$(filter %out_of_memory,$(UNIT_TESTS)): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(SUPPORT_OBJECTS) \
		$(UNPOOLED_ARENA) $(filter-out %/base/arena.o,$(LIBRARY_OBJECTS))
	@mkdir -p $(@D)
	@$(LINK) $^ $(TEST_LDFLAGS) $(LIBS) $(CMOCKA_LIBS) -o $@

$(BUILD)/examples/%: $(BUILD)/obj/examples/%.o $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBS) -o $@

test: all $(UNIT_TESTS) $(EXAMPLES)
	$(if $(strip $(UNRUN_TESTS)),@echo "Not run for lack of a library: $(notdir $(UNRUN_TESTS))")
	@failed=; for test in $(UNIT_TESTS); do \
		$(TEST_ENVIRONMENT) $$test 2>&1 || failed="$$failed $$test"; \
	done; \
	[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

test-sanitizers:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZER_FLAGS)' test

test-minimal:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/minimal WITH_LIBZIP=no WITH_NANOPB=no \
		WITH_ISL=no test
	printf 'PK\3\4' | $(BUILD)/minimal/dynshape import - 2>&1 | grep libzip-dev
	printf '\10\10' | $(BUILD)/minimal/dynshape import - 2>&1 | grep libnanopb-dev
	{ $(BUILD)/minimal/dynshape verify examples/unet.onnx examples/unet.json; echo "exit $$?"; } | \
		tr -d '\n' | grep 'libisl-dev.*exit 2'
	$(BUILD)/minimal/examples/verify_model examples/unet.onnx examples/unet.json 2>&1 | \
		grep 'cannot verify'

THREAD_TESTS = $(addprefix $(BUILD)/threads/tests/,test_serving test_verify_threads)

# Older ThreadSanitizers cannot map their memory under the address randomisation of newer kernels.
test-threads:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' \
		$(THREAD_TESTS)
	for test in $(THREAD_TESTS); do \
		$$(setarch -R true 2>/dev/null && echo setarch -R) $$test || exit 1; \
	done

# $(call in_env,NAME) begins a command that runs in that environment of scripts/conda-env.
in_env = $(TEST_ENVIRONMENT) PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$(CURDIR)/python" \
	DYNSHAPE_LIBRARY="$(abspath $(BUILD))/libdynshape.so" scripts/conda-env $(1)
PYTEST = python -m pytest -q -rs -p no:cacheprovider

test-tools: all
	$(call in_env,tools) $(PYTEST) tests/tools

test-install:
	$(call in_env,tools) $(PYTEST) tests/install

test-torch: all
	$(call in_env,torch-2.14) $(PYTEST) tests/torch
	$(call in_env,torch-2.9) $(PYTEST) tests/torch tests/onnx
	$(call in_env,transformers) $(PYTEST) tests/transformers
	$(call in_env,tutorial) $(PYTEST) tests/tutorial
	$(call in_env,torchvision) $(PYTEST) tests/torchvision_ops

test-release: all
	$(call in_env,torch-2.14) $(PYTEST) tests/release

test-runtimes: all
	$(call in_env,runtimes) $(PYTEST) tests/runtimes tests/differential

test-viewers: all
	$(call in_env,viewers) $(PYTEST) tests/viewers

pictures: $(TOOL)
	$(TOOL) graph examples/unet.onnx examples/unet.any_height.json --to dot -o $(BUILD)/unet.dot
	$(call in_env,viewers) dot -Tsvg $(BUILD)/unet.dot -o docs/unet.svg

tables:
	$(call in_env,python-3.10) python scripts/generate_unicode_tables.py --oldest
	$(call in_env,torch-2.14) python scripts/generate_unicode_tables.py
	$(call in_env,torch-2.14) python scripts/generate_reserved_names.py

example-models:
	$(call in_env,torch-2.9) python scripts/generate_example_models.py

manual: $(TOOL)
	$(TOOL) explain --format markdown -o docs/rules.md
	$(TOOL) ops --format markdown -o docs/operators.md
	$(call in_env,tools) python scripts/generate_manual.py $(TOOL)
