#include "runtime/topology/describe.h"

#include "spout/named_sources.h"

static const char *const grouping_names[] = {
    [GROUPING_SHUFFLE] = "shuffle",
    [GROUPING_BY_LATER] = "fields (later)",
    [GROUPING_BY_EARLIER] = "fields (earlier)",
    [GROUPING_BY_BOTH] = "fields (later, earlier)",
};

/* For the caller to free. */
static char *value_of(const struct option *option, const void *settings)
{
    struct buffer text = {0};
    option_format(option, settings, &text);
    char *value = memory_format("%s", buffer_text(&text));
    buffer_free(&text);
    return value;
}

static void print_settings(const struct option *options, const void *settings, int indent, bool is_stored,
                           FILE *out)
{
    for (const struct option *option = options; option && option->name; option++) {
        char *value = value_of(option, settings), shown[200];
        if (*value && !(is_stored && option->is_local))
            fprintf(out, "%*s%s: %s\n", indent, "", option->name,
                    option->is_secret ? "(not shown)" : text_printable(value, shown, sizeof shown));
        free(value);
    }
}

static void print_sources(const struct topology *topology, FILE *out)
{
    const struct spout_settings *spout = topology->nodes->settings;
    for (const struct spout_settings *source = spout->next; source; source = source->next) {
        fprintf(out, "\n    source %s\n", source->name);
        print_settings(named_source_options(), source, 8, topology->is_stored, out);
    }
}

void topology_print(const struct topology *topology, FILE *out)
{
    fprintf(out, "topology %s\n", topology->name);
    print_settings(config_options, &topology->config, 4, topology->is_stored, out);
    for (size_t i = 0; i < topology->node_count; i++) {
        const struct node *node = &topology->nodes[i];
        fprintf(out, "\n%s (%s): %s\n", node->id, node->type->name, node->type->summary);
        if (node->parallelism > 1)
            fprintf(out, "    parallelism: %u\n", node->parallelism);
        print_settings(node->type->options, node->settings, 4, topology->is_stored, out);
        if (!i)
            print_sources(topology, out);
    }
    fputs("\nstreams\n", out);
    for (size_t i = 1; i < topology->node_count; i++) {
        const struct node *node = &topology->nodes[i];
        fprintf(out, "    %s -> %s: %s", topology->nodes[node->upstream].id, node->id,
                bolt_input(node->type)->name);
        if (topology_shards_of(topology, i) > 1)
            fprintf(out, ", in %u shards", topology_shards_of(topology, i));
        if (node->parallelism > 1)
            fprintf(out, ", %s over %u processes", grouping_names[node->grouping], node->parallelism);
        fputc('\n', out);
    }
    size_t result = topology_result_node(topology);
    if (result != NO_NODE)
        fprintf(out, "    %s -> Redis: pairs\n", topology->nodes[result].id);
}

/* Keeps the YAML loader from taking a ${ for a variable. */
static json_t *literal(const char *text)
{
    struct buffer escaped = {0};
    for (const char *variable; (variable = strstr(text, "${")); text = variable + 2) {
        text_append_repaired(&escaped, text, (size_t)(variable - text));
        buffer_append_text(&escaped, "$${");
    }
    text_append_repaired(&escaped, text, strlen(text));
    json_t *json = json_string(buffer_text(&escaped));
    buffer_free(&escaped);
    return json;
}

/* Takes over `value`. A name's alternatives make a list. */
static void add_entry(const struct option *option, json_t *map, const char *name, json_t *value)
{
    json_t *earlier = option->has_alternatives ? json_object_get(map, name) : NULL;
    if (json_is_array(earlier))
        json_array_append_new(earlier, value);
    else
        json_object_set_new(map, name, earlier ? json_pack("[Oo]", earlier, value) : value);
}

static json_t *option_to_json(const struct option *option, void *settings)
{
    if (option->type != OPTION_LIST && option->type != OPTION_MAP) {
        char *value = value_of(option, settings);
        json_t *json = *value ? literal(value) : json_null();
        free(value);
        return json;
    }
    const struct text_list *list = option_list(option, settings);
    json_t *json = option->type == OPTION_LIST ? json_array() : json_object();
    for (size_t i = 0; i < list->count; i++) {
        if (option->type == OPTION_LIST)
            json_array_append_new(json, literal(list->items[i]));
        else if (i % 2)
            add_entry(option, json, list->items[i - 1], literal(list->items[i]));
    }
    return json;
}

