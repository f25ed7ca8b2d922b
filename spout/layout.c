#include "spout/layout.h"

#include "common/tuples/joined_id.h"
#include "common/tuples/record.h"
#include "formats/misspelling.h"
#include "spout/columns.h"

/* Of a state that begins with a named source, and so may hold the ids of many columns. */
#define SHARED_ID_NAME "id"

/* An input's columns once `map` has been applied. */
struct layout {
    struct text_list names;
    ARRAY(u32_array) sources; /* for each name, the table's columns that make it */
    uint32_t id;              /* its place among the names, or SCHEMA_NONE */
};

static void layout_free(struct layout *layout)
{
    for (size_t i = 0; i < layout->sources.count; i++)
        array_free(&layout->sources.items[i]);
    array_free(&layout->sources);
    text_list_free(&layout->names);
}

/* The table's columns for one entry of `map`. None unless it has them all, and has no other column so named.
 */
static u32_array find_sources(const struct table *table, const char *name, const char *parts)
{
    struct text_list names = {0};
    u32_array sources = {0};
    columns_split_parts(&table->columns, parts, &names);
    uint32_t namesake = columns_find(&table->columns, name);
    bool has_all = true, is_free = namesake == SCHEMA_NONE;
    for (size_t i = 0; i < names.count; i++) {
        array_push(&sources, columns_find(&table->columns, names.items[i]));
        has_all &= sources.items[i] != SCHEMA_NONE;
        is_free |= sources.items[i] == namesake;
    }
    text_list_free(&names);
    if (!has_all || !is_free)
        array_free(&sources);
    return sources;
}

static void add_column(struct layout *layout, const char *name, u32_array sources)
{
    text_list_add(&layout->names, name);
    array_push(&layout->sources, sources);
}

/* A mapped column stands where its first source does. The sources of a joined one stay beside it. */
static void apply_map(struct layout *layout, const struct table *table, const struct text_list *map)
{
    struct layout mapped = {0};
    for (size_t i = 0; i + 1 < map->count; i += 2) {
        u32_array sources = find_sources(table, map->items[i], map->items[i + 1]);
        if (sources.count && columns_find(&mapped.names, map->items[i]) == SCHEMA_NONE)
            add_column(&mapped, map->items[i], sources);
        else
            array_free(&sources);
    }
    for (uint32_t column = 0; column < table->columns.count; column++) {
        bool stays = true;
        for (size_t i = 0; i < mapped.names.count; i++) {
            u32_array *sources = &mapped.sources.items[i];
            stays &= columns_find(&table->columns, mapped.names.items[i]) != column;
            if (!sources->count || sources->items[0] != column)
                continue;
            stays &= sources->count > 1;
            add_column(layout, mapped.names.items[i], *sources);
            *sources = (u32_array){0};
        }
        u32_array own = {0};
        if (stays) {
            array_push(&own, column);
            add_column(layout, table->columns.items[column], own);
        }
    }
    layout_free(&mapped);
}

/* Makes the column of an id such as "tenant+id" from its parts, and returns its place. SCHEMA_NONE if the id
 * is not joined from the layout's columns. */
static uint32_t join_id(struct layout *layout, const char *id)
{
    char *name = columns_spell_joined_id(&layout->names, id);
    if (!name)
        return SCHEMA_NONE;
    struct layout joined = {0};
    u32_array sources = {0};
    char *parts = memory_format("%s", name);
    for (char *rest = parts; rest;) {
        uint32_t part = columns_find(&layout->names, strsep(&rest, "+"));
        for (size_t i = 0; part < layout->sources.count && i < layout->sources.items[part].count; i++)
            array_push(&sources, layout->sources.items[part].items[i]);
    }
    add_column(&joined, name, sources);
    for (size_t i = 0; i < layout->sources.count; i++)
        add_column(&joined, layout->names.items[i], layout->sources.items[i]);
    layout->sources.count = 0;
    layout_free(layout);
    *layout = joined;
    free(parts);
    free(name);
    return 0;
}

char *layout_find_column(const struct input *input, const char *name, uint32_t *column)
{
    struct layout layout = {0};
    apply_map(&layout, &input->table, &input->source->map);
    uint32_t found = columns_find(&layout.names, name);
    char *spelt = NULL;
    if (found < layout.sources.count && layout.sources.items[found].count == 1) {
        spelt = memory_format("%s", layout.names.items[found]);
        *column = layout.sources.items[found].items[0];
    }
    layout_free(&layout);
    return spelt;
}

/* Gives a column, unless it is SCHEMA_NONE, one of the state's names. Another that was so called gets the
 * name of the source before its own. */
