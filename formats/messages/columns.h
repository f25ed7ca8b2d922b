/* The columns to read from a topic's messages. */
#pragma once

#include "common/containers/dictionary.h"
#include "formats/messages/connect_type.h"

struct message_columns {
    struct dictionary names;
    ARRAY(struct connect_field) fields; /* by column: the type that the user has named, or CONNECT_UNKNOWN */
    u32_array id;                       /* the id column, or the parts of a joined id; or none */
    bool are_of_change_events;
};

static inline const char *message_column_name(const struct message_columns *columns, uint32_t column)
{
    return text_pool_get(&columns->names.entries, column);
}

static inline bool message_column_is_id(const struct message_columns *columns, uint32_t column)
{
    for (size_t i = 0; i < columns->id.count; i++)
        if (columns->id.items[i] == column)
            return true;
    return false;
}

/* For any name, even one that is no column. */
static inline struct connect_field message_column_type(const struct message_columns *columns,
                                                       const char *name)
{
    uint32_t column = dictionary_find(&columns->names, name, strlen(name));
    return column == DICTIONARY_ABSENT ? (struct connect_field){.type = CONNECT_UNKNOWN}
                                       : columns->fields.items[column];
}
