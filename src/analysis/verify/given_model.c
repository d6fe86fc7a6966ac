#include "analysis/verify/given_model.h"

#include "formats/open.h"

#include <errno.h>
#include <inttypes.h>

dynshape_status open_given_model(const char *path, dynshape_findings *findings,
                                 struct model *model) {
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = path});
    dynshape_status status = open_model(path, READ_LAYERS, &reporter, model, NULL);
    const int cause = errno;
    if (status == DYNSHAPE_OK && !model->graph) {
        report(&reporter, RULE_BAD_MODEL, at_origin(0), "this is text, not an .onnx or a .pt2");
        report_help(&reporter, "give --model the exported model that the spec is for");
    }
    status = worse_status(status, reporter_finish(&reporter));
    errno = cause;
    return status;
}

bool model_fixes_axis(const struct value *input, size_t rank, size_t axis, int64_t *size) {
    return input->has_shape && input->rank == rank &&
           expr_is_integer(input->axes[axis].size, size) && *size >= 0;
}

bool axis_takes_fixed_size(const dynshape_spec *spec, const dynshape_axis *axis, int64_t size) {
    const struct interval sizes = axis_sizes(spec, axis);
    return axis_has_form(axis) ? sizes.low == size && sizes.high == size
                               : interval_holds(sizes, size);
}

void report_fixed_size(struct reporter *reporter, struct place place, const char *path,
                       dynshape_range range, int64_t size) {
    report(reporter, RULE_SIZE_MISMATCH, place,
           "the model fixes %s at %" PRId64 ", where the spec has %s", path, size,
           range_text(range).text);
    report_help(reporter, "write %" PRId64 " here, or export the model with this axis dynamic",
                size);
}
