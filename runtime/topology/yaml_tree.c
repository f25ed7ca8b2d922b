#include "runtime/topology/yaml_tree.h"

#include <stdarg.h>
#include <strings.h>
#include <yaml.h>

#include "common/containers/buffer.h"

#define MOST_DEPTH 8
#define MOST_ITEMS 20000

struct builder {
    struct yaml_tree *tree;
    const char *source;
    struct yaml_item *open[MOST_DEPTH];
    size_t depth, weight;
};

void yaml_format_error(struct error *error, const char *source, size_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = STATUS_USAGE;
    error_prepend(error, "%s:%zu", source, line);
}

static const struct yaml_item *find_key(const struct yaml_item *map, const char *key, size_t *place)
{
    for (*place = 0; *place + 1 < map->items.count; *place += 2)
        if (!strcmp(map->items.items[*place]->text, key))
            return map->items.items[*place];
    return NULL;
}

const struct yaml_item *yaml_item_get(const struct yaml_item *map, const char *key)
{
    size_t place;
    return find_key(map, key, &place) ? map->items.items[place + 1] : NULL;
}

static int attach(struct builder *builder, struct yaml_item *item, size_t line, struct error *error)
{
    builder->weight += item->weight ? item->weight : 1;
    if (builder->weight > MOST_ITEMS)
        return error_at(
            error, builder->source, line,
            "with its aliases expanded the file has over %d items; write out what a topology needs",
            MOST_ITEMS);
    if (!builder->depth) {
        if (builder->tree->root)
            return error_at(error, builder->source, line,
                            "a second document starts here; keep one topology to a file");
        builder->tree->root = item;
        return 0;
    }
    struct yaml_item *parent = builder->open[builder->depth - 1];
    if (parent->kind == YAML_IS_MAP && parent->items.count % 2 == 0) {
        size_t place;
        if (!item->text)
            return error_at(error, builder->source, line, "this key is not a plain name; write NAME: VALUE");
        const struct yaml_item *earlier = find_key(parent, item->text, &place);
        if (earlier)
            return error_at(error, builder->source, line,
                            "key \"%s\" is repeated from line %zu; keep one of them", item->text,
                            earlier->line);
    }
    array_push(&parent->items, item);
    return 0;
}

static struct yaml_item *new_item(struct builder *builder, enum yaml_kind kind, size_t line,
                                  const yaml_char_t *anchor)
{
    struct yaml_item *item = memory_zeroed(1, sizeof *item);
    *item = (struct yaml_item){kind, line, .anchor = anchor ? memory_format("%s", anchor) : NULL};
    array_push(&builder->tree->all, item);
    return item;
}

static int expand_variables(const struct builder *builder, const char *text, size_t line, struct buffer *out,
                            struct error *error)
{
    while (*text) {
        bool escaped = !strncmp(text, "$${", 3);
        if (escaped || strncmp(text, "${", 2)) {
            buffer_append(out, text + escaped, 1 + escaped);
            text += escaped ? 3 : 1;
            continue;
        }
        char name[256];
        size_t length = strcspn(text += 2, "}");
        snprintf(name, sizeof name, "%.*s", (int)length, text);
        if (!text[length])
            return error_at(error, builder->source, line, "a ${ has no closing }; for a plain ${ write $${");
        const char *value = getenv(name);
        if (!value)
            return error_at(error, builder->source, line,
                            "the environment variable %s is not set; set it, or write the value here", name);
        buffer_append_text(out, value);
        text += length + 1;
    }
    return 0;
}

static int add_scalar(struct builder *builder, const yaml_event_t *event, size_t line, struct error *error)
{
    const char *text = (const char *)event->data.scalar.value;
    struct yaml_item *item = new_item(builder, YAML_IS_SCALAR, line, event->data.scalar.anchor);
    item->weight = 1 + event->data.scalar.length / 256;
    /* In a list, null is a word: `missing: [NA, null]`. */
    bool in_list = builder->depth && builder->open[builder->depth - 1]->kind == YAML_IS_LIST;
    bool is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !in_list &&
                   (!*text || !strcmp(text, "~") || !strcasecmp(text, "null"));
    item->is_merge_key = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !strcmp(text, "<<");
    struct buffer expanded = {0};
    int result = expand_variables(builder, text, line, &expanded, error);
    if (!is_null)
        item->text = memory_format("%s", buffer_text(&expanded));
    buffer_free(&expanded);
    return result ? -1 : attach(builder, item, line, error);
}

