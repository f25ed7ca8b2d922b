#include "runtime/topology/topology.h"

#include <unistd.h>

#include "common/base/file.h"
#include "runtime/topology/catalogue.h"
#include "runtime/topology/shipped.h"
#include "spout/input.h"

#define MOST_FILE_BYTES (1 << 20)

int topology_read(const char *name_or_path, struct buffer *text, struct error *error)
{
    const char *names[16];
    size_t count = 0;
    for (const struct shipped_topology *shipped = shipped_topologies; shipped->name; shipped++) {
        if (!strcmp(shipped->name, name_or_path)) {
            buffer_append_text(text, shipped->text);
            return 0;
        }
        names[count++] = shipped->name;
    }
    if (!strpbrk(name_or_path, "./") && access(name_or_path, F_OK))
        return error_set(error, STATUS_USAGE, "\"%s\" is neither a file nor a shipped topology; %s",
                         name_or_path, text_suggest(name_or_path, names, count).text);
    return file_read(name_or_path, MOST_FILE_BYTES, text, error);
}

int topology_load(struct topology *topology, const char *name_or_path, struct error *error)
{
    *topology = (struct topology){0};
    const char *source = name_or_path ? name_or_path : "dedup";
    struct buffer text = {0};
    int result = topology_read(source, &text, error);
    if (!result)
        result = topology_parse(topology, source, buffer_text(&text), text.size, error);
    buffer_free(&text);
    return result;
}

void topology_free(struct topology *topology)
{
    for (size_t i = 0; i < topology->node_count; i++) {
        struct node *node = &topology->nodes[i];
        options_free(node->type->options, node->settings);
        free(node->settings);
        free(node->id);
    }
    options_free(config_options, &topology->config);
    text_list_free(&topology->overrides);
    free(topology->source);
    free(topology->name);
    *topology = (struct topology){0};
}

static bool is_named(const char *name, const char *prefix, size_t length)
{
    return strlen(name) == length && !strncmp(name, prefix, length);
}

/* By id, or else by type; the spout also answers to "spout". */
static struct node *find_owner(struct topology *topology, const char *prefix, size_t length)
{
    for (size_t i = 0; i < topology->node_count; i++)
        if (is_named(topology->nodes[i].id, prefix, length))
            return &topology->nodes[i];
    for (size_t i = 0; i < topology->node_count; i++)
        if (is_named(i ? topology->nodes[i].type->name : "spout", prefix, length))
            return &topology->nodes[i];
    return NULL;
}

static struct node *find_only_owner(struct topology *topology, const char *option)
{
    struct node *owner = NULL;
    for (size_t i = 0; i < topology->node_count; i++) {
        if (!options_find(topology->nodes[i].type->options, option))
            continue;
        if (owner)
            return NULL;
        owner = &topology->nodes[i];
    }
    return owner;
}

static int refuse_key(const struct topology *topology, const char *key, struct error *error)
{
    for (const struct bolt_type *const *type = bolt_types; *type; type++)
        if (is_named((*type)->name, key, strcspn(key, ".")) && !topology_find(topology, (*type)->name))
            return error_set(
                error, STATUS_USAGE,
                "topology \"%s\" has no %s bolt; choose another with --topology, or add one to a copy of it",
                topology->name, (*type)->name);
    const char *dot = strrchr(key, '.');
    for (const struct bolt_type *const *type = spout_types(); *type && topology->nodes->type == &file_spout;
         type++)
        if (*type != &file_spout && options_find((*type)->options, dot ? dot + 1 : key) &&
            (!dot || is_named("spout", key, (size_t)(dot - key))))
            return error_set(error, STATUS_USAGE,
                             "that is for a %s spout; name what it reads with --set spout.%s=NAME",
                             (*type)->name, (*type)->options->name);
    struct text_list keys = {0};
    options_add_names(config_options, &keys);
    for (size_t i = 0; i < topology->node_count; i++) {
        const struct node *node = &topology->nodes[i];
        if (node->type->stateless)
            array_push(&keys, memory_format("%s.parallelism", node->id));
        for (const struct option *option = node->type->options; option && option->name; option++)
            array_push(&keys, memory_format("%s.%s", node->id, option->name));
    }
    error_format(error, STATUS_USAGE, "topology \"%s\" has no setting \"%s\"; %s", topology->name, key,
                 text_suggest(key, (const char *const *)keys.items, keys.count).text);
    text_list_free(&keys);
    return -1;
}

