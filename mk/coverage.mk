# How much of src/ `make test` runs. Needs gcc and the gcov of the same version.
.PHONY: coverage

GCOV ?= gcov
COVERAGE_BUILD := $(BUILD)/coverage

# Some tests forbid the tool to write files, and would see its complaint about the counts.
coverage:
	@[ ! -d $(COVERAGE_BUILD) ] || find $(COVERAGE_BUILD) -name '*.gcda' -delete
	@GCOV_ERROR_FILE=/dev/null $(MAKE) --no-print-directory BUILD=$(COVERAGE_BUILD) CC=gcc \
		CFLAGS='-O0 --coverage -fprofile-update=prefer-atomic' test
	@python3 scripts/summarize_coverage.py $(GCOV) $(COVERAGE_BUILD)
