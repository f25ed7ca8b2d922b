#include "runtime/topology/parse.h"

#include "common/base/numbers.h"
#include "runtime/topology/catalogue.h"
#include "runtime/topology/yaml_tree.h"
#include "spout/input.h"
#include "spout/named_sources.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

struct loader {
    struct topology *topology;
    struct error *error;
};

#define refuse(loader, item, ...)                                                                            \
    error_at((loader)->error, (loader)->topology->source, (item)->line, __VA_ARGS__)

/* Puts the place and `key` before the error that a callee has set. */
static int locate_error(const struct loader *loader, const struct yaml_item *item, const char *key)
{
    return error_wrap(loader->error, "%s:%zu: %s", loader->topology->source, item->line, key);
}

static struct suggestion suggest(const char *typed, const struct text_list *names)
{
    return text_suggest(typed, (const char *const *)names->items, names->count);
}

static bool is_blank(const struct yaml_item *item)
{
    return !item || (item->kind == YAML_IS_SCALAR && !item->text);
}

/* Requires a map whose keys are all in `fixed` or in `options`. */
static int check_keys(const struct loader *loader, const struct yaml_item *map, const char *what,
                      const char *const *fixed, const struct option *options)
{
    if (map->kind != YAML_IS_MAP)
        return refuse(loader, map, "%s must be a mapping; write lines of KEY: VALUE", what);
    struct text_list names = {0};
    for (; fixed && *fixed; fixed++)
        text_list_add(&names, *fixed);
    options_add_names(options, &names);
    int result = 0;
    for (size_t i = 0; !result && i < map->items.count; i += 2) {
        const struct yaml_item *key = map->items.items[i];
        if (!text_list_has(&names, key->text))
            result = refuse(loader, key, "%s has no key \"%s\"; %s", what, key->text,
                            suggest(key->text, &names).text);
    }
    text_list_free(&names);
    return result;
}

/* NULL after an error. */
static const struct yaml_item *require_scalar(const struct loader *loader, const struct yaml_item *map,
                                              const char *key)
{
    const struct yaml_item *value = yaml_item_get(map, key);
    if (value && value->text)
        return value;
    (void)refuse(loader, value ? value : map, "\"%s\" needs a single value here; write %s: VALUE", key, key);
    return NULL;
}

static int read_option(const struct loader *loader, const struct option *option, void *settings,
                       const struct yaml_item *value)
{
    if (value->text)
        return option_parse(option, settings, value->text, loader->error)
                   ? locate_error(loader, value, option->name)
                   : 0;
    if (option->type != (value->kind == YAML_IS_LIST ? OPTION_LIST : OPTION_MAP))
        return refuse(loader, value, "%s cannot be a %s; give %s", option->name,
                      value->kind == YAML_IS_LIST ? "list" : "mapping",
                      option->type == OPTION_LIST  ? "a list"
                      : option->type == OPTION_MAP ? "a mapping"
                                                   : "a single value");
    struct text_list *list = option_list(option, settings);
    text_list_free(list);
    for (size_t i = 0; i < value->items.count; i++) {
        const struct yaml_item *item = value->items.items[i];
        bool has_alternatives =
            option->has_alternatives && i % 2 && item->kind == YAML_IS_LIST && item->items.count;
        for (size_t at = 0; at < (has_alternatives ? item->items.count : 1); at++) {
            const struct yaml_item *scalar = has_alternatives ? item->items.items[at] : item;
            if (!scalar->text)
                return refuse(loader, scalar,
                              "%s holds something that is not a single value; check the indentation",
                              option->name);
            if (at)
                text_list_add(list, value->items.items[i - 1]->text);
            text_list_add(list, scalar->text);
        }
    }
    return 0;
}

static int read_options(const struct loader *loader, const struct yaml_item *map,
                        const struct option *options, void *settings)
{
    for (const struct option *option = options; option && option->name; option++) {
        const struct yaml_item *value = yaml_item_get(map, option->name);
        if (!is_blank(value) && read_option(loader, option, settings, value))
            return -1;
    }
    return 0;
}

static const struct bolt_type *find_type(const struct loader *loader, const struct yaml_item *name,
                                         const char *what, const struct bolt_type *const *types)
{
    struct text_list names = {0};
    for (; *types && strcmp((*types)->name, name->text); types++)
        text_list_add(&names, (*types)->name);
    if (!*types)
        (void)refuse(loader, name, "there is no %s of type \"%s\"; %s", what, name->text,
                     suggest(name->text, &names).text);
    text_list_free(&names);
    return *types;
}

static size_t find_node(const struct topology *topology, const char *id)
{
    for (size_t i = 0; i < topology->node_count; i++)
        if (!strcmp(topology->nodes[i].id, id))
            return i;
    return NO_NODE;
}

