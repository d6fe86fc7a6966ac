/* cmocka, with the headers that must come before it. */
#ifndef SUPPORT_UNIT_H
#define SUPPORT_UNIT_H

#include "base/compiler.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdlib.h>
#include <string.h>

/* Fails the test with a message unless the condition holds. The abort is never reached: it tells
 * static analysers that cmocka does not come back. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#endif
