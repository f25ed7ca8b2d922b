/* What the first row of a file of pairs or clusters says of its columns. */
#pragma once

#include "common/containers/dictionary.h"
#include "common/tuples/schema.h"
#include "formats/reading.h"

/* What the user has said about the file. If neither list is given, its first row decides. */
struct verdict_form {
    struct text_list pair_columns;    /* the names of the two id columns */
    struct text_list cluster_columns; /* the names of the id column and the cluster column */
    const struct reading *true_pairs; /* the flags for the file of true pairs; NULL for a result */
    /* For a result: the source datasets that the true pairs name, or NULL. */
    const struct dictionary *true_sources;
};

struct verdict_columns {
    bool has_clusters;
    uint32_t cells[2];   /* the columns of the two ids, or of the id and the cluster */
    uint32_t sources[2]; /* the columns that name each id's table, or SCHEMA_NONE */
    uint32_t label;      /* of true pairs: the column that says whether a row is one, or SCHEMA_NONE */
    bool is_partial;     /* that column is of a tool whose files label only some pairs */
    bool are_guessed;    /* by their places alone */
};

/* Chooses the columns: those that `form` names; or else those with well-known names; or else the first two.
 * `names` is the header, with an empty name for a column that has none. `places` gives each column a second
 * name, made from its position, which `form` may use too. */
int verdict_columns_choose(struct verdict_columns *columns, const struct text_list *names,
                           const struct text_list *places, const struct verdict_form *form,
                           struct error *error);

/* Whether a column of this name holds a record's own id, as in a file of clusters. */
bool verdict_columns_is_id(const char *name);
