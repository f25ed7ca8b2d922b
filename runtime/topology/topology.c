#include "runtime/topology/topology.h"

#include <unistd.h>

#include "common/base/file.h"
#include "runtime/topology/catalogue.h"
#include "runtime/topology/shipped.h"
#include "spout/input.h"
#include "spout/named_sources.h"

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
    if (topology->node_count) {
        struct spout_settings *spout = topology->nodes->settings;
        named_sources_free(spout);
        free(spout->topology_text);
    }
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

/* What a key stands for. Several keys can stand for one setting, as "ignore" and "spout.ignore" do. */
struct setting {
    struct node *node;           /* NULL for the name, and for an option of `config` */
    const struct option *option; /* NULL for the name, and for a node's parallelism */
};

static int find_setting(struct topology *topology, const char *key, struct setting *setting,
                        struct error *error)
{
    *setting = (struct setting){0};
    if (!strcmp(key, "name"))
        return 0;
    const char *dot = strrchr(key, '.'), *name = dot ? dot + 1 : key;
    setting->option = options_find(config_options, name);
    if (setting->option && (!dot || is_named("config", key, (size_t)(dot - key))))
        return 0;
    setting->node = dot ? find_owner(topology, key, (size_t)(dot - key)) : find_only_owner(topology, name);
    setting->option = setting->node ? options_find(setting->node->type->options, name) : NULL;
    return setting->option || (setting->node && !strcmp(name, "parallelism"))
               ? 0
               : refuse_key(topology, key, error);
}

static int apply(struct topology *topology, struct setting setting, const struct text_list *values,
                 struct error *error)
{
    void *settings = setting.node ? setting.node->settings : &topology->config;
    if (setting.option)
        return (topology->is_stored ? option_amend : option_parse_uses)(setting.option, settings, values,
                                                                        error);
    if (option_require_one_value(values, error))
        return -1;
    return setting.node ? graph_set_parallelism(setting.node, values->items[0], error)
                        : graph_set_name(&topology->name, values->items[0], error);
}

int topology_set(struct topology *topology, const char *key, const char *value, struct error *error)
{
    struct setting setting;
    return find_setting(topology, key, &setting, error)
               ? -1
               : apply(topology, setting, &(struct text_list){(char **)&value, 1, 0}, error);
}

/* The key that --threshold sets: the threshold of the last bolt that has one, or else that of the join. */
static char *deciding_threshold(const struct topology *topology)
{
    for (size_t i = topology->node_count; i--;)
        if (options_find(topology->nodes[i].type->options, "threshold"))
            return memory_format("%s.threshold", topology->nodes[i].id);
    return memory_format("threshold");
}

/* The state is kept either in a folder or in the user's Redis. If the flags choose one, the YAML's choice of
 * the other is dropped. */
static void drop_other_storage(const struct text_list *sets, struct config *config)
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

/* Changes a file spout's type when a setting belongs to another source: spout.topic makes it a kafka spout,
 * for example. Its settings are kept, since every source's settings struct begins with the file spout's. */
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

/* All that a command says of one setting. */
struct override {
    char *key;
    struct setting setting;
    struct text_list values;
};

typedef ARRAY(struct override) override_array;

static int gather(struct topology *topology, const char *set, override_array *overrides, struct error *error)
{
    const char *equals = strchr(set, '=');
    if (!equals)
        return error_set(error, STATUS_USAGE, "--set %s has no value; write KEY=VALUE", set);
    bool is_deciding = !strncmp(set, DECIDING_THRESHOLD "=", strlen(DECIDING_THRESHOLD "="));
    char *key = is_deciding ? deciding_threshold(topology) : memory_copy_text(set, (size_t)(equals - set));
    struct setting setting;
    int result = find_setting(topology, key, &setting, error) ? error_wrap(error, "%s", key) : 0;
    size_t at = 0;
    while (at < overrides->count && memcmp(&overrides->items[at].setting, &setting, sizeof setting))
        at++;
    if (at == overrides->count)
        array_push(overrides, {key, .setting = setting});
    else
        free(key);
    text_list_add(&overrides->items[at].values, equals + 1);
    text_list_add(&topology->overrides, set);
    return result;
}

