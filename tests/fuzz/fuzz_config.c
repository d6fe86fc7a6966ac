/* Olive configs and dynamic_axes. The input is a config, and then perhaps a form feed and example
 * inputs. */
#include "fuzz/importing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bytes rest = {(const char *)data, size};
    const struct bytes config = take_document(&rest);
    dynshape_inputs *example = rest.length ? load_inputs(rest) : NULL;
    expect_config_import(config, example);
    dynshape_inputs_free(example);
    return 0;
}
