/* Every byte of a log comes this way, so eight are taken at a time, as the lanes of a word. */
#include "json/brackets.h"

enum { LANES = 8, CURLY_BIT = '{' ^ '[' };

#define EVERY_LANE UINT64_C(0x0101010101010101)

/* The first byte goes in the lowest lane. Compilers make this one load. */
static inline uint64_t load_lanes(const unsigned char *bytes) {
    return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

/* 1 in each lane that holds `byte`, and 0 in the others. */
static inline uint64_t lanes_with(uint64_t word, unsigned char byte) {
    const uint64_t low_bits = 0x7F * EVERY_LANE;
    const uint64_t difference = word ^ byte * EVERY_LANE;
    return ~(((difference & low_bits) + low_bits) | difference) >> 7 & EVERY_LANE;
}

/* Each lane gets the sum of itself and those before it. */
static inline uint64_t running_sums(uint64_t lanes) {
    return lanes * EVERY_LANE;
}

static inline uint64_t last_lane(uint64_t lanes) {
    return lanes >> 56;
}

struct bracket_count count_brackets(const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    int64_t depth = 0;
    bool in_string = false;
    size_t i = 0;
    for (; length - i >= LANES; i += LANES) {
        const uint64_t word = load_lanes(bytes + i);
        if (lanes_with(word, '\\')) {
            break;
        }
        const uint64_t inside = running_sums(lanes_with(word, '"') + in_string) & EVERY_LANE;
        const uint64_t curly = word | CURLY_BIT * EVERY_LANE;
        depth += (int64_t)last_lane(running_sums(lanes_with(curly, '{') & ~inside));
        depth -= (int64_t)last_lane(running_sums(lanes_with(curly, '}') & ~inside));
        in_string = last_lane(inside);
    }
    for (; i < length; i++) {
        if (bytes[i] == '"') {
            in_string = !in_string;
        } else if (in_string) {
            i += bytes[i] == '\\';
        } else {
            depth += ((bytes[i] | CURLY_BIT) == '{') - ((bytes[i] | CURLY_BIT) == '}');
        }
    }
    return (struct bracket_count){depth, in_string};
}
