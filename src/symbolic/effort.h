/* The fuzzers run many times slower than the tool, and divide the limits on work by this. */
#ifndef SYMBOLIC_EFFORT_H
#define SYMBOLIC_EFFORT_H

#ifndef EFFORT_DIVISOR
#define EFFORT_DIVISOR 1
#endif

#endif
