/* JSON Lines: each line is an object, and each key a column. A nested object's keys are joined with dots,
 * as in "address.city"; an array's values share one cell, with ", " between them; null is an empty cell.
 *
 * No library does here. Jansson turns numbers into machine numbers, so an id of twenty digits would be
 * refused and 1.50 would become 1.5. yajl keeps their text, but refuses what real exports hold: Python's NaN,
 * numbers with leading zeros, and raw tabs within strings. */
#pragma once

#include "common/containers/dictionary.h"
#include "formats/row.h"

#define JSON_MOST_DEPTH 32
#define JSON_MOST_KEY_BYTES 1024

enum unknown_keys {
    UNKNOWN_KEYS_REJECT, /* unless their values are empty */
    UNKNOWN_KEYS_SKIP,
    UNKNOWN_KEYS_LEARN, /* until there is one more than a record can have */
};

/* Reads the line at the start of `text` as csv_parse_row does, with a cell for each of `columns`. */
bool json_parse_row(const char *text, size_t size, bool is_all, struct dictionary *columns,
                    enum unknown_keys unknown_keys, struct row *row);
/* The same for a whole line, learning all its keys. `numbers` gets the columns that hold a bare number. */
void json_parse_typed_row(const char *text, size_t size, struct dictionary *columns, struct row *row,
                          u32_array *numbers);

/* JSON may be laid out over many lines, and the parser reads one. Replaces `copy`, and returns its text. */
const char *json_on_one_line(const char *text, size_t size, struct buffer *copy);
