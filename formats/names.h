/* Column names, which match whatever their case, accents and punctuation. */
#pragma once

#include "formats/row.h"

/* A name's letters and digits, folded: "Rec ID" and "rec_id" are both "recid". The result lives in `bare`. */
const char *names_bare(const char *name, struct buffer *bare);

/* A header's fingerprint. It serves to recognise the header when it comes again among the rows, as it does in
 * files that were joined with cat. Zeroed, it has no names and matches no row. */
struct names {
    size_t count;
    uint64_t in_order, in_any_order; /* digests of the names */
    /* A bit for each name, chosen by its hash. A cell whose bit is clear is none of the names, which ends the
     * comparison early. */
    uint64_t name_bits;
    bool initials[256]; /* the bytes that a name can start with, which rule out most rows */
};

enum names_match {
    NAMES_DIFFER,
    NAMES_REPEATED,
    NAMES_REORDERED,
};

void names_add(struct names *names, const char *name);
/* Cells past the last name are not looked at. */
enum names_match names_match(const struct names *names, const struct row *row);