static int apply_to_source(const struct topology *topology, struct spout_settings *source,
                           const struct option *option, const struct text_list *values, struct error *error)
{
    text_list_add(&source->overrides, option->name);
    return (topology->is_stored ? option_amend : option_parse_uses)(option, source, values, error);
}

/* With --source, what a state remembers for each source is set in that one alone. Any other option that
 * sources have is set in the spout, and in each source whose files the topology lists. */
static int apply_override(struct topology *topology, const struct override *override, struct error *error)
{
    struct spout_settings *spout = topology->nodes->settings;
    struct setting setting = override->setting;
    const struct option *option = setting.option && (!setting.node || setting.node == topology->nodes)
                                      ? options_find(named_source_options(), setting.option->name)
                                      : NULL;
    if (!option || !strcmp(option->name, "inputs"))
        return apply(topology, setting, &override->values, error);
    const struct spout_settings *in_use = named_source_in_use(spout);
    for (struct spout_settings *source = spout->next; source; source = source->next)
        if ((source == in_use || (in_use == spout && source->inputs.count && setting.node)) &&
            apply_to_source(topology, source, option, &override->values, error))
            return -1;
    return in_use == spout || option->is_local ? apply(topology, setting, &override->values, error) : 0;
}

static bool names_the_source(const struct topology *topology, const struct override *override)
{
    const struct setting *setting = &override->setting;
    return setting->node == topology->nodes && setting->option && !strcmp(setting->option->name, "source");
}

/* The source comes first, since it decides where the others go. */
static int apply_overrides(struct topology *topology, const override_array *overrides, struct error *error)
{
    struct spout_settings *spout = topology->nodes->settings;
    for (int is_first_pass = 1; is_first_pass >= 0; is_first_pass--) {
        for (const struct override *at = overrides->items; at && at < overrides->items + overrides->count;
             at++)
            if (names_the_source(topology, at) == is_first_pass && apply_override(topology, at, error))
                return error_wrap(error, "%s", at->key);
        if (spout->source && *spout->source && !named_source_find(spout, spout->source))
            named_source_add(spout, spout->source, !topology->is_stored);
    }
    return 0;
}

/* For id_guess.h. A column that is one source's id may well be another's. */
static void note_settings_text(struct topology *topology)
{
    struct spout_settings *spout = topology->nodes->settings;
    json_t *json = topology_to_json(topology);
    json_t *options = json_array_get(json_object_get(json, "spouts"), 0),
           *sources = json_object_get(options, "sources");
    json_object_del(options, "id_column");
    for (const struct spout_settings *source = spout->next; source; source = source->next)
        json_object_del(json_object_get(sources, source->name), "id_column");
    free(spout->topology_text);
    spout->topology_text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
}

int topology_override(struct topology *topology, const struct text_list *sets, struct error *error)
{
    for (size_t i = 0; i < sets->count; i++)
        choose_source(topology->nodes, sets->items[i]);
    override_array overrides = {0};
    int result = 0;
    for (size_t i = 0; !result && i < sets->count; i++)
        result = gather(topology, sets->items[i], &overrides, error);
    if (!result)
        result = apply_overrides(topology, &overrides, error);
    for (size_t i = 0; i < overrides.count; i++) {
        free(overrides.items[i].key);
        text_list_free(&overrides.items[i].values);
    }
    array_free(&overrides);
    if (result)
        return -1;
    note_settings_text(topology);
    drop_other_storage(sets, &topology->config);
    return graph_check_shards(topology, error);
}

int topology_from_json(struct topology *topology, const json_t *json, struct error *error)
{
    char *text = json_dumps(json, JSON_INDENT(1));
    int result = topology_parse(topology, STORED_TOPOLOGY, text ? text : "", text ? strlen(text) : 0, error);
    free(text);
    if (!result) { /* it concerns one command, and is stored only because report.json shows it */
        struct spout_settings *spout = topology->nodes->settings;
        free(spout->max_rejects);
        spout->max_rejects = NULL;
    }
    return result;
}
