#include "common/base/option.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/ratio.h"

static bool holds_list(const struct option *option)
{
    return option->type == OPTION_LIST || option->type == OPTION_MAP || option->type == OPTION_REPEATED;
}

struct text_list *option_list(const struct option *option, void *settings)
{
    return (void *)((char *)settings + option->offset);
}

void options_preset(const struct option *table, void *settings)
{
    for (const struct option *option = table; option && option->name; option++) {
        struct error error;
        if (option->preset && option_parse(option, settings, option->preset, &error))
            abort(); /* the table is wrong: a default is outside its own range */
    }
}

void options_free(const struct option *table, void *settings)
{
    for (const struct option *option = table; option && option->name; option++) {
        if (holds_list(option) || option->sets)
            text_list_free(option_list(option, settings));
        else if (option->type == OPTION_TEXT)
            free(*(char **)((char *)settings + option->offset));
    }
}

const struct option *options_find(const struct option *table, const char *name)
{
    for (const struct option *option = table; option && option->name; option++) {
        size_t i = 0;
        while (name[i] && option->name[i] == (name[i] == '-' ? '_' : name[i]))
            i++;
        if (!name[i] && !option->name[i])
            return option;
    }
    return NULL;
}

void options_add_names(const struct option *table, struct text_list *names)
{
    for (const struct option *option = table; option && option->name; option++)
        text_list_add(names, option->name);
}

static int parse_bool(bool *value, const char *text, struct error *error)
{
    *value = !strcasecmp(text, "true") || !strcasecmp(text, "yes") || !strcasecmp(text, "on");
    if (*value || !strcasecmp(text, "false") || !strcasecmp(text, "no") || !strcasecmp(text, "off"))
        return 0;
    return error_set(error, STATUS_USAGE, "\"%s\" is neither true nor false; write one of those", text);
}

static int parse_integer(const struct option *option, uint64_t *value, const char *text, struct error *error)
{
    if (text_to_u64(text, value) && (double)*value >= option->least && (double)*value <= option->most)
        return 0;
    return error_set(error, STATUS_USAGE, "\"%s\" is out of range; give a whole number from %.0f to %.0f",
                     text, option->least, option->most);
}

static int parse_real(const struct option *option, double *value, const char *text, struct error *error)
{
    char *end;
    *value = strtod(text, &end);
    if (end > text && !*end && *value >= option->least && *value <= option->most)
        return 0;
    return error_set(error, STATUS_USAGE, "\"%s\" is out of range; give a number from %g to %g", text,
                     option->least, option->most);
}

static int parse_ratio(struct ratio *value, const char *text, struct error *error)
{
    if (ratio_parse(text, value))
        return 0;
    return error_set(error, STATUS_USAGE,
                     "\"%s\" is out of range; give a number above 0 and at most 1, with up to 12 decimals, "
                     "such as 0.8 or 2/3",
                     text);
}

static int parse_choice(const struct option *option, int *value, const char *text, struct error *error)
{
    int count = 0;
    for (; option->choices[count]; count++) {
        if (!strcasecmp(option->choices[count], text)) {
            *value = count;
            return 0;
        }
    }
    return error_set(error, STATUS_USAGE, "\"%s\" is not a choice; %s", text,
                     text_suggest(text, option->choices, (size_t)count).text);
}

static void add_trimmed(struct text_list *list, const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    char *item = memory_copy_text(start, (size_t)(end - start));
    text_list_add(list, item);
    free(item);
}

static const char *item_ends(bool is_name)
{
    return is_name ? ",=" : ",";
}

/* Reads text that is quoted as in CSV. Returns what follows it and any spaces, or NULL if it is not quoted.
 */
static const char *unquote(const char *text, struct buffer *inside)
{
    text += strspn(text, " ");
    for (const char *at = text + 1; *text == '"' && *at; at++) {
        if (*at == '"' && *++at != '"')
            return at + strspn(at, " ");
        buffer_append_byte(inside, *at);
    }
    return NULL;
}

/* Adds the item that `text` begins with, and returns where it ends. Double quotes protect the characters that
 * would end it. Around an item that has none of those, they are part of the item. */
static const char *add_item(struct text_list *list, const char *text, bool is_name)
{
    struct buffer inside = {0};
    const char *ends = item_ends(is_name), *end = unquote(text, &inside);
    if (end && strchr(ends, *end) && strpbrk(buffer_text(&inside), ends))
        text_list_add(list, buffer_text(&inside));
    else
        add_trimmed(list, text, end = text + strcspn(text, ends));
    buffer_free(&inside);
    return end;
}

