# Benchmarks. They need jq, hyperfine, GNU time and npm; docs/performance.md has the method.
# ROWS chooses groups of rows by name, and MODELS names a folder of architectures.
.PHONY: bench

$(BUILD)/bench/in_process: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard bench/*.c)) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/ajv/node_modules/.bin/ajv:
	npm install --silent --no-audit --no-fund --prefix $(BUILD)/ajv ajv-cli@5

bench: all $(BUILD)/bench/in_process \
		$(if $(filter ajv,$(or $(ROWS),ajv)),$(BUILD)/ajv/node_modules/.bin/ajv)
	@for tool in jq hyperfine /usr/bin/time; do command -v $$tool >/dev/null || { \
		echo 'Run: scripts/setup jq hyperfine time' >&2; exit 1; }; done
	@$(call in_env,bench) python bench/run.py $(BUILD) $(ROWS) $(if $(MODELS),--models "$(MODELS)")
