/* Makes one record of a cluster's, such that someone could have written it.
 *
 * The fields fall into units: the parts of a name are one, those of an address another, and every other field
 * is a unit alone. A unit's rule picks one record, which gives all of its fields. So a street never ends up
 * with another record's town. Missing values and fillers have no vote. */
#pragma once

#include "common/tuples/record.h"
#include "matching/merge/rules.h"
#include "matching/model/model.h"

struct member {
    uint32_t number; /* of the record; a later one has a higher number */
    const char *id;
    const char *const *fields;
    const char *input;
    uint32_t input_number;
    bool is_reference; /* its values win, whatever the rule */
};

struct merged {
    const char *values[RECORD_MOST_FIELDS];
    const char *sources[RECORD_MOST_FIELDS]; /* the ids of the records that gave each value */
};

struct merger;

/* `model` gives the roles and the fillers; it may be one that has only been opened. Both it and the settings
 * must outlive the merger. NULL after a usage error. */
struct merger *merger_open(const struct merge_settings *settings, const struct model *model,
                           struct error *error);
void merger_close(struct merger *merger);

/* Whether it must be shown every record before the first merge, in a state that has so many inputs. The
 * records tell how 03/04/2024 is meant in the column of `newest`, and which columns are lined up: see
 * line_up.h. */
bool merger_must_study(const struct merger *merger, uint64_t inputs);
void merger_study(struct merger *merger, const char *const *fields, uint32_t input_number);
/* See line_up_digest. If it is 0, a record without duplicates is its own merged record. */
uint64_t merger_line_up_digest(struct merger *merger);

/* The members come oldest first. The result lives as long as they do, and until the next merge. */
const struct merged *merger_merge(struct merger *merger, const struct member *members, size_t count);
