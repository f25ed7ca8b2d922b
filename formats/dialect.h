/* How an input is written, as far as its first rows and the reading options tell. */
#pragma once

#include <jansson.h>

#include "formats/csv_parser.h"
#include "formats/names.h"
#include "formats/reading.h"

struct dialect {
    bool is_gzip;
    const char *encoding; /* that the decoder converts from, or NULL */
    bool takes_western;   /* a row that is not UTF-8 may be Windows-1252 */
    bool is_western;      /* some of the first rows are in Windows-1252 */
    bool is_json;
    bool has_chosen_keys; /* other JSON keys are passed over */

    struct csv_dialect csv;
    bool is_lenient; /* as in struct reading */
    bool quoting_is_given;
    struct names names;      /* as the header or --columns has them */
    u32_array blank_columns; /* ascending: they have no name and, so far, no content, and are left out */
    size_t renamed_columns;  /* whose names were missing or repeated */
    uint64_t header_line;    /* or 0 for none */
    bool has_titles;         /* text above the table */
    bool header_is_doubtful; /* the header row could as well be a record */
    bool header_may_be_title;
    uint64_t header_bytes, header_lines; /* all that comes before the first data row */
};

void dialect_free(struct dialect *dialect);

static inline bool dialect_needs_decoding(const struct dialect *dialect)
{
    return dialect->is_gzip || dialect->encoding;
}

/* Says how the input is read, unless it is plain comma-separated UTF-8. */
void dialect_announce(const struct dialect *dialect, const char *name);
/* For report.json. */
json_t *dialect_to_json(const struct dialect *dialect, const char *name);
