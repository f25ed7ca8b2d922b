#include "cli/topology_flags.h"

#include "spout/named_sources.h"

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
    struct spout_settings *spout = topology->nodes->settings;
    named_sources_replace_inputs(spout, operands->items, operands->count);
    return &spout->inputs;
}

bool topology_flags_has_inputs(const struct topology *topology)
{
    struct text_list paths = {0};
    named_sources_list_inputs(topology->nodes->settings, &paths);
    bool has_files = paths.count > 0;
    text_list_free(&paths);
    return has_files || topology->nodes->type != &file_spout;
}

const struct node *topology_flags_require_score(const struct topology *topology, struct error *error)
{
    const struct node *score = topology_find(topology, "score");
    if (!score)
        (void)error_set(error, STATUS_USAGE, "the topology %s has no score bolt; leave out --topology",
                        topology->source);
    return score;
}
