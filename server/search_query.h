/* What GET /api/search looks for, and the test of a record's words against it. */
#pragma once

#include "common/text/text.h"

struct search_query {
    struct text_list words;
    /* The digits of the words that are numbers, without leading zeros, if they are enough for a phone; or
     * else empty. */
    struct buffer phone;
};

void search_query_open(struct search_query *query, const char *text);
void search_query_close(struct search_query *query);

/* Appends the words under which a value is found, each with a space after it: its terms, and each run of
 * numbers that may be a phone as one word. */
void search_words_append(struct buffer *words, const char *value);

/* Whether a record's words have each of the query's, whole or as a part. A phone may be written in another
 * way. With `forgives`, a word of letters may also be one typing error away from one of the record's. */
bool search_query_fits(const struct search_query *query, const char *words, bool forgives);
