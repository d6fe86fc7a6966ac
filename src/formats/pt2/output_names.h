/* Names for a program's outputs, from the tree in which forward() returns them. */
#ifndef FORMATS_PT2_OUTPUT_NAMES_H
#define FORMATS_PT2_OUTPUT_NAMES_H

#include "formats/pt2/reader.h"

/*   a tensor            output
 *   (a, [b, c])         output_0, output_1_0, output_1_1
 *   {"past": [a, b]}    past_0, past_1, and the same for a dataclass or a namedtuple
 * The model has its graph. It is left without names if the tree does not give one to each output,
 * short and unlike the others. */
bool pt2_name_outputs(struct pt2_reader *reader, const json_value *module);

#endif
