/* Takes the stored rows in order, and gives them back cluster by cluster. A cluster comes with its last row,
 * so only the clusters that are incomplete take memory. */
#pragma once

#include "common/containers/tag_table.h"
#include "common/tuples/ages.h"
#include "redis/rows.h"

struct member_row {
    struct stored_row stored;
    bool is_plain;      /* it has all the columns, and can be copied into a CSV file as it is */
    uint32_t id_length; /* if it is plain */
};

struct member_row member_row_of(const struct stored_row *stored, const struct schema *schema);

struct members {
    const u32_array *oldest; /* of each record's cluster */
    const struct ages *ages;
    uint8_t *places; /* by record: where it stands among its cluster's rows */
    /* Each incomplete cluster has a list of copies of its rows. The table gives its place in `lists`, plus
     * one. */
    struct tag_table table;
    ARRAY(struct waiting_row *) lists;
    struct waiting_row *given; /* the list of the cluster that was given back last */
    ARRAY(struct member_row) rows;
};

void members_open(struct members *members, const u32_array *oldest, const struct ages *ages);
/* It may be zeroed. */
void members_close(struct members *members);

/* If the row is its cluster's last, returns the cluster's rows, oldest first and without the deleted ones.
 * They live until the next call, or as long as `row` if that is shorter. Otherwise `*count` is 0. */
const struct member_row *members_add(struct members *members, const struct member_row *row, size_t *count);
