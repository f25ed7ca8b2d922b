/* Length filter: records whose sizes differ too much cannot reach the threshold. */
#include "bolts/bolts.h"
#include "common/tuples/filters.h"

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    (void)error;
    batch_keep_pairs(input, output, filter_length, bolt->context->threshold);
    return 0;
}

const struct bolt_type length_bolt = {
    .name = "length",
    .summary = "drops pairs whose sizes differ too much",
    .takes = PART_PAIRS,
    .emits = PART_PAIRS,
    .stateless = true,
    .execute = execute,
};
