#include "cli/topology_flags.h"

#include "spout/settings.h"

int topology_flags_apply(const struct topology_flags *flags, struct topology *topology, struct error *error)
{
    return topology_override(topology, &flags->sets, error);
}

int topology_flags_load(const struct topology_flags *flags, struct topology *topology, struct error *error)
{
    if (topology_load(topology, flags->topology, error))
        return -1;
    topology->is_default = !flags->topology;
    return topology_flags_apply(flags, topology, error);
}

struct text_list *topology_flags_name_inputs(const struct topology *topology,
                                             const struct text_list *operands)
{
    struct text_list *inputs = &((struct spout_settings *)topology->nodes->settings)->inputs;
    if (operands->count)
        text_list_free(inputs);
    for (size_t i = 0; i < operands->count; i++)
        text_list_add(inputs, operands->items[i]);
    return inputs;
}

const struct node *topology_flags_require_score(const struct topology *topology, struct error *error)
{
    const struct node *score = topology_find(topology, "score");
    if (!score)
        (void)error_set(error, STATUS_USAGE, "the topology %s has no score bolt; leave out --topology",
                        topology->source);
    return score;
}
