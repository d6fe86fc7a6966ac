# Fuzzing, which needs clang with libFuzzer. See docs/fuzzing.md.
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_TARGETS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SUPPORT := $(filter-out tests/fuzz/fuzz_%,$(wildcard tests/fuzz/*.c)) \
	$(addprefix tests/support/,prng.c onnx_text.c onnx_writer.c)
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_OPTIONS = -timeout=25 -artifact_prefix=$(FUZZ_BUILD)/finds/$*-

.PHONY: fuzz fuzz-replay fuzzers $(FUZZ_TARGETS:%=fuzz-%) $(FUZZ_TARGETS:%=fuzz-replay-%)

# A second make builds these, with $(FUZZ_BUILD) for its $(BUILD).
$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(FUZZ_SUPPORT:%.c=$(BUILD)/obj/%.o) \
		$(LIBRARY_OBJECTS)
	@echo "  LD  $@"
	@$(LINK) -fsanitize=fuzzer $^ $(LIBS) $(CMOCKA_LIBS) -o $@

# Each allocation from an arena is a block of its own, so that AddressSanitizer sees its ends.
fuzzers:
	@$(MAKE) --no-print-directory -s BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' \
		CPPFLAGS='$(CPPFLAGS) -DLARGEST_BLOCK_BYTES=1 -DEFFORT_DIVISOR=256' \
		CFLAGS='$(SANITIZER_FLAGS) -fsanitize=fuzzer-no-link' $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzz_%)
	@mkdir -p $(FUZZ_BUILD)/finds $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/corpus/%)

# Each case in the tables of operators is a seed, with the indented lines that follow it.
$(FUZZ_BUILD)/cases: $(wildcard tests/ops/*.txt)
	@rm -rf $@ && mkdir -p $@
	@awk '/^[^ #]/ { close(seed); seed = "$@/" NR } /^ *[^ #]/ { printf "%s", $$0 >seed }' $^
fuzz-graph fuzz-replay-graph: $(FUZZ_BUILD)/cases
FUZZ_SEEDS = tests/fuzz/corpus/$* $(filter %/cases,$^)

# $(call run_fuzzer,ARGUMENTS) keeps the log, and shows its last line, or on a find the report.
run_fuzzer = log=$(FUZZ_BUILD)/$@.log; \
	if $(FUZZ_BUILD)/fuzz_$* $(FUZZ_OPTIONS) $(1) >$$log 2>&1; \
	then echo "$*: $$(tail -n 1 $$log)"; else tail -n 80 $$log >&2; exit 1; fi

# libFuzzer writes new inputs to the first folder only.
fuzz: $(FUZZ_TARGETS:%=fuzz-%)
$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzzers
	@$(call run_fuzzer,-max_total_time=$(FUZZ_SECONDS) -dict=tests/fuzz/words.dict \
		$(FUZZ_BUILD)/corpus/$* $(FUZZ_SEEDS))

fuzz-replay: $(FUZZ_TARGETS:%=fuzz-replay-%)
$(FUZZ_TARGETS:%=fuzz-replay-%): fuzz-replay-%: fuzzers
	@$(call run_fuzzer,-runs=0 $(FUZZ_SEEDS))
