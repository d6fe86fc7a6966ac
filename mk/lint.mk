# Static checks on the project's own code.
.PHONY: lint lint-format lint-tidy lint-warnings lint-python lint-layers lint-circles

C_SOURCES := $(call files_in,src tests examples bench,*.c)
C_HEADERS := $(filter-out tests/release/%,$(call files_in,include src tests bench,*.h))

lint: lint-format lint-tidy lint-warnings lint-python lint-layers lint-circles

lint-format:
	@clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)

lint-tidy: $(C_SOURCES:%=tidy/%)
tidy/%:
	@output=$$(clang-tidy --quiet $* -- $(SOURCE_FLAGS) 2>&1) || { echo "$$output"; exit 1; }

lint-warnings:
	@$(MAKE) --no-print-directory -s BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror' all
	@$(MAKE) --no-print-directory -s BUILD=$(BUILD)/clang CC=clang CFLAGS='-O2 -Werror' all

lint-python:
	@scripts/conda-env tools ruff check --no-cache
	@scripts/conda-env tools ruff format --no-cache --check
	@scripts/conda-env tools mypy --cache-dir=$(BUILD)/mypy

lint-layers:
	@scripts/check-layers

lint-circles: $(TOOL_OBJECTS) $(LIBRARY_OBJECTS)
	@scripts/check-circles $^
