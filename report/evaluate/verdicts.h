/* A file of pairs or of clusters, from any tool, with its ids turned into record numbers. */
#pragma once

#include "common/base/error.h"
#include "common/containers/dictionary.h"
#include "common/text/text.h"
#include "formats/reading.h"

/* How to read it. With neither list, its first row decides. */
struct verdict_form {
    struct text_list pair_columns;    /* the two ids' */
    struct text_list cluster_columns; /* the id's and the cluster's */
    const struct reading *true_pairs; /* the flags for the file of true pairs; NULL for a result */
};

/* Zeroed, it is empty. */
struct verdicts {
    bool has_clusters;
    u64_array pairs; /* as pair_key gives them: ascending, each once, and none of a record with itself */
    u32_array
        clusters; /* for each id known at the end, a record of its cluster: itself, if the file gave none */
    uint32_t
        stranger; /* the first id of a column that has none that was known before; or DICTIONARY_ABSENT */
};

/* `ids` numbers the records. An id that it lacks is added if `adds_ids`, and is otherwise an error. Free the
 * verdicts even after a failure. */
int verdicts_read(struct verdicts *verdicts, const char *path, const struct verdict_form *form,
                  struct dictionary *ids, bool adds_ids, struct error *error);
void verdicts_free(struct verdicts *verdicts);