static int read_node(const struct loader *loader, const struct yaml_item *map, const char *what,
                     const struct bolt_type *const *types, const char *const *fixed_keys)
{
    struct topology *topology = loader->topology;
    if (map->kind != YAML_IS_MAP)
        return refuse(loader, map, "a %s must be a mapping; write - {id: NAME, type: TYPE}", what);
    const struct yaml_item *id = require_scalar(loader, map, "id"),
                           *type_name = id ? require_scalar(loader, map, "type") : NULL;
    const struct bolt_type *type = type_name ? find_type(loader, type_name, what, types) : NULL;
    if (!type)
        return -1;
    size_t earlier = find_node(topology, id->text);
    if (earlier != NO_NODE)
        return refuse(loader, id, "id \"%s\" is taken on line %zu; give each node its own", id->text,
                      topology->nodes[earlier].line);
    if (topology->node_count == TOPOLOGY_MOST_NODES)
        return refuse(loader, map, "a topology has at most %d nodes; remove some", TOPOLOGY_MOST_NODES);

    struct node *node = &topology->nodes[topology->node_count++];
    *node = (struct node){NULL, type, memory_zeroed(1, type->settings_size), 1, NO_NODE, .line = map->line};
    if (graph_set_name(&node->id, id->text, loader->error))
        return locate_error(loader, id, "id");
    options_preset(type->options, node->settings);
    char description[128];
    snprintf(description, sizeof description, "%s \"%s\"", what, node->id);
    if (check_keys(loader, map, description, fixed_keys, type->options))
        return -1;
    const struct yaml_item *parallelism = yaml_item_get(map, "parallelism");
    if (!is_blank(parallelism) &&
        graph_set_parallelism(node, parallelism->text ? parallelism->text : "", loader->error))
        return locate_error(loader, parallelism, "parallelism");
    return read_options(loader, map, type->options, node->settings);
}

static int read_source(const struct loader *loader, const struct yaml_item *name, const struct yaml_item *map)
{
    if (spout_check_source_name(name->text, loader->error))
        return locate_error(loader, name, "sources");
    struct topology *topology = loader->topology;
    struct spout_settings *source =
        named_source_add(topology->nodes->settings, name->text, !topology->is_stored);
    source->is_declared = true;
    char description[128];
    snprintf(description, sizeof description, "source \"%s\"", source->name);
    return !is_blank(map) && (check_keys(loader, map, description, NULL, named_source_options()) ||
                              read_options(loader, map, named_source_options(), source))
               ? -1
               : 0;
}

static int read_spout(const struct loader *loader, const struct yaml_item *map)
{
    if (loader->topology->node_count)
        return refuse(
            loader, map,
            "a topology has one spout; list all the files under its \"inputs\", or each system under its "
            "\"sources\"");
    if (read_node(loader, map, "spout", spout_types(), NAMES("id", "type", "parallelism", "sources")))
        return -1;
    const struct yaml_item *sources = yaml_item_get(map, "sources");
    if (!is_blank(sources) && sources->kind != YAML_IS_MAP)
        return refuse(loader, sources,
                      "sources must be a mapping; write NAME: {inputs: [FILE], id_column: COL}");
    for (size_t i = 0; !is_blank(sources) && i < sources->items.count; i += 2)
        if (read_source(loader, sources->items.items[i], sources->items.items[i + 1]))
            return -1;
    struct spout_settings *spout = loader->topology->nodes->settings;
    if (spout->source && *spout->source && !named_source_find(spout, spout->source))
        named_source_add(spout, spout->source, true)->is_declared = true;
    return 0;
}

static int read_bolt(const struct loader *loader, const struct yaml_item *map)
{
    return read_node(loader, map, "bolt", bolt_types, NAMES("id", "type", "parallelism"));
}

static int read_grouping_fields(const struct loader *loader, const struct yaml_item *fields,
                                enum grouping *grouping)
{
    static const char *const names[] = {"later", "earlier"};
    if (fields->kind != YAML_IS_LIST || !fields->items.count)
        return refuse(loader, fields, "args must list the fields to group by; write args: [later]");
    *grouping = 0;
    for (size_t i = 0; i < fields->items.count; i++) {
        const char *field = fields->items.items[i]->text ? fields->items.items[i]->text : "";
        if (strcmp(field, names[0]) && strcmp(field, names[1]))
            return refuse(loader, fields, "a pair has no field \"%s\"; %s", field,
                          text_suggest(field, names, COUNT_OF(names)).text);
        *grouping |= strcmp(field, names[0]) ? GROUPING_BY_EARLIER : GROUPING_BY_LATER;
    }
    return 0;
}

