/* How a topic's messages are read, and what has been learnt from those so far. See message.h. */
#pragma once

#include "formats/csv_parser.h"
#include "formats/messages/key.h"

struct message {
    struct message_part key, value;
    /* Debezium's headers on the two halves of a change of key: the deletion, and the insertion. */
    struct message_part new_key, old_key;
    bool is_in_order; /* its topic has one partition, so the messages come as they were sent */
};

/* For a digest of `struct message_history`, which is otherwise 0 until a message has shown it. */
#define HISTORY_OF_RELEASE_0_1 1 /* that release has read the topic, and took each id from one column */
#define HISTORY_SEVERAL_TABLES 1

/* What earlier messages have shown. It must be stored with the position, and restored with it. */
struct message_history {
    uint64_t key_columns; /* a digest of the names in the keys of change events */
    uint64_t table;       /* a digest of the name of their table */
    bool has_other_keys;  /* a message's key was not its id, so a tombstone's key may not be one */
};

struct message_format {
    bool is_csv;
    struct csv_dialect csv;
    struct message_columns columns;
    bool accepts_gaps; /* a change that cannot be applied whole does not stop the reading */
    struct message_history history;

    /* The columns of --columns that no message has had yet, while the first messages are being watched. */
    u32_array unseen;
    uint64_t watched;

    struct message_key key, new_key;
    struct connect_json value;
    const char *prefix; /* of the row's paths in `value` */
    struct row successor;
    struct buffer scratch;
};
