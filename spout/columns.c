#include "spout/columns.h"

#include "common/tuples/joined_id.h"
#include "formats/names.h"
#include "spout/expiry.h"

uint32_t columns_find(const struct text_list *names, const char *name)
{
    struct schema header = {.names = *names};
    uint32_t found = schema_find(&header, name), likes = 0;
    if (found != SCHEMA_NONE)
        return found;
    struct buffer wanted = {0}, other = {0};
    names_bare(name, &wanted);
    for (uint32_t column = 0; wanted.size && column < names->count; column++)
        if (!strcmp(names_bare(names->items[column], &other), wanted.bytes) && !likes++)
            found = column;
    buffer_free(&wanted);
    buffer_free(&other);
    return likes == 1 ? found : SCHEMA_NONE;
}

static int require_column(const struct table *table, const char *name, const char *flag, uint32_t *column,
                          struct error *error)
{
    struct schema header = {.names = table->columns};
    *column = columns_find(&table->columns, name);
    if (*column == SCHEMA_NONE && schema_require(&header, name, column, error))
        return error_wrap(error, "%s: %s", table->name, flag);
    return 0;
}

char *columns_spell_joined_id(const struct text_list *columns, const char *id)
{
    if (!id || !strchr(id, '+') || schema_find(&(struct schema){.names = *columns}, id) != SCHEMA_NONE)
        return NULL;
    struct buffer spelt = {0};
    char *copy = memory_format("%s", id);
    uint32_t column = 0;
    for (char *rest = copy; rest && (column = columns_find(columns, strsep(&rest, "+"))) != SCHEMA_NONE;)
        buffer_format(&spelt, "%s%s", columns->items[column], rest ? "+" : "");
    free(copy);
    char *name = column == SCHEMA_NONE ? NULL : memory_format("%s", buffer_text(&spelt));
    buffer_free(&spelt);
    return name;
}

/* Of a joined id, the error names the part that is no column. */
static int require_id(const struct table *table, const char *id, uint32_t *column, struct error *error)
{
    struct text_list parts = {0};
    columns_split_parts(&table->columns, id, &parts);
    int result = 0;
    for (size_t i = 0; !result && i < parts.count; i++)
        result = require_column(table, parts.items[i], "--id", column, error);
    text_list_free(&parts);
    return result ? -1 : require_column(table, id, "--id", column, error);
}

const char *const columns_usual_ids[] = {"id", "rec_id", "record_id", "unique_id", NULL};

int columns_find_id(const struct table *table, const char *chosen, uint32_t *column, struct error *error)
{
    if (chosen)
        return require_id(table, chosen, column, error);
    *column = SCHEMA_NONE;
    for (const char *const *name = columns_usual_ids; *name && *column == SCHEMA_NONE; name++)
        *column = columns_find(&table->columns, *name);
    return 0;
}

int columns_find_deletion_field(const struct schema *schema, const struct spout_settings *settings,
                                uint32_t *field, struct error *error)
{
    const struct text_list *rule = &settings->delete_when;
    *field = SCHEMA_NONE;
    if (rule->count > 2 || (rule->count && !schema->id_name))
        return error_set(error, STATUS_USAGE,
                         "delete_when takes one COLUMN: VALUE, and needs an input with an id column");
    if (rule->count)
        *field = columns_find(&schema->names, rule->items[0]);
    return rule->count && *field == SCHEMA_NONE && schema_require(schema, rule->items[0], field, error)
               ? error_wrap(error, "delete_when")
               : 0;
}

/* Adds the names that the table has for the columns that a flag lists. */
static int spell_columns(const struct table *table, const struct text_list *typed, const char *flag,
                         struct text_list *names, struct error *error)
{
    for (size_t i = 0; i < typed->count; i++) {
        uint32_t column;
        if (require_column(table, typed->items[i], flag, &column, error))
            return -1;
        text_list_add(names, table->columns.items[column]);
    }
    return 0;
}

void columns_split_parts(const struct text_list *columns, const char *parts, struct text_list *names)
{
    char *copy = memory_format("%s", parts), *rest = copy;
    const char *separators = columns_find(columns, parts) == SCHEMA_NONE ? "+" : "";
    while (rest)
        text_list_add(names, strsep(&rest, separators));
    free(copy);
}

/* What `map` has joined into another column would otherwise count twice. */
static void add_joined_parts(const struct table *table, const struct text_list *map,
                             struct text_list *ignored)
{
    for (size_t at = 0; at + 1 < map->count; at += 2) {
        struct text_list parts = {0};
        columns_split_parts(&table->columns, map->items[at + 1], &parts);
        uint32_t whole = columns_find(&table->columns, map->items[at]);
        for (size_t i = 0; parts.count > 1 && i < parts.count; i++) {
            uint32_t column = columns_find(&table->columns, parts.items[i]);
            if (column != SCHEMA_NONE && column != whole)
                text_list_add(ignored, table->columns.items[column]);
        }
        text_list_free(&parts);
    }
}

/* The parts of a named source's joined id. One that was called as the state's id has the source's name before
 * it. */
