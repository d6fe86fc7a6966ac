/* Recognises other tools' files, which people mistake for a spec. */
#ifndef JSON_FOREIGN_CONFIG_H
#define JSON_FOREIGN_CONFIG_H

#include "json/foreign_file.h"
#include "json/value.h"

#define PADDLE_MESSAGE "this is a Paddle config: its \"dynamic_shapes\" are min, opt and max shapes"
#define PADDLE_HELP "they do not say which axes are equal; write a spec with a dim for each range"

enum foreign_kind { FOREIGN_NONE, FOREIGN_OLIVE, FOREIGN_DYNAMIC_AXES, FOREIGN_PADDLE };

struct foreign_config {
    enum foreign_kind kind;
    const json_value *holder; /* the object that has the "dynamic_axes" or "dynamic_shapes" key */
    const json_value *rival;  /* a later one of the same kind, or NULL */
};

struct foreign_config find_foreign_config(const json_value *document);

/* Completes "this is ...", for an object that has no key of a spec. */
const char *describe_non_spec(const json_value *document);

#endif
