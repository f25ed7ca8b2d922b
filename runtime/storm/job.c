#include "runtime/storm/job.h"

#include "redis/address.h"
#include "runtime/sinks/sinks.h"
#include "runtime/storm/link.h"
#include "spout/named_sources.h"

#define AT(member) .offset = offsetof(struct job, member)

static const struct option members[] = {
    {"build", OPTION_TEXT, AT(build), ""}, {"source", OPTION_TEXT, AT(source), ""},
    {"yaml", OPTION_TEXT, AT(yaml), ""},   {"sets", OPTION_LIST, AT(sets)},
    {"inputs", OPTION_LIST, AT(inputs)},   {"folder", OPTION_TEXT, AT(folder), ""},
    {"tasks", OPTION_TEXT, AT(tasks), ""}, {0},
};

json_t *job_to_json(struct job *job)
{
    return options_to_json(members, job);
}

int job_from_json(struct job *job, const json_t *json, struct error *error)
{
    *job = (struct job){0};
    return options_from_json(members, job, json, error);
}

void job_free(struct job *job)
{
    options_free(members, job);
}

static int check_redis(const struct config *config, struct error *error)
{
    struct redis_address address;
    if (!config->redis)
        return error_set(error, STATUS_USAGE,
                         "on a cluster the state must be in a Redis that every machine "
                         "reaches; name one with --redis URL");
    if (redis_address_parse(&address, config->redis, error))
        return -1;
    if (*address.socket_path)
        return error_set(error, STATUS_USAGE,
                         "other machines cannot reach the Unix socket %s; give --redis redis://HOST:PORT",
                         address.shown);
    return 0;
}

static int check_fit_for_cluster(const struct topology *topology, struct error *error)
{
    const struct spout_settings *spout = topology->nodes->settings;
    if (check_redis(&topology->config, error))
        return -1;
    if (config_feeds(&topology->config, &stdout_sink))
        return error_set(
            error, STATUS_USAGE,
            "a cluster has no standard output for `events`; send them to Kafka or a Redis Stream");
    struct text_list inputs = {0};
    named_sources_list_inputs(spout, &inputs);
    bool has_files = inputs.count > 0, has_pipe = text_list_has(&inputs, "-");
    text_list_free(&inputs);
    if (has_pipe || (spout->reference && !strcmp(spout->reference, "-")))
        return error_set(error, STATUS_USAGE,
                         "a cluster has no standard input; name files that every machine has");
    if (topology->nodes->type == &file_spout && !has_files)
        return error_set(error, STATUS_USAGE,
                         "%s has no input; name files that every machine has, or give it a spout that reads "
                         "Kafka or a Redis Stream",
                         topology->source);
    return 0;
}

int job_load_topology(const struct job *job, struct topology *topology, struct error *error)
{
    if (topology_parse(topology, job->source, job->yaml, strlen(job->yaml), error) ||
        topology_override(topology, &job->sets, error))
        return -1;
    named_sources_replace_inputs(topology->nodes->settings, job->inputs.items, job->inputs.count);
    return check_fit_for_cluster(topology, error);
}

/* Whether two tasks exchange packets. It holds in both directions, since a wire's receiver sends credits
 * back. The head talks to every task. */
static bool are_peers(const struct wiring *wiring, size_t a, size_t b)
{
    bool are = a != b && (a == HEAD_TASK || b == HEAD_TASK);
    for (size_t i = 0; i < wiring->wires.count; i++) {
        const struct wire *wire = &wiring->wires.items[i];
        are |= (wire->from == a && wire->to == b) || (wire->from == b && wire->to == a);
    }
    return are;
}

char *job_list_tasks(const struct topology *topology)
{
    struct wiring wiring;
    struct buffer words = {0};
    wiring_plan(&wiring, topology);
    size_t count = wiring.instances.count - 1; /* the committer is in the head */
    for (size_t task = 0; task < count; task++) {
        buffer_format(&words, "%s%03zu-", task ? " " : "", task);
        for (const char *at = task ? wiring.instances.items[task].name : "head"; *at; at++)
            buffer_append(&words, *at == '/' ? "-" : at, 1);
        for (size_t peer = 0, listed = 0; peer < count; peer++)
            if (are_peers(&wiring, task, peer))
                buffer_format(&words, "%c%zu", listed++ ? ',' : ':', peer);
    }
    char *text = memory_format("%s", buffer_text(&words));
    buffer_free(&words);
    wiring_free(&wiring);
    return text;
}