int topology_set(struct topology *topology, const char *key, const char *value, struct error *error)
{
    if (!strcmp(key, "name"))
        return graph_set_name(&topology->name, value, error);
    const char *dot = strrchr(key, '.'), *name = dot ? dot + 1 : key;
    const struct option *option = options_find(config_options, name);
    if (option && (!dot || is_named("config", key, (size_t)(dot - key))))
        return option_parse(option, &topology->config, value, error);

    struct node *node =
        dot ? find_owner(topology, key, (size_t)(dot - key)) : find_only_owner(topology, name);
    if (node && !strcmp(name, "parallelism"))
        return graph_set_parallelism(node, value, error);
    option = node ? options_find(node->type->options, name) : NULL;
    return option ? option_parse(option, node->settings, value, error) : refuse_key(topology, key, error);
}

/* The key that --threshold sets: the threshold of the last bolt that has one, or else that of the join. */
static char *deciding_threshold(const struct topology *topology)
{
    for (size_t i = topology->node_count; i--;)
        if (options_find(topology->nodes[i].type->options, "threshold"))
            return memory_format("%s.threshold", topology->nodes[i].id);
    return memory_format("threshold");
}

/* A flag for one place to keep the state overrides the YAML's choice of the other. */
static void forget_other_home(const struct text_list *sets, struct config *config)
{
    bool sets_state = false, sets_redis = false;
    for (size_t i = 0; i < sets->count; i++) {
        sets_state |= !strncmp(sets->items[i], "state=", strlen("state="));
        sets_redis |= !strncmp(sets->items[i], "redis=", strlen("redis="));
    }
    char **other = sets_state ? &config->redis : &config->state;
    if (sets_state != sets_redis) {
        free(*other);
        *other = NULL;
    }
}

/* A file spout that is given spout.topic becomes a kafka spout, and so on. It keeps its settings, which are
 * the start of the new type's. */
static void choose_source(struct node *spout, const char *set)
{
    const char *name = strncmp(set, "spout.", strlen("spout.")) ? "" : set + strlen("spout.");
    const struct bolt_type *type = spout_type_reading(name, strcspn(name, "="));
    if (!type || spout->type != &file_spout)
        return;
    void *settings = memory_zeroed(1, type->settings_size);
    options_preset(type->options, settings);
    options_free(file_spout.options, settings);
    memcpy(settings, spout->settings, file_spout.settings_size);
    free(spout->settings);
    spout->settings = settings;
    spout->type = type;
}

int topology_override(struct topology *topology, const struct text_list *sets, struct error *error)
{
    for (size_t i = 0; i < sets->count; i++)
        choose_source(topology->nodes, sets->items[i]);
    for (size_t i = 0; i < sets->count; i++) {
        const char *set = sets->items[i], *equals = strchr(set, '=');
        if (!equals)
            return error_set(error, STATUS_USAGE, "--set %s has no value; write KEY=VALUE", set);
        bool is_deciding = !strncmp(set, DECIDING_THRESHOLD "=", strlen(DECIDING_THRESHOLD "="));
        char *key =
            is_deciding ? deciding_threshold(topology) : memory_copy_text(set, (size_t)(equals - set));
        int result = topology_set(topology, key, equals + 1, error) ? error_wrap(error, "%s", key) : 0;
        free(key);
        text_list_add(&topology->overrides, set);
        if (result)
            return -1;
    }
    forget_other_home(sets, &topology->config);
    return graph_check_shards(topology, error);
}

int topology_from_json(struct topology *topology, const json_t *json, struct error *error)
{
    char *text = json_dumps(json, JSON_INDENT(1));
    int result =
        topology_parse(topology, "the stored topology", text ? text : "", text ? strlen(text) : 0, error);
    free(text);
    return result;
}