static void rename_column(struct layout *layout, uint32_t column, const char *name, const struct input *input)
{
    char **names = layout->names.items;
    if (column < layout->names.count)
        *names[column] = '\0';
    uint32_t namesake = columns_find(&layout->names, name);
    if (namesake < layout->names.count) {
        char *longer =
            memory_format("%s_%s", input->source->name ? input->source->name : "input", names[namesake]);
        free(names[namesake]);
        names[namesake] = longer;
    }
    if (column < layout->names.count) {
        free(names[column]);
        names[column] = memory_format("%s", name);
    }
}

static void line_up_time(struct layout *layout, const struct input *input)
{
    const char *own = input->source->newest;
    uint32_t column = own && input->context.newest ? columns_find(&layout->names, own) : SCHEMA_NONE;
    if (column != SCHEMA_NONE)
        rename_column(layout, column, input->context.newest, input);
}

static bool goes_by_ids(const struct spout_settings *source)
{
    return source->on_repeated_id == REPEATED_ID_UPDATE || source->delete_when.count || source->full;
}

/* Among named sources, an input's id column need not be called as the state's is. */
static bool has_own_id(const struct input *input)
{
    return input_source_name(input) ||
           (!input->is_reference && input->context.settings->next && input->source->id);
}

static int find_own_id(struct layout *layout, const struct input *input, const char *id_name,
                       struct error *error)
{
    const char *id = input->source->id;
    if (!id && goes_by_ids(input->source))
        return error_set(error, STATUS_USAGE,
                         "%s has no id column, which updates and deletions go by; name one with --id COL",
                         input->table.name);
    layout->id = join_id(layout, id);
    struct table mapped = {.name = input->table.name, .columns = layout->names};
    if (id && layout->id == SCHEMA_NONE && columns_find_id(&mapped, id, &layout->id, error))
        return -1;
    rename_column(layout, layout->id, id_name ? id_name : SHARED_ID_NAME, input);
    return 0;
}

/* Row numbers can stand in for ids, but not where the user has named the ids, or rows go by them. */
static int refuse_without_id(const struct input *input, const char *id_name, struct error *error)
{
    if (!id_name || input->is_reference || !(input->source->id || goes_by_ids(input->source)))
        return 0;
    return error_set(error, STATUS_USAGE, "%s lacks the id column \"%s\"; name its own with --map %s=COL",
                     input->table.name, id_name, id_name);
}

/* `id_name` and `fields` are the schema's so far. An input without that id column may have one by a usual
 * name. */
static int layout_open(struct layout *layout, const struct input *input, const char *id_name,
                       const struct text_list *fields, struct error *error)
{
    const struct spout_settings *settings = input->source;
    apply_map(layout, &input->table, &settings->map);
    line_up_time(layout, input);
    layout->id = SCHEMA_NONE;
    if (has_own_id(input))
        return find_own_id(layout, input, id_name, error);
    layout->id = join_id(layout, id_name ? id_name : settings->id);
    if (layout->id == SCHEMA_NONE && settings->name && settings->id) /* of a reference list */
        layout->id = columns_find(&layout->names, settings->id);
    if (layout->id == SCHEMA_NONE && id_name) /* a column "tenant_id" must not pass for "tenant+id" */
        layout->id = strchr(id_name, '+') ? schema_find(&(struct schema){.names = layout->names}, id_name)
                                          : columns_find(&layout->names, id_name);
    struct table mapped = {.name = input->table.name, .columns = layout->names};
    if (layout->id == SCHEMA_NONE) {
        if (columns_find_id(&mapped, id_name || input->is_reference ? NULL : settings->id, &layout->id,
                            error))
            return -1;
        if (layout->id != SCHEMA_NONE && !input->is_reference &&
            columns_find(fields, layout->names.items[layout->id]) != SCHEMA_NONE)
            layout->id = SCHEMA_NONE;
    }
    return layout->id >= layout->sources.count ? refuse_without_id(input, id_name, error) : 0;
}

/* Gives each of the layout's columns its field, or SCHEMA_NONE. The caller frees the result. */
static uint32_t *find_fields(const struct layout *layout, const struct text_list *fields)
{
    uint32_t *found = memory_zeroed(layout->names.count + 1, sizeof *found);
    bool *is_taken = memory_zeroed(fields->count + 1, sizeof *is_taken);
    memset(found, 0xff, layout->names.count * sizeof *found);
    for (int must_be_exact = 1; must_be_exact >= 0; must_be_exact--)
        for (uint32_t i = 0; i < layout->names.count; i++) {
            const char *name = layout->names.items[i];
            if (i == layout->id || found[i] != SCHEMA_NONE || (must_be_exact && !text_list_has(fields, name)))
                continue;
            uint32_t field = columns_find(fields, name);
            if (field != SCHEMA_NONE && !is_taken[field])
                is_taken[found[i] = field] = true;
        }
    free(is_taken);
    return found;
}