static void add_id_parts(const struct table *table, const struct spout_settings *source,
                         struct text_list *ignored)
{
    struct text_list parts = {0};
    if (source->name && source->id)
        columns_split_parts(&table->columns, source->id, &parts);
    for (size_t i = 0; parts.count > 1 && i < parts.count; i++) {
        char *renamed = memory_format("%s_%s", source->name, parts.items[i]);
        uint32_t column = columns_find(&table->columns, renamed);
        column = column == SCHEMA_NONE ? columns_find(&table->columns, parts.items[i]) : column;
        if (column != SCHEMA_NONE)
            text_list_add(ignored, table->columns.items[column]);
        free(renamed);
    }
    text_list_free(&parts);
}

static int choose_evidence(const struct table *table, const struct spout_settings *settings,
                           struct schema *schema, struct error *error)
{
    uint32_t deletion_field, time_field;
    struct text_list ignored = {0}, only = {0};
    bool failed = expiry_find_field(schema, settings, &time_field, error) ||
                  spell_columns(table, &settings->ignore, "--ignore", &ignored, error) ||
                  spell_columns(table, &settings->only, "--only", &only, error);
    for (const struct spout_settings *source = settings; !failed && source; source = source->next) {
        failed = columns_find_deletion_field(schema, source, &deletion_field, error);
        if (deletion_field != SCHEMA_NONE)
            text_list_add(&ignored, schema->names.items[deletion_field]);
        add_joined_parts(table, &source->map, &ignored);
        add_id_parts(table, source, &ignored);
    }
    u32_array id_parts = joined_id_fields(schema);
    for (size_t i = 0; i < id_parts.count; i++)
        text_list_add(&ignored, schema->names.items[id_parts.items[i]]);
    array_free(&id_parts);
    for (uint32_t field = 0; !failed && field < schema->names.count; field++)
        if (field != schema->truth && !text_list_has(&ignored, schema->names.items[field]) &&
            (!only.count || text_list_has(&only, schema->names.items[field])))
            array_push(&schema->evidence, field);
    text_list_free(&ignored);
    text_list_free(&only);
    return failed ? -1 : 0;
}

int columns_assign_roles(const struct table *table, const struct spout_settings *settings,
                         struct schema *schema, struct error *error)
{
    if (columns_find_id(table, settings->id, &schema->id_position, error))
        return -1;
    for (uint32_t column = 0; column < table->columns.count; column++) {
        if (column == schema->id_position)
            schema->id_name = memory_format("%s", table->columns.items[column]);
        else
            text_list_add(&schema->names, table->columns.items[column]);
    }
    for (size_t i = 0; i < settings->missing.count; i++)
        text_list_add(&schema->missing, settings->missing.items[i]);
    for (size_t i = 0; i < settings->also_missing.count; i++)
        text_list_add(&schema->missing, settings->also_missing.items[i]);
    schema->truth = SCHEMA_NONE;
    uint32_t truth = SCHEMA_NONE;
    if (settings->truth && require_column(table, settings->truth, "--truth", &truth, error))
        return -1;
    if (settings->truth && schema_require(schema, table->columns.items[truth], &schema->truth, error))
        return error_wrap(error, "%s: --truth", table->name);
    return choose_evidence(table, settings, schema, error);
}

int columns_make_schema(const struct table *table, const struct spout_settings *settings,
                        struct schema *schema, struct error *error)
{
    if (columns_assign_roles(table, settings, schema, error))
        return -1;
    if (!schema->evidence.count)
        return error_set(error, STATUS_USAGE,
                         "%s has no column to compare once the id, the truth and %s are set aside",
                         table->name, settings->only.count ? "those not in --only" : "--ignore");
    return 0;
}

const char *columns_role(const struct schema *schema, const char *name)
{
    uint32_t field = columns_find(&schema->names, name);
    if (field == SCHEMA_NONE)
        return "the id";
    for (size_t i = 0; i < schema->evidence.count; i++)
        if (schema->evidence.items[i] == field)
            return "evidence";
    return field == schema->truth ? "the truth" : "ignored";
}

static bool has_all(const struct text_list *list, const struct text_list *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (!text_list_has(list, wanted->items[i]))
            return false;
    return true;
}

int columns_check_roles(const struct schema *wanted, const struct schema *stored, struct error *error)
{
    for (size_t field = 0; field < stored->names.count + (stored->id_name != NULL); field++) {
        const char *name = field < stored->names.count ? stored->names.items[field] : stored->id_name;
        if (strcmp(columns_role(wanted, name), columns_role(stored, name)))
            return error_set(error, STATUS_USAGE, "column \"%s\" is %s in the stored state, but %s here",
                             name, columns_role(stored, name), columns_role(wanted, name));
    }
    if (!has_all(&wanted->missing, &stored->missing) || !has_all(&stored->missing, &wanted->missing))
        return error_set(
            error, STATUS_USAGE,
            "the spout's \"missing\" differs from the stored state's; give the same --also-missing");
    return 0;
}
