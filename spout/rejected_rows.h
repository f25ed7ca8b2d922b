/* The spout's index of KEY_REJECTS. A rejected row holds a person's data as a record does, so its text is
 * erased when its id is deleted or forgotten, and when it expires. Its line and its file stay. */
#pragma once

#include "common/containers/dictionary.h"
#include "redis/rows.h"

#define NO_REJECT UINT32_MAX

struct rejected_row {
    uint64_t line;
    uint64_t text_hash;    /* by hash_bytes */
    uint32_t reason, file; /* numbers in `words` */
    uint32_t earlier;      /* the row before it that has its id, or NO_REJECT */
    bool has_text;
};

/* Zeroed, it is empty. */
struct rejected_rows {
    ARRAY(struct rejected_row) rows; /* in the order of KEY_REJECTS */
    uint32_t texts_end;              /* no row from here on has its text */
    struct dictionary words, ids;
    u32_array latest; /* for each of `ids`, its last row, or NO_REJECT */
};

int rejected_rows_load(struct rejected_rows *rejects, struct store *store, struct error *error);
void rejected_rows_free(struct rejected_rows *rejects);

/* Indexes a new row, and adds the write that stores it. */
void rejected_rows_add(struct rejected_rows *rejects, const struct reject *reject, struct buffer *writes);

/* Takes out of the index one of the rows with this id that still have their text. NO_REJECT if there is none.
 */
uint32_t rejected_rows_take(struct rejected_rows *rejects, const char *id);

/* Erases a row's text and id. A `reason` takes the place of its own. False if they were gone already. */
bool rejected_rows_erase(struct rejected_rows *rejects, uint32_t number, const char *reason,
                         struct buffer *writes);
