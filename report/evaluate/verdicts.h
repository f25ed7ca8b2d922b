/* A file of pairs or of clusters, from any tool, with its ids turned into record numbers. */
#pragma once

#include "common/containers/dictionary.h"
#include "report/evaluate/verdict_columns.h"

/* Zeroed, it is empty. */
struct verdicts {
    bool has_clusters;
    u64_array pairs; /* as pair_key gives them: ascending, each once, and none of a record with itself */
    /* Of true pairs with labels: the pairs that are labelled as two entities, in the same form; and whether
     * the file says nothing of the pairs that it lacks. */
    u64_array strangers;
    bool is_partial;
    /* For each id, a record of its cluster; or the id's own record, if the file gave it no cluster. */
    u32_array clusters;
    /* If none of a column's ids was known before this file, which suggests that they are spelt differently:
     * the record of its first id. Otherwise DICTIONARY_ABSENT. */
    uint32_t unknown_id;
    struct dictionary sources; /* those that its source_dataset columns name */
};

/* `ids` numbers the records. An id that it lacks is added if `adds_ids`, and is otherwise an error. Free the
 * verdicts even after a failure. */
int verdicts_read(struct verdicts *verdicts, const char *path, const struct verdict_form *form,
                  struct dictionary *ids, bool adds_ids, struct error *error);
void verdicts_free(struct verdicts *verdicts);
