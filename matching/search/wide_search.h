/* The search for a look-up that wants near misses too. index_search gives a record its few likeliest
 * duplicates; this one also gives its namesakes, and those whose name is one typing error away.
 *
 * It needs no keys beyond those that every record has. To forgive a typing error it tries each respelling of
 * the asked name. The counts tell which of those any record has, and only their keys are searched for. */
#pragma once

#include "matching/search/asked_name.h"
#include "matching/search/index.h"

struct wide_search {
    const struct index *index;
    const struct record_store *store;
    const struct counts *counts;
    const struct asked_name *name;
    struct keys keys; /* of the whole record */
    uint32_t wanted;  /* how many candidates will be shown; the effort grows with it */
};

/* These append held records, in no order and some of them twice. */
void wide_search_index(const struct wide_search *search, u32_array *found);

/* Goes through the records from `first` on, the newest first, for those with a like name. It is for what the
 * index cannot find: a name that gives no key, or a spelling that is not counted yet. */
void wide_search_scan(const struct wide_search *search, uint32_t first, u32_array *found);
