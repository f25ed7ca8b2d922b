/* Redis writes, collected in a buffer (PART_WRITES) for the committer to apply in one transaction.
 * Arguments are counted bytes, so users' text can never become a command. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/containers/buffer.h"
#include "redis/keys.h"

enum write_verb {
    WRITE_RPUSH,   /* values */
    WRITE_LSET,    /* one index and its value */
    WRITE_HSET,    /* fields and values in turn */
    WRITE_HINCRBY, /* one field and its increment */
    WRITE_HDEL,    /* fields */
    WRITE_XADD,    /* options, an id, then fields and values in turn */
    WRITE_DEL,     /* nothing, or more keys */
    WRITE_RENAME,  /* the new name */
};

/* A command under way. It takes arguments until the next command begins in the same buffer, or the
 * buffer is shipped. One that needs arguments and got none is dropped. */
struct write {
    struct buffer *writes;
    size_t header_offset;
};

struct write write_begin(struct buffer *writes, enum write_verb verb, enum key key);
void write_add(struct write write, const char *bytes, size_t size);
void write_add_text(struct write write, const char *text);
void write_add_number(struct write write, uint64_t number);

/* One whole command: sets a field of a hash. */
void write_field(struct buffer *writes, enum key key, const char *field, const char *value);
void write_number_field(struct buffer *writes, enum key key, const char *field, uint64_t value);

/* One stored command, as writes_next reads it back. */
struct written {
    enum write_verb verb;
    enum key key;
    uint32_t argument_count;
    size_t size;           /* of the arguments */
    const char *arguments; /* in Redis's protocol: "$3\r\nana\r\n" each */
};

/* For writes that came on a wire: whether writes_next can read them, and each is one command on one of the
 * state's keys. */
bool writes_are_sound(const struct buffer *writes);

/* Reads the command at `*offset`, which starts at 0, and moves on. False at the end. */
bool writes_next(const struct buffer *writes, size_t *offset, struct written *command);
const char *write_verb_name(enum write_verb verb);
