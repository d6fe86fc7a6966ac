/* Built as C and as C++ against an installed library. */
#include <dynshape/dynshape.h>
#include <stdio.h>

/* A name that the library uses inside, which must not clash with a program's. */
int report(void);

int report(void) {
    int64_t a = 0;
    int64_t b = 0;
    dynshape_spec *spec = NULL;
    if (dynshape_parse_derived("(d + 1) * 2", "d", NULL, &a, &b) != DYNSHAPE_OK ||
        dynshape_spec_load("[]", 2, NULL, NULL, &spec) != DYNSHAPE_INVALID) {
        return 1;
    }
    printf("%s %d %d\n", dynshape_version(), (int)a, (int)b);
    return 0;
}

int main(void) {
    return report();
}
