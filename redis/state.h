/* What a state says of itself: the NAME:meta hash and the NAME:origins list. */
#pragma once

#include <jansson.h>

#include "common/tuples/schema.h"
#include "redis/store.h"

/* The records from `first_record` up to the next origin's. */
struct origin {
    uint32_t first_record;
    uint32_t run;   /* which run added them, from 1; a run that resumes keeps its number */
    uint32_t input; /* which of the state's inputs held them, from 0 */
    char *input_name;
    bool is_reference; /* the input was given as a reference list */
};

struct state {
    uint64_t format;  /* 0 if nothing is stored yet */
    uint64_t batch;   /* the last one committed */
    uint64_t records; /* numbers in use, by deleted records too */
    uint64_t dead;    /* records deleted or replaced since the last compaction */
    uint64_t dropped; /* numbers that compactions have taken out; with `records`, all that ever came */
    uint64_t inputs;  /* input numbers given out */
    uint64_t unbuilt; /* how many of the last records a rebuild has yet to process */
    uint64_t run;
    uint64_t finished_run; /* the last run that came to its end */
    uint64_t deletions;    /* rows that asked for a deletion */
    uint64_t repeated;     /* rows skipped because the same id and content were stored already */
    uint64_t kept_out;     /* rows skipped because they had been forgotten */
    uint64_t late;         /* rows skipped because a newer one was stored */
    /* When the baseline was taken, how many numbers had been given out, and a digest of the rules for
     * merging. */
    uint64_t baseline_records, baseline_rules;
    uint64_t snapshot_token, snapshot_records;
    /* Of the stable ids: the last that was issued, the same when the baseline was taken, and an enum
     * pending_ids (see cluster_ids.h). */
    uint64_t last_id, baseline_last_id, pending_ids;
    bool has_stable_ids;
    struct schema schema;
    json_t *topology; /* as the last run had it, in the shape of the YAML */
    ARRAY(struct origin) origins;
};

/* The field `columns` of KEY_META. `schema` starts zeroed; false if the JSON is no schema. */
json_t *schema_to_json(const struct schema *schema);
bool schema_from_json(const json_t *json, struct schema *schema);

/* Refuses a newer format. Call state_free even after a failure. */
int state_load(struct store *store, struct state *state, struct error *error);
void state_free(struct state *state);

/* The writes that open run `state->run` with the state's schema and topology. */
void state_write_beginning(const struct state *state, struct buffer *writes);
/* Those that drop everything derived from the records, and leave them all to be processed again. */
void state_write_unbuilding(const struct state *state, struct buffer *writes);

/* The one that makes any snapshots void. */
void state_write_no_snapshots(struct buffer *writes);

void state_write_origin(const struct origin *origin, struct buffer *writes);

/* The last stretch of records from the input of this name, or NULL. */
const struct origin *state_find_origin(const struct state *state, const char *input_name);

/* `record` must be below `state->records`. */
const struct origin *state_origin_of(const struct state *state, uint32_t record);

/* The records whose results are stored. */
static inline uint32_t state_built_records(const struct state *state)
{
    return (uint32_t)(state->records - state->unbuilt);
}