/* Only the names and the id of `united` are in use. */
static int add_input(struct schema *united, const struct input *input, struct error *error)
{
    struct layout layout = {0};
    int result = layout_open(&layout, input, united->id_name, &united->names, error);
    uint32_t *found = find_fields(&layout, &united->names);
    for (uint32_t i = 0; !result && i < layout.names.count; i++) {
        if (i == layout.id && !united->id_name) {
            united->id_name = memory_format("%s", layout.names.items[i]);
            united->id_position = (uint32_t)united->names.count;
        } else if (i != layout.id && found[i] == SCHEMA_NONE) {
            text_list_add(&united->names, layout.names.items[i]);
        }
    }
    if (!result && united->names.count > RECORD_MOST_FIELDS)
        result = error_set(
            error, STATUS_USAGE,
            "with those of %s there are more than the limit of 4,096 columns; line them up with --map",
            input->table.name);
    free(found);
    layout_free(&layout);
    return result;
}

static int check_map(const struct input *inputs, size_t count, const struct text_list *map,
                     struct error *error)
{
    for (size_t at = 0; at + 1 < map->count; at += 2) {
        bool applies = false;
        for (size_t i = 0; i < count; i++) {
            u32_array sources = find_sources(&inputs[i].table, map->items[at], map->items[at + 1]);
            applies |= sources.count > 0;
            array_free(&sources);
        }
        if (!applies)
            return error_set(error, STATUS_USAGE,
                             "--map %s=%s fits no input; it needs one that has \"%s\" and lacks \"%s\"",
                             map->items[at], map->items[at + 1], map->items[at + 1], map->items[at]);
    }
    return 0;
}

static int check_time_column(const struct input *input, struct error *error)
{
    const char *name = input->source->newest;
    char *spelt = name && *name ? layout_find_column(input, name, &(uint32_t){0}) : NULL;
    const struct text_list *columns = &input->table.columns;
    bool is_lacking = name && *name && !spelt && !input->is_reference;
    free(spelt);
    if (!is_lacking)
        return 0;
    return error_set(error, STATUS_USAGE, "%s: --newest: there is no column \"%s\"; %s", input->table.name,
                     name, text_suggest(name, (const char *const *)columns->items, columns->count).text);
}

/* What a state remembers may be meant for files that come on other days, so only new settings must fit. */
static int check_settings_fit(const struct schema *stored, const struct input *inputs, size_t count,
                              struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        const struct spout_settings *source = inputs[i].source;
        bool is_new = !stored || inputs[i].is_of_new_source;
        if ((is_new && check_map(inputs, count, &source->map, error)) ||
            ((is_new || text_list_has(&source->overrides, "newest")) && check_time_column(&inputs[i], error)))
            return -1;
    }
    return 0;
}

/* The column of `delete_when` may first come on a later day, and the schema has it from the start. */
static int expect_deletion_column(struct schema *united, const struct spout_settings *source,
                                  struct error *error)
{
    const char *name = source->delete_when.count ? source->delete_when.items[0] : NULL;
    if (!name || !united->id_name || !strcasecmp(name, united->id_name) ||
        columns_find(&united->names, name) != SCHEMA_NONE)
        return 0;
    if (misspelling_check(name, &united->names, error))
        return error_set(
            error, STATUS_USAGE, "delete_when: there is no column \"%s\"; %s", name,
            text_suggest(name, (const char *const *)united->names.items, united->names.count).text);
    text_list_add(&united->names, name);
    return 0;
}

int layouts_unite(const struct schema *stored, const struct input *inputs, size_t count,
                  const struct spout_settings *settings, bool compares, struct schema *schema,
                  struct error *error)
{
    char *named_id = settings->next ? NULL : settings->id; /* among sources, it is only its own inputs' */
    struct schema united = {.id_position = stored ? stored->id_position : SCHEMA_NONE};
    for (size_t field = 0; stored && field < stored->names.count; field++)
        text_list_add(&united.names, stored->names.items[field]);
    if (stored && stored->id_name)
        united.id_name = memory_format("%s", stored->id_name);
    int result = check_settings_fit(stored, inputs, count, error);
    for (int of_references = 0; of_references < 2; of_references++)
        for (size_t i = 0; !result && i < count; i++)
            if (inputs[i].is_reference == of_references)
                result = add_input(&united, &inputs[i], error);
    for (const struct spout_settings *source = settings; !result && source; source = source->next)
        result = expect_deletion_column(&united, source, error);