static json_t *add_options(json_t *object, const struct option *options, void *settings)
{
    for (const struct option *option = options; option && option->name; option++)
        if (!option->is_secret && !option->is_local)
            json_object_set_new(object, option->name, option_to_json(option, settings));
    return object;
}

static void add_sources(json_t *object, const struct spout_settings *spout)
{
    json_t *sources = spout->next ? json_object() : NULL;
    for (struct spout_settings *source = spout->next; source; source = source->next)
        json_object_set_new(sources, source->name,
                            add_options(json_object(), named_source_options(), source));
    if (sources)
        json_object_set_new(object, "sources", sources);
}

static json_t *grouping_to_json(enum grouping grouping)
{
    if (grouping == GROUPING_SHUFFLE)
        return json_string("shuffle");
    return json_pack("{ss s[s*s*]}", "type", "fields", "args", grouping & GROUPING_BY_LATER ? "later" : NULL,
                     grouping & GROUPING_BY_EARLIER ? "earlier" : NULL);
}

json_t *topology_to_json(const struct topology *topology)
{
    struct config config = topology->config;
    json_t *spouts = json_array(), *bolts = json_array(), *streams = json_array();
    for (size_t i = 0; i < topology->node_count; i++) {
        const struct node *node = &topology->nodes[i];
        json_t *object = json_pack("{ss ss si}", "id", node->id, "type", node->type->name, "parallelism",
                                   (int)node->parallelism);
        json_array_append_new(i ? bolts : spouts, add_options(object, node->type->options, node->settings));
        if (i)
            json_array_append_new(streams,
                                  json_pack("{ss ss so}", "from", topology->nodes[node->upstream].id, "to",
                                            node->id, "grouping", grouping_to_json(node->grouping)));
    }
    add_sources(json_array_get(spouts, 0), topology->nodes->settings);
    return json_pack("{ss so so so so}", "name", topology->name, "config",
                     add_options(json_object(), config_options, &config), "spouts", spouts, "bolts", bolts,
                     "streams", streams);
}

static int check_same_options(const char *owner, const struct option *options, const void *wanted,
                              const void *stored, struct error *error)
{
    int result = 0;
    for (const struct option *option = options; !result && option && option->name; option++) {
        char *wanted_value = value_of(option, wanted), *stored_value = value_of(option, stored);
        if (option->binding && strcmp(wanted_value, stored_value))
            result = error_set(error, STATUS_USAGE, "%s.%s is \"%s\" in the stored state, but \"%s\" here",
                               owner, option->name, stored_value, wanted_value);
        free(wanted_value);
        free(stored_value);
    }
    return result;
}

/* Finds a bolt that `other` lacks. Stateless filters do not count, since they change no result. */
static const struct node *find_unmatched_bolt(const struct topology *topology, const struct topology *other)
{
    for (size_t i = 1; i < topology->node_count; i++)
        if (!topology->nodes[i].type->stateless && !topology_find(other, topology->nodes[i].type->name))
            return &topology->nodes[i];
    return NULL;
}

int topology_check_same_results(const struct topology *wanted, const struct topology *stored,
                                struct error *error)
{
    const struct node *added = find_unmatched_bolt(wanted, stored),
                      *dropped = find_unmatched_bolt(stored, wanted);
    if (added || dropped)
        return error_set(error, STATUS_USAGE, "the stored state was made %s a %s bolt",
                         added ? "without" : "with", (added ? added : dropped)->type->name);
    for (size_t i = 0; i < wanted->node_count; i++) {
        const struct node *node = &wanted->nodes[i],
                          *twin = i ? topology_find(stored, node->type->name) : stored->nodes;
        if (twin && check_same_options(node->id, node->type->options, node->settings, twin->settings, error))
            return -1;
    }
    return check_same_options("config", config_options, &wanted->config, &stored->config, error);
}