/* `shuffle`, `fields`, or as in Flux: {type: FIELDS, args: [later]}. */
static int read_grouping(const struct loader *loader, const struct yaml_item *item, enum grouping *grouping)
{
    const struct option option = {"grouping", OPTION_CHOICE, .choices = NAMES("shuffle", "fields")};
    const struct yaml_item *type = item, *fields = NULL;
    if (item->kind != YAML_IS_SCALAR) {
        if (check_keys(loader, item, "a grouping", NAMES("type", "args"), NULL) ||
            !(type = require_scalar(loader, item, "type")))
            return -1;
        fields = yaml_item_get(item, "args");
    }
    int by_fields = 0;
    if (read_option(loader, &option, &by_fields, type))
        return -1;
    if (fields && !by_fields)
        return refuse(loader, fields, "a shuffle grouping has no args; remove them, or write type: fields");
    *grouping = by_fields ? GROUPING_BY_LATER : GROUPING_SHUFFLE;
    return fields ? read_grouping_fields(loader, fields, grouping) : 0;
}

static int read_stream_end(const struct loader *loader, const struct yaml_item *stream, const char *key,
                           size_t *node)
{
    const struct topology *topology = loader->topology;
    const struct yaml_item *id = require_scalar(loader, stream, key);
    if (!id)
        return -1;
    *node = find_node(topology, id->text);
    if (*node != NO_NODE)
        return 0;
    const char *ids[TOPOLOGY_MOST_NODES];
    for (size_t i = 0; i < topology->node_count; i++)
        ids[i] = topology->nodes[i].id;
    return refuse(loader, id, "stream %s %s \"%s\", which is not a bolt; %s",
                  strcmp(key, "to") ? "comes" : "goes", key, id->text,
                  text_suggest(id->text, ids, topology->node_count).text);
}

static int read_stream(const struct loader *loader, const struct yaml_item *stream)
{
    struct node *nodes = loader->topology->nodes;
    size_t from, to;
    if (check_keys(loader, stream, "a stream", NAMES("name", "from", "to", "grouping"), NULL) ||
        read_stream_end(loader, stream, "from", &from) || read_stream_end(loader, stream, "to", &to))
        return -1;
    for (size_t above = from; above != NO_NODE; above = nodes[above].upstream)
        if (above == to)
            return refuse(loader, stream,
                          "the stream from \"%s\" to \"%s\" closes a cycle; remove it, since tuples only "
                          "flow away from the spout",
                          nodes[from].id, nodes[to].id);
    if (!to)
        return refuse(loader, stream, "a stream cannot go to the spout; swap its \"from\" and \"to\"");
    if (nodes[to].upstream != NO_NODE)
        return refuse(loader, stream,
                      "\"%s\" has a stream already, on line %zu, and a bolt takes one; remove either",
                      nodes[to].id, nodes[to].stream_line);
    nodes[to].upstream = from;
    nodes[to].stream_line = stream->line;
    const struct yaml_item *grouping = yaml_item_get(stream, "grouping");
    return is_blank(grouping) ? 0 : read_grouping(loader, grouping, &nodes[to].grouping);
}

static int read_list(const struct loader *loader, const struct yaml_item *root, const char *key,
                     int (*read_item)(const struct loader *, const struct yaml_item *))
{
    const struct yaml_item *list = yaml_item_get(root, key);
    if (!list || list->kind != YAML_IS_LIST || !list->items.count)
        return refuse(loader, list ? list : root,
                      "the topology needs a list of %s; write \"%s:\" and start each with \"- \"", key, key);
    for (size_t i = 0; i < list->items.count; i++)
        if (read_item(loader, list->items.items[i]))
            return -1;
    return 0;
}

static int read_topology(const struct loader *loader, const struct yaml_item *root)
{
    struct topology *topology = loader->topology;
    if (check_keys(loader, root, "a topology", NAMES("name", "config", "spouts", "bolts", "streams"), NULL))
        return -1;
    const struct yaml_item *name = require_scalar(loader, root, "name"),
                           *config = yaml_item_get(root, "config");
    if (!name)
        return -1;
    if (graph_set_name(&topology->name, name->text, loader->error))
        return locate_error(loader, name, "name");
    if (!is_blank(config) && (check_keys(loader, config, "config", NULL, config_options) ||
                              read_options(loader, config, config_options, &topology->config)))
        return -1;
    if (read_list(loader, root, "spouts", read_spout) || read_list(loader, root, "bolts", read_bolt) ||
        read_list(loader, root, "streams", read_stream))
        return -1;
    return graph_check_and_order(topology, loader->error);
}

int topology_parse(struct topology *topology, const char *source, const char *text, size_t size,
                   struct error *error)
{
    *topology = (struct topology){.source = memory_format("%s", source),
                                  .is_stored = !strcmp(source, STORED_TOPOLOGY)};
    options_preset(config_options, &topology->config);
    struct yaml_tree tree;
    int result = yaml_tree_parse(&tree, source, text, size, error) ||
                         read_topology(&(struct loader){topology, error}, tree.root)
                     ? -1
                     : 0;
    yaml_tree_free(&tree);
    return result;
}