void option_append_item(struct buffer *out, const char *item, bool is_name)
{
    if (!strpbrk(item, item_ends(is_name))) {
        buffer_append_text(out, item);
        return;
    }
    buffer_append_byte(out, '"');
    for (; *item; item++)
        buffer_format(out, *item == '"' ? "%c\"" : "%c", *item);
    buffer_append_byte(out, '"');
}

static int add_items(const struct option *option, struct text_list *list, const char *text,
                     struct error *error)
{
    while (*text) {
        if (option->type == OPTION_MAP) {
            const char *equals = add_item(list, text, true);
            if (*equals != '=' && option->is_secret)
                return error_set(
                    error, STATUS_USAGE,
                    "write NAME=VALUE,NAME=VALUE, and put a value that has a comma in double quotes");
            if (*equals != '=')
                return error_set(
                    error, STATUS_USAGE,
                    "\"%.*s\" has no value; write NAME=VALUE, and put what has a comma in double quotes",
                    (int)(equals - text), text);
            text = equals + 1;
        }
        text = add_item(list, text, false);
        text += *text == ',';
    }
    return 0;
}

int option_parse(const struct option *option, void *settings, const char *text, struct error *error)
{
    void *value = (char *)settings + option->offset;
    switch (option->type) {
    case OPTION_BOOL:
        return parse_bool(value, text, error);
    case OPTION_INTEGER:
        return parse_integer(option, value, text, error);
    case OPTION_REAL:
        return parse_real(option, value, text, error);
    case OPTION_RATIO:
        return parse_ratio(value, text, error);
    case OPTION_CHOICE:
        return parse_choice(option, value, text, error);
    case OPTION_LIST:
    case OPTION_MAP:
        text_list_free(value);
        return add_items(option, value, text, error);
    case OPTION_REPEATED:
        text_list_add(value, text);
        break;
    case OPTION_TEXT:
        if (option->check && *text && option->check(text, error))
            return -1;
        free(*(char **)value);
        *(char **)value = memory_copy_text(text, strlen(text));
        break;
    }
    return 0;
}

int option_require_one_value(const struct text_list *texts, struct error *error)
{
    for (size_t i = 1; i < texts->count; i++)
        if (strcmp(texts->items[i], texts->items[0]))
            return error_set(error, STATUS_USAGE, "it takes one value, and was given several; give it once");
    return 0;
}

static int refuse_repeated_names(const struct text_list *map, struct error *error)
{
    for (size_t later = 2; later < map->count; later += 2)
        for (size_t earlier = 0; earlier < later; earlier += 2)
            if (!strcmp(map->items[earlier], map->items[later]) &&
                strcmp(map->items[earlier + 1], map->items[later + 1]))
                return error_set(error, STATUS_USAGE, "\"%s\" was given several values; give it one",
                                 map->items[later]);
    return 0;
}

int option_parse_uses(const struct option *option, void *settings, const struct text_list *texts,
                      struct error *error)
{
    if (option->type != OPTION_LIST && option->type != OPTION_MAP)
        return option_require_one_value(texts, error)
                   ? -1
                   : option_parse(option, settings, texts->items[0], error);
    struct text_list *list = option_list(option, settings);
    text_list_free(list);
    for (size_t i = 0; i < texts->count; i++)
        if (add_items(option, list, texts->items[i], error))
            return -1;
    return option->type == OPTION_MAP && !option->has_alternatives ? refuse_repeated_names(list, error) : 0;
}

/* The value of the first entry that has this name, or NULL. */
static const char *map_find(const struct text_list *map, const char *name)
{
    for (size_t i = 0; i < map->count; i += 2)
        if (!strcmp(map->items[i], name))
            return map->items[i + 1];
    return NULL;
}

static void add_entry(struct text_list *map, const char *name, const char *value)
{
    if (!*value)
        return;
    text_list_add(map, name);
    text_list_add(map, value);
}

/* The stored names keep their order, so that naming a stored entry again changes nothing. */
static void merge_entries(const struct text_list *stored, const struct text_list *given,
                          struct text_list *merged)
{
    for (size_t i = 0; i < stored->count; i += 2) {
        const char *value = map_find(given, stored->items[i]);
        add_entry(merged, stored->items[i], value ? value : stored->items[i + 1]);
    }
    for (size_t i = 0; i < given->count; i += 2)
        if (!map_find(merged, given->items[i]))
            add_entry(merged, given->items[i], given->items[i + 1]);
}

