#include "common/tuples/schema.h"

#include <string.h>
#include <strings.h>

void schema_free(struct schema *schema)
{
    text_list_free(&schema->names);
    text_list_free(&schema->missing);
    array_free(&schema->evidence);
    free(schema->id_name);
    schema->id_name = NULL;
}

uint32_t schema_find(const struct schema *schema, const char *name)
{
    uint32_t in_another_case = SCHEMA_NONE;
    for (uint32_t field = 0; field < schema->names.count; field++) {
        if (!strcmp(schema->names.items[field], name))
            return field;
        if (in_another_case == SCHEMA_NONE && !strcasecmp(schema->names.items[field], name))
            in_another_case = field;
    }
    return in_another_case;
}

int schema_require(const struct schema *schema, const char *name, uint32_t *field, struct error *error)
{
    *field = schema_find(schema, name);
    if (*field != SCHEMA_NONE)
        return 0;
    if (schema->id_name && !strcasecmp(schema->id_name, name))
        return error_set(error, STATUS_USAGE, "column \"%s\" holds the ids; name another id column with --id",
                         name);
    return error_set(error, STATUS_USAGE, "there is no column \"%s\"; %s", name,
                     text_suggest(name, (const char *const *)schema->names.items, schema->names.count).text);
}

bool schema_is_missing(const struct schema *schema, const char *cell)
{
    for (size_t i = 0; i < schema->missing.count; i++)
        if (*cell == *schema->missing.items[i] && !strcmp(cell, schema->missing.items[i]))
            return true;
    return !*cell;
}
