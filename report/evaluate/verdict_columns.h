/* What the first row of a file of pairs or clusters says of its columns. */
#pragma once

#include "common/tuples/schema.h"
#include "formats/reading.h"

/* What the user has said about the file. If neither list is given, its first row decides. */
struct verdict_form {
    struct text_list pair_columns;    /* the two ids' */
    struct text_list cluster_columns; /* the id's and the cluster's */
    const struct reading *true_pairs; /* the flags for the file of true pairs; NULL for a result */
};

struct verdict_columns {
    bool has_clusters;
    uint32_t cells[2];   /* the two ids', or the id's and the cluster's */
    uint32_t sources[2]; /* of the table that each id is from, or SCHEMA_NONE */
    bool are_guessed;    /* by their places alone */
};

/* Those that `form` names, or else those whose names are known, or else the first two. `names` has an empty
 * name where a column has none; any column also goes by its name in `places`. */
int verdict_columns_choose(struct verdict_columns *columns, const struct text_list *names,
                           const struct text_list *places, const struct verdict_form *form,
                           struct error *error);

/* Whether a column of this name holds a record's own id, as in a file of clusters. */
bool verdict_columns_is_id(const char *name);
