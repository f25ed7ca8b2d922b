/* The key by which a record claims a person, or a person's dose: "11144477735", or "11144477735|booster 1".
 * Keys are stored, and the bolt, the result files and the commands must all derive the same one. */
#pragma once

#include "common/containers/dictionary.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"
#include "cpf/dose.h"
#include "cpf/number.h"

enum cpf_status {
    CPF_STATUS_NEW,
    CPF_STATUS_DUPLICATE,
    CPF_STATUS_INVALID,
    CPF_STATUS_MISSING,
    CPF_STATUS_COUNT,
};

const char *cpf_status_name(enum cpf_status status);

/* Which fields make the key. */
struct cpf_columns {
    uint32_t person;
    uint32_t dose; /* or SCHEMA_NONE */
    bool opaque;   /* the person goes by some other id, taken as typed */
};

/* Fill in the first two members and zero the rest. */
struct cpf_key_reader {
    const struct schema *schema;
    struct cpf_columns columns;

    /* About the record last read. */
    struct buffer key;
    struct buffer person; /* the eleven digits, or else the text as typed */
    struct dose dose;
    const char *reason; /* why it has no key, or "" */

    struct dictionary spellings; /* a few spellings cover all the doses, so each is read once */
    ARRAY(struct dose) doses;
};

/* Derives the record's key. It does not look for repeats: CPF_STATUS_NEW only means that the record has a
 * key. */
enum cpf_status cpf_key_read(struct cpf_key_reader *reader, const struct record *record);
/* The reverse: fills in the reader's `key`, `person` and `dose` from a key. `key` must not point into the
 * reader. */
void cpf_key_read_back(struct cpf_key_reader *reader, const char *key);
void cpf_key_reader_free(struct cpf_key_reader *reader);

/* Replaces `key`. `dose` is empty where doses do not count. */
void cpf_key_make(struct buffer *key, const char *person, const char *dose);