    struct table header = {.name = count ? inputs[count - 1].table.name : (char *)"the stored state"};
    for (size_t field = 0; field <= united.names.count; field++) {
        if (field == united.id_position)
            text_list_add(&header.columns, united.id_name);
        if (field < united.names.count)
            text_list_add(&header.columns, united.names.items[field]);
    }
    struct spout_settings with_id = *settings;
    char *joined_id = columns_spell_joined_id(&header.columns, named_id);
    with_id.id = joined_id ? joined_id : named_id ? named_id : united.id_name;
    if (!result && joined_id && !text_list_has(&header.columns, joined_id))
        result = error_set(error, STATUS_USAGE,
                           "--id %s: the stored records have other ids; feed the inputs to a new state",
                           joined_id);
    if (!result)
        result = (compares ? columns_make_schema : columns_assign_roles)(&header, &with_id, schema, error);
    free(joined_id);
    text_list_free(&header.columns);
    schema_free(&united);
    return result;
}

void layout_unbind(struct input *input)
{
    array_free(&input->id_parts);
    array_free(&input->field_columns);
    array_free(&input->joined_parts);
}

/* JSON leaves out what is empty, so the first rows need not have had every key. */
static void expect_other_keys(struct input *input, const struct schema *schema)
{
    struct text_list *columns = &input->table.columns;
    for (uint32_t field = 0; field < schema->names.count; field++)
        if (input->field_columns.items[field] == SCHEMA_NONE &&
            columns_find(columns, schema->names.items[field]) == SCHEMA_NONE) {
            input->field_columns.items[field] = (uint32_t)columns->count;
            text_list_add(columns, schema->names.items[field]);
        }
}

int layout_bind(struct input *input, const struct schema *schema, struct error *error)
{
    struct layout layout = {0};
    int result = layout_open(&layout, input, schema->id_name, &schema->names, error);
    uint32_t *found = find_fields(&layout, &schema->names);
    layout_unbind(input);
    for (size_t field = 0; field < schema->names.count; field++)
        array_push(&input->field_columns, SCHEMA_NONE);
    input->id_column = SCHEMA_NONE;
    for (uint32_t i = 0; !result && i < layout.names.count; i++) {
        const u32_array *sources = &layout.sources.items[i];
        if (i == layout.id && schema->id_name) {
            input->id_column = sources->items[0];
            for (size_t part = 0; sources->count > 1 && part < sources->count; part++)
                array_push(&input->id_parts, sources->items[part]);
        } else if (found[i] >= input->field_columns.count) {
            result =
                error_set(error, STATUS_USAGE,
                          "%s has a new column \"%s\", which a running topology cannot add; start it again",
                          input->table.name, layout.names.items[i]);
        } else {
            input->field_columns.items[found[i]] = sources->items[0];
            for (size_t part = 0; sources->count > 1 && part < sources->count; part++)
                array_push(&input->joined_parts, {found[i], sources->items[part]});
        }
    }
    input->named_columns = (uint32_t)input->table.columns.count;
    if (input->table.dialect.is_json)
        expect_other_keys(input, schema);
    free(found);
    layout_free(&layout);
    return result ? -1 : columns_find_deletion_field(schema, input->source, &input->deletion_field, error);
}

void layout_append_id(const struct input *input, const struct row *row, struct buffer *id)
{
    uint32_t column = input->id_column;
    if (column == SCHEMA_NONE && row->name)
        buffer_append_text(id, row->name);
    else if (column == SCHEMA_NONE)
        buffer_append_number(id, row->number);
    else if (column < row->starts.count && !input->id_parts.count)
        buffer_append_text(id, row_cell(row, column));
    for (size_t i = 0; i < input->id_parts.count && input->id_parts.items[i] < row->starts.count; i++)
        joined_id_append(id, row_cell(row, input->id_parts.items[i]), !i);
}

bool layout_has(const struct input *input, uint32_t field)
{
    return input->field_columns.items[field] < input->named_columns;
}

void layout_read(const struct input *input, const struct schema *schema, const struct row *row,
                 const char **fields, struct buffer *joined)
{
    const u32_array *columns = &input->field_columns;
    for (size_t field = 0; field < columns->count; field++)
        fields[field] = columns->items[field] == SCHEMA_NONE ? "" : row_cell(row, columns->items[field]);
    const struct joined_part *parts = input->joined_parts.items;
    size_t count = input->joined_parts.count, room = 0;
    for (size_t i = 0; i < count; i++)
        room += strlen(row_cell(row, parts[i].column)) + 1;
    joined->size = 0;
    buffer_reserve(joined, room); /* so that it does not move under the fields */
    for (size_t i = 0, start = 0; i < count; i++) {
        const char *cell = row_cell(row, parts[i].column);
        if (!schema_is_missing(schema, cell)) {
            buffer_append_text(joined, joined->size > start ? " " : "");
            buffer_append_text(joined, cell);
        }
        if (i + 1 < count && parts[i + 1].field == parts[i].field)
            continue;
        buffer_append_byte(joined, '\0');
        fields[parts[i].field] = joined->bytes + start;
        start = joined->size;
    }
}
