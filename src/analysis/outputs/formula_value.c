#include "analysis/outputs/formula_value.h"

#include "base/text.h"
#include "spec/formula.h"
#include "symbolic/parse.h"

struct scope {
    const dynshape_spec *spec;
    const struct expr *const *dims;
};

/* A dim may be called "not" or "True", so the parser is given its number instead. */
static void write_number(void *context, struct buffer *out, const char *name, size_t length) {
    const struct scope *scope = context;
    buffer_format(out, "d%zu", spec_dim_named(scope->spec, name, length));
}

static const struct expr *read_number(void *context, const char **cursor) {
    const struct scope *scope = context;
    int64_t dim = 0;
    return take(cursor, "d") && take_integer(cursor, &dim) ? scope->dims[dim] : NULL;
}

struct formula_value formula_value(struct algebra *algebra, const dynshape_spec *spec,
                                   const struct expr *const *dims, const dynshape_axis *axis) {
    const struct expr *anywhere = expr_integer(algebra, 1);
    if (axis->kind == DYNSHAPE_AXIS_SIZE) {
        return (struct formula_value){expr_integer(algebra, axis->form.constant), anywhere};
    }
    struct scope scope = {spec, dims};
    struct expr_reader reader = {.algebra = algebra, .read_name = read_number, .context = &scope};
    struct buffer text = {0};
    formula_write(&text, axis->text, write_number, &scope);
    const struct expr *size = text.failed ? NULL : parse_python(&reader, buffer_text(&text));
    algebra->arena->failed |= text.failed;
    buffer_free(&text);
    return (struct formula_value){size, size ? reader.is_defined : anywhere};
}
