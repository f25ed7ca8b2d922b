#include "report/deletion_columns.h"

#include "formats/names.h"

static void mark(struct deletion_columns *columns, const struct schema *schema, const json_t *settings)
{
    const char *name = json_object_iter_key(json_object_iter(json_object_get(settings, "delete_when")));
    if (!name)
        return;
    uint32_t found = schema_find(schema, name);
    struct buffer wanted = {0}, other = {0};
    for (uint32_t field = 0; found == SCHEMA_NONE && field < schema->names.count; field++)
        if (!strcmp(names_bare(name, &wanted), names_bare(schema->names.items[field], &other)))
            found = field;
    buffer_free(&wanted);
    buffer_free(&other);
    if (found != SCHEMA_NONE && !columns->has[found]) {
        columns->has[found] = true;
        columns->count++;
    }
}

void deletion_columns_find(struct deletion_columns *columns, const struct state *state)
{
    *columns = (struct deletion_columns){0};
    json_t *spout = json_array_get(json_object_get(state->topology, "spouts"), 0),
           *sources = json_object_get(spout, "sources");
    mark(columns, &state->schema, spout);
    for (void *at = json_object_iter(sources); at; at = json_object_iter_next(sources, at))
        mark(columns, &state->schema, json_object_iter_value(at));
}
