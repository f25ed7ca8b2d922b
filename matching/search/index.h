/* Finds the few records that share the most telling keys with a given one.
 *
 * A key counts for its rarity. The rarest keys are read first, and the search stops at a fixed number of
 * block members, so its cost does not grow with the state. The index holds exactly the live records, so a
 * restart builds the same one. */
#pragma once

#include "common/containers/block_table.h"
#include "matching/records.h"
#include "matching/rows.h"
#include "matching/words.h"

struct index {
    const struct records *records;
    const struct rows *rows;
    const struct words *words;
    struct block_table blocks;
    ARRAY(uint8_t) key_counts; /* by record; 0 if it has not been added */
    /* For one search. */
    u32_array keys;
    uint32_t keyed; /* the record whose keys those are, plus one */
    u64_array by_size, ranked;
    ARRAY(struct finding {
        uint32_t record;
        uint32_t keys;
        float bits;
        bool has_telling_key;
    }) findings;
    struct tag_table places; /* a record, to its place among the findings plus one */
};

/* The three must outlive it. */
void index_open(struct index *index, const struct records *records, const struct rows *rows,
                const struct words *words);
void index_close(struct index *index);

/* Finds the keys of the record that is about to be added, and starts fetching their blocks. It is optional.
 */
void index_prepare(struct index *index, uint32_t record);
/* Records are added in order, and removed while they still have their cells. */
void index_add(struct index *index, uint32_t record);
void index_remove(struct index *index, uint32_t record);

/* Appends the record's candidates. It need not be in the index. With `across_inputs`, they are of other
 * inputs. */
void index_search(struct index *index, uint32_t record, bool across_inputs, u32_array *found);