/* The given entries come first. A stored one goes if its value has been given a name again. */
static void merge_alternatives(const struct text_list *stored, const struct text_list *given,
                               struct text_list *merged)
{
    for (size_t i = 0; i < given->count; i += 2)
        add_entry(merged, given->items[i], given->items[i + 1]);
    for (size_t i = 0; i < stored->count; i += 2) {
        const char *value = map_find(given, stored->items[i]);
        bool stays = !value || *value;
        for (size_t other = 1; other < given->count; other += 2)
            stays &= strcmp(given->items[other], stored->items[i + 1]) != 0;
        if (stays)
            add_entry(merged, stored->items[i], stored->items[i + 1]);
    }
}

int option_amend(const struct option *option, void *settings, const struct text_list *texts,
                 struct error *error)
{
    if (option->type != OPTION_MAP || option->is_one_entry || text_list_has(texts, ""))
        return option_parse_uses(option, settings, texts, error);
    struct text_list *map = option_list(option, settings), stored = *map, merged = {0};
    *map = (struct text_list){0};
    int result = option_parse_uses(option, settings, texts, error);
    if (!result)
        (option->has_alternatives ? merge_alternatives : merge_entries)(&stored, map, &merged);
    text_list_free(&stored);
    text_list_free(map);
    *map = merged;
    return result;
}

void option_format(const struct option *option, const void *settings, struct buffer *out)
{
    const void *value = (const char *)settings + option->offset;
    if (holds_list(option)) {
        const struct text_list *list = value;
        bool is_map = option->type == OPTION_MAP;
        for (size_t i = 0; i < list->count; i++) {
            if (i)
                buffer_append_byte(out, is_map && i % 2 ? '=' : ',');
            option_append_item(out, list->items[i], is_map && i % 2 == 0);
        }
    } else if (option->type == OPTION_BOOL) {
        buffer_append_text(out, *(const bool *)value ? "true" : "false");
    } else if (option->type == OPTION_INTEGER) {
        buffer_append_number(out, *(const uint64_t *)value);
    } else if (option->type == OPTION_REAL) {
        buffer_format(out, "%.15g", *(const double *)value);
    } else if (option->type == OPTION_RATIO) {
        ratio_format(*(const struct ratio *)value, out);
    } else if (option->type == OPTION_CHOICE) {
        buffer_append_text(out, option->choices[*(const int *)value]);
    } else if (*(char *const *)value) {
        buffer_append_text(out, *(char *const *)value);
    }
}

json_t *options_to_json(const struct option *table, void *settings)
{
    json_t *json = json_object();
    for (const struct option *option = table; option && option->name; option++) {
        /* Without a default, a zeroed value was never given, and may be out of range. */
        bool is_word = option->type != OPTION_BOOL && option->type != OPTION_CHOICE && !holds_list(option);
        if (is_word && !option->preset &&
            !memcmp((char *)settings + option->offset, &(void *){0}, sizeof(void *)))
            continue;
        struct buffer text = {0};
        option_format(option, settings, &text);
        /* A path need not be UTF-8. */
        json_t *value = holds_list(option) ? json_array() : json_string_nocheck(buffer_text(&text));
        for (size_t i = 0; holds_list(option) && i < option_list(option, settings)->count; i++)
            json_array_append_new(value, json_string_nocheck(option_list(option, settings)->items[i]));
        json_object_set_new(json, option->name, value);
        buffer_free(&text);
    }
    return json;
}

int options_from_json(const struct option *table, void *settings, const json_t *json, struct error *error)
{
    options_preset(table, settings);
    for (const struct option *option = table; option && option->name; option++) {
        const json_t *value = json_object_get(json, option->name);
        bool fits = !value || json_is_string(value) || (holds_list(option) && json_is_array(value));
        if (value && fits &&
            option_parse(option, settings, json_is_string(value) ? json_string_value(value) : "", error))
            return error_wrap(error, "%s", option->name);
        for (size_t i = 0; fits && i < json_array_size(value); i++)
            if ((fits = json_is_string(json_array_get(value, i))))
                text_list_add(option_list(option, settings), json_string_value(json_array_get(value, i)));
        if (!fits)
            return error_set(error, STATUS_USAGE, "%s: give its value as a string", option->name);
    }
    return 0;
}
