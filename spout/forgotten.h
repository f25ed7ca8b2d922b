/* Keeps forgotten rows out when their input is read again, without keeping the rows.
 *
 * KEY_FORGOTTEN has a field for each: its SipHash under the state's own random key, in hexadecimal. So it
 * cannot be looked up in a table of hashes, or matched with another state's. The field's value is the *form*,
 * which says what was hashed:
 *
 *     id           the id alone: every row that has it stays out
 *     update       the id alone: a row stays out if it would have updated the record
 *     id 0 1 3     the id, and the record's fields 0, 1 and 3, which were its evidence at the time
 *     near 0 3     the id, and all those fields but one. It counts only while the id has the form `update`
 *     any 0 1 3    those fields alone, where the id is made from the input's name and so does not last
 *     text         the text of a rejected row
 *     deleted D M  the id alone, whose record its source has deleted: a row stays out if by --newest it is
 * older. D and M are that time, read with the day first and with the month first
 *
 * So a row stays out even if its file gains a column, or changes in one that is no evidence. A state keeps no
 * trace of a version that it has replaced or deleted, so where there may have been one, only the id can tell.
 */
#pragma once

#include <openssl/types.h>

#include "common/containers/dictionary.h"
#include "common/tuples/record.h"
#include "redis/state.h"
#include "spout/recency.h"

struct record_form {
    bool has_id, is_near;
    u32_array fields;
};

/* Which of the rows that give a hash stay out. */
enum ban {
    BAN_NONE,
    BAN_OLDER,
    BAN_UPDATES,
    BAN_ALL,
};

struct hash_ban {
    enum ban ban;              /* BAN_NONE once its row has been taken back */
    struct written_at deleted; /* for BAN_OLDER */
};

/* Zeroed, it keeps nothing out. */
struct forgotten {
    unsigned char key[16];
    EVP_MAC_CTX *hasher;         /* NULL until there is a key */
    struct dictionary hashes;    /* as they are stored */
    ARRAY(struct hash_ban) bans; /* for each hash */
    struct dictionary form_names;
    ARRAY(struct record_form) forms; /* for each name that has fields */
    bool has_ids, has_texts;
    bool is_key_new;  /* it is stored with the first hash */
    uint64_t records; /* how many `forget` has deleted, ever */
};

/* Free it even after a failure. */
int forgotten_load(struct forgotten *forgotten, const struct schema *schema, struct store *store,
                   struct error *error);
void forgotten_free(struct forgotten *forgotten);

/* Call it before adding rows. It makes the key, if there is none yet. */
int forgotten_prepare(struct forgotten *forgotten, struct error *error);
void forgotten_add_record(struct forgotten *forgotten, const struct schema *schema,
                          const struct record *record, bool has_lasting_id, struct buffer *writes);
void forgotten_add_id(struct forgotten *forgotten, const char *id, enum ban ban, struct buffer *writes);
/* It leaves any stronger ban on the id as it is. */
void forgotten_add_deletion(struct forgotten *forgotten, const char *id, struct written_at time,
                            struct buffer *writes);
void forgotten_count_records(struct forgotten *forgotten, size_t more, struct buffer *writes);
/* `text_hash` is the hash_bytes of a rejected row's text. */
void forgotten_add_text(struct forgotten *forgotten, uint64_t text_hash, struct buffer *writes);

/* Whether the row is to stay out. Given `take_back`, it is not, and that buffer gets the writes after which
 * it no longer counts as forgotten. */
bool forgotten_has_record(struct forgotten *forgotten, const struct record *record, bool has_lasting_id,
                          struct buffer *take_back);
bool forgotten_has_text(struct forgotten *forgotten, uint64_t text_hash, struct buffer *take_back);

enum ban forgotten_ban_on_id(const struct forgotten *forgotten, const char *id);
/* False, with `time` untouched, if the id has no BAN_OLDER. */
bool forgotten_find_deletion(const struct forgotten *forgotten, const char *id, struct written_at *time);
/* For an id that a record has again. */
void forgotten_release_id(struct forgotten *forgotten, const char *id, struct buffer *writes);
