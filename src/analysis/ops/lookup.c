#include "analysis/ops/lookup.h"

#include "base/suggest.h"
#include "base/text.h"
#include "ops/registry.h"

#include <dynshape/ops.h>

/* The layers of Paddle's registry for quantization, other than those that ONNX names alike. */
static const char *const layers[][2] = {{"AdaptiveAvgPool2D", "GlobalAveragePool"},
                                        {"AdaptiveMaxPool2D", "MaxPool"},
                                        {"AvgPool2D", "AveragePool"},
                                        {"BatchNorm2D", "BatchNormalization"},
                                        {"Conv2D", "Conv"},
                                        {"Hardswish", "HardSwish"},
                                        {"Linear", "Gemm"},
                                        {"MaxPool2D", "MaxPool"},
                                        {"QuantizedConv2D", "Conv"},
                                        {"QuantizedLinear", "Gemm"},
                                        {"ReLU", "Relu"},
                                        {"ReLU6", "Clip"},
                                        {"quant.add", "Add"}};

static const struct op *op_at(const dynshape_ops *ops, size_t index, const char **title) {
    const struct op_family *family = NULL;
    for (size_t i = 0; (family = op_family_get(i)); i++) {
        if (index < family->count) {
            *title = family->title;
            return &family->ops[index];
        }
        index -= family->count;
    }
    *title = "Declared";
    return ops && index < ops->count ? &ops->items[index].op : NULL;
}

const char *dynshape_op_name(const dynshape_ops *ops, size_t index, const char **family) {
    const char *title = NULL;
    const struct op *op = op_at(ops, index, &title);
    if (family) {
        *family = op ? title : NULL;
    }
    return op ? op->name : NULL;
}

static const char *without_domain(const char *name) {
    const char *joint = strstr(name, "::");
    return joint ? joint + 2 : name;
}

static void report_unknown(const dynshape_ops *ops, const char *name, struct reporter *reporter) {
    struct suggestion suggestion = suggest_for(without_domain(name), strlen(without_domain(name)));
    const char *nearest = NULL;
    const char *each = NULL;
    for (size_t i = 0; (each = dynshape_op_name(ops, i, NULL)); i++) {
        nearest = suggest_consider(&suggestion, without_domain(each)) ? each : nearest;
    }
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        nearest = suggest_consider(&suggestion, layers[i][0]) ? layers[i][0] : nearest;
    }
    report(reporter, RULE_BAD_OPTION, at_origin(0), "there is no rule for an operator %s",
           quote(name).text);
    if (starts_with(name, "aten::") && !(nearest && starts_with(nearest, "aten::"))) {
        report_help(reporter, "an aten operator with no rule is taken on PyTorch's word");
    } else if (nearest) {
        report_help(reporter, "did you mean %s?", quote(nearest).text);
    } else {
        report_help(reporter, "`dynshape ops` lists them all, and --ops adds your own");
    }
}

/* The first from `*index` on, which moves past it. */
static const struct op *next_named(const dynshape_ops *ops, const char *name, bool is_full,
                                   size_t *index) {
    const char *title = NULL;
    const struct op *op = NULL;
    do {
        op = op_at(ops, (*index)++, &title);
    } while (op && !equals(is_full ? op->name : without_domain(op->name), name));
    return op;
}

const struct op *look_up_op(const dynshape_ops *ops, const char *name, struct reporter *reporter) {
    const struct op *op = next_named(ops, name, true, &(size_t){0});
    for (size_t i = 0; !op && i < COUNT_OF(layers); i++) {
        op = equals(name, layers[i][0]) ? next_named(ops, layers[i][1], true, &(size_t){0}) : NULL;
    }
    if (op) {
        return op;
    }
    size_t index = 0;
    op = next_named(ops, name, false, &index);
    const struct op *other = op ? next_named(ops, name, false, &index) : NULL;
    if (other) {
        report(reporter, RULE_BAD_OPTION, at_origin(0), "more than one domain has an operator %s",
               quote(name).text);
        report_help(reporter, "name it in full, as %s or %s", quote(op->name).text,
                    quote(other->name).text);
    } else if (!op) {
        report_unknown(ops, name, reporter);
    }
    return other ? NULL : op;
}
