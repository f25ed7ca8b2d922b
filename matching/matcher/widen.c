#include "matching/matcher/widen.h"

#include <jansson.h>

#include "matching/compare/level.h"

/* In format 1 a column has no role, but a kind and weights. */
static json_t *unweighed_column(const char *name, bool has_roles)
{
    if (has_roles)
        return json_pack("{ss ss ss si}", "name", name, "role", "none", "joins", name, "scale", 1);
    json_t *weights = json_object();
    for (int level = 0; level < LEVEL_COUNT; level++)
        json_object_set_new(weights, level_names[level], json_integer(0));
    return json_pack("{ss ss si si so}", "name", name, "kind", "text", "scale", 1, "usual_rarity", 0,
                     "weights", weights);
}

void widen_model_text(struct buffer *text, const struct schema *schema)
{
    json_t *root = json_loads(buffer_text(text), 0, NULL), *roles = json_object_get(root, "roles");
    json_t *columns = roles ? roles : json_object_get(root, "columns");
    size_t known = json_array_size(columns);
    /* New columns always come last. */
    for (size_t column = known; known && column < schema->evidence.count; column++)
        json_array_append_new(columns,
                              unweighed_column(schema->names.items[schema->evidence.items[column]], roles));
    if (json_array_size(columns) > known) {
        char *wider = json_dumps(root, JSON_COMPACT);
        text->size = 0;
        buffer_append_text(text, wider);
        free(wider);
    }
    json_decref(root);
}
