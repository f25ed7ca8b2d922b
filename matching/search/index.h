/* The role-key index: finds the few records that share the most telling keys with a given one.
 *
 * A key counts for its rarity. The rarest keys are read first, and the search stops at a fixed number of
 * block members, so its cost does not grow with the state. The index holds exactly the live records, so a
 * restart builds the same one. A zeroed index is empty. Any number of threads may search it while none
 * changes it. */
#pragma once

#include "common/containers/block_table.h"
#include "matching/records/counts.h"
#include "matching/records/record_store.h"

struct index {
    struct block_table blocks;
    ARRAY(uint8_t) key_counts; /* by record */
    block_visit_array waiting; /* for index_flush */
};

struct keys {
    const uint32_t *items;
    size_t count;
};

void index_free(struct index *index);

/* A block may take two cache misses to reach. For a record that will soon be searched for, these start the
 * first and the second. */
void index_prefetch(const struct index *index, struct keys keys);
void index_prefetch_lists(const struct index *index, struct keys keys);

/* Records are added in order. The last few are in the index only after a flush. */
void index_add(struct index *index, uint32_t record, struct keys keys);
void index_flush(struct index *index);
void index_remove(struct index *index, uint32_t record, struct keys keys);

struct search {
    uint32_t record; /* whose candidates are wanted; it need not be in the index, nor in the store */
    packed_record cells;
    struct keys keys;
    uint32_t end;       /* the index is searched as it was before this record was added */
    bool across_inputs; /* only records of other inputs are wanted, so `record` must be in the store */
};

/* One thread's scratch. Zeroed, it is ready. */
struct searcher {
    ARRAY(struct found_block {
        struct block block;
        uint32_t others;
        uint32_t room[BLOCK_ROOM];
    }) blocks;
    u64_array by_size, ranked;
    ARRAY(struct finding {
        struct tag_slot *slot;
        uint32_t record;
        uint32_t keys;
        float bits;
        bool has_telling_key;
    }) findings;
    struct tag_table places; /* a record, to its place among the findings plus one */
};

void searcher_free(struct searcher *searcher);

/* Appends the candidates. */
void index_search(const struct index *index, const struct record_store *store, const struct counts *counts,
                  const struct search *search, struct searcher *searcher, u32_array *found);