static int add_alias(struct builder *builder, const char *anchor, size_t line, struct error *error)
{
    for (size_t i = builder->tree->all.count; i--;) {
        struct yaml_item *item = builder->tree->all.items[i];
        if (!item->anchor || strcmp(item->anchor, anchor))
            continue;
        if (!item->weight)
            return error_at(error, builder->source, line,
                            "alias *%s is inside its own anchor; write the value out", anchor);
        return attach(builder, item, line, error);
    }
    return error_at(error, builder->source, line,
                    "alias *%s has no anchor before it; add &%s, or write the value out", anchor, anchor);
}

static int open_collection(struct builder *builder, enum yaml_kind kind, const yaml_char_t *anchor,
                           size_t line, struct error *error)
{
    if (builder->depth == MOST_DEPTH)
        return error_at(
            error, builder->source, line,
            "this is nested more than %d deep, which no topology needs; check the indentation and brackets",
            MOST_DEPTH);
    struct yaml_item *item = new_item(builder, kind, line, anchor);
    if (attach(builder, item, line, error))
        return -1;
    builder->open[builder->depth++] = item;
    return 0;
}

/* Gives `map` the keys of `other` that it lacks. */
static int merge_map(const struct builder *builder, struct yaml_item *map, const struct yaml_item *other,
                     size_t line, struct error *error)
{
    if (other->kind != YAML_IS_MAP)
        return error_at(error, builder->source, line,
                        "<< merges only mappings; write <<: *NAME, or <<: [*NAME, *OTHER]");
    for (size_t i = 0; i + 1 < other->items.count; i += 2) {
        if (yaml_item_get(map, other->items.items[i]->text))
            continue;
        array_push(&map->items, other->items.items[i]);
        array_push(&map->items, other->items.items[i + 1]);
    }
    return 0;
}

/* The map's own keys win over the merged ones, and those of an earlier mapping over a later one's. */
static int apply_merge_key(const struct builder *builder, struct yaml_item *map, struct error *error)
{
    size_t place;
    const struct yaml_item *key = find_key(map, "<<", &place);
    if (!key || !key->is_merge_key)
        return 0;
    struct yaml_item **entry = map->items.items + place;
    const struct yaml_item *value = entry[1];
    map->items.count -= 2;
    memmove(entry, entry + 2, (map->items.count - place) * sizeof(struct yaml_item *));
    if (value->kind != YAML_IS_LIST)
        return merge_map(builder, map, value, key->line, error);
    for (size_t i = 0; i < value->items.count; i++)
        if (merge_map(builder, map, value->items.items[i], key->line, error))
            return -1;
    return 0;
}

static int close_collection(struct builder *builder, struct error *error)
{
    if (!builder->depth)
        return 0;
    struct yaml_item *item = builder->open[--builder->depth];
    item->weight = 1;
    for (size_t i = 0; i < item->items.count; i++)
        item->weight += item->items.items[i]->weight;
    return item->kind == YAML_IS_MAP ? apply_merge_key(builder, item, error) : 0;
}

static int take_event(struct builder *builder, const yaml_event_t *event, struct error *error)
{
    size_t line = event->start_mark.line + 1;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(builder, event, line, error);
    case YAML_ALIAS_EVENT:
        return add_alias(builder, (const char *)event->data.alias.anchor, line, error);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(builder, YAML_IS_LIST, event->data.sequence_start.anchor, line, error);
    case YAML_MAPPING_START_EVENT:
        return open_collection(builder, YAML_IS_MAP, event->data.mapping_start.anchor, line, error);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return close_collection(builder, error);
    default:
        return 0;
    }
}

static int refuse_syntax(const yaml_parser_t *parser, const char *source, const char *text,
                         struct error *error)
{
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error != YAML_READER_ERROR)
        return error_at(error, source, parser->problem_mark.line + 1,
                        "not YAML: %s; check the quotes, the brackets and the indentation (spaces, not tabs)",
                        problem);
    size_t line = 1;
    for (size_t i = 0; i < parser->problem_offset; i++)
        line += text[i] == '\n';
    return error_at(error, source, line, "not YAML: %s; save the file as UTF-8", problem);
}

int yaml_tree_parse(struct yaml_tree *tree, const char *source, const char *text, size_t size,
                    struct error *error)
{
    *tree = (struct yaml_tree){0};
    struct builder builder = {.tree = tree, .source = source};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return error_set(error, STATUS_FAILED, "out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    int result = 0;
    for (bool ended = false; !ended && !result;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            result = refuse_syntax(&parser, source, text, error);
            break;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        result = take_event(&builder, &event, error);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    if (!result && !tree->root)
        return error_at(error, source, 1, "the file is empty; start from topology.yaml");
    return result;
}

void yaml_tree_free(struct yaml_tree *tree)
{
    for (size_t i = 0; i < tree->all.count; i++) {
        struct yaml_item *item = tree->all.items[i];
        array_free(&item->items);
        free(item->text);
        free(item->anchor);
        free(item);
    }
    array_free(&tree->all);
}
