#include "cli/topology_flags.h"

#include "common/base/memory.h"

/* The key that --threshold sets: the threshold of the last bolt that has one, or else that of the join. */
static char *deciding_threshold(const struct topology *topology)
{
    for (size_t i = topology->node_count; i--;)
        if (options_find(topology->nodes[i].type->options, "threshold"))
            return memory_format("%s.threshold", topology->nodes[i].id);
    return memory_format("threshold");
}

/* A flag for one place to keep the state overrides the YAML's choice of the other. */
static void forget_other_home(const struct topology_flags *flags, struct config *config)
{
    bool sets_state = false, sets_redis = false;
    for (size_t i = 0; i < flags->sets.count; i++) {
        sets_state |= !strncmp(flags->sets.items[i], "state=", strlen("state="));
        sets_redis |= !strncmp(flags->sets.items[i], "redis=", strlen("redis="));
    }
    char **other = sets_state ? &config->redis : &config->state;
    if (sets_state != sets_redis) {
        free(*other);
        *other = NULL;
    }
}

int topology_flags_apply(const struct topology_flags *flags, struct topology *topology, struct error *error)
{
    for (size_t i = 0; i < flags->sets.count; i++) {
        const char *set = flags->sets.items[i], *equals = strchr(set, '=');
        if (!equals)
            return error_set(error, STATUS_USAGE, "--set %s has no value; write KEY=VALUE", set);
        bool is_deciding = !strncmp(set, DECIDING_THRESHOLD "=", strlen(DECIDING_THRESHOLD "="));
        char *key =
            is_deciding ? deciding_threshold(topology) : memory_copy_text(set, (size_t)(equals - set));
        int result = topology_set(topology, key, equals + 1, error) ? error_wrap(error, "%s", key) : 0;
        free(key);
        if (result)
            return -1;
    }
    forget_other_home(flags, &topology->config);
    return 0;
}

int topology_flags_load(const struct topology_flags *flags, struct topology *topology, struct error *error)
{
    return topology_load(topology, flags->topology, error) ? -1
                                                           : topology_flags_apply(flags, topology, error);
}

const struct node *topology_flags_require_score(const struct topology *topology, struct error *error)
{
    const struct node *score = topology_find(topology, "score");
    if (!score)
        (void)error_set(error, STATUS_USAGE, "the topology %s has no score bolt; leave out --topology",
                        topology->source);
    return score;
}
