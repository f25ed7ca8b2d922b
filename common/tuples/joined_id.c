#include "common/tuples/joined_id.h"

void joined_id_append(struct buffer *id, const char *value, bool is_first)
{
    if (!is_first)
        buffer_append_byte(id, ':');
    for (; *value; value++) {
        if (*value == ':' || *value == '\\')
            buffer_append_byte(id, '\\');
        buffer_append_byte(id, *value);
    }
}

u32_array joined_id_fields(const struct schema *schema)
{
    u32_array fields = {0};
    if (!schema->id_name || !strchr(schema->id_name, '+'))
        return fields;
    char *name = memory_format("%s", schema->id_name);
    bool has_all = true;
    for (char *rest = name; rest;) {
        uint32_t field = schema_find(schema, strsep(&rest, "+"));
        has_all &= field != SCHEMA_NONE;
        array_push(&fields, field);
    }
    free(name);
    if (!has_all)
        array_free(&fields);
    return fields;
}
