/* The read-only interface to a matcher that has a model: searching for a record's candidates, and judging
 * pairs. The score bolt, look-ups, explanations and reviews all go through it. Several threads may call it at
 * once, each with a workspace of its own. */
#pragma once

#include "matching/matcher/state.h"

/* A record to judge, which need not be in the store. */
struct probe {
    uint32_t record;
    packed_record cells;
};

static inline struct probe probe_of_stored(const struct matcher *matcher, uint32_t record)
{
    return (struct probe){record, record_store_get(&matcher->store, record)};
}

/* Appends the packed cells of one of `rows`. Unless `keys` is NULL, it appends there the keys that it has as
 * this `record`; a look-up gives NO_RECORD. */
void judge_read(const struct matcher *matcher, struct workspace *workspace, const struct raw_values *rows,
                uint32_t row, uint32_t record, struct buffer *packed, u32_array *keys);

/* The keys of a record that is held. They live in the workspace until the next call. */
struct keys judge_keys(const struct matcher *matcher, struct workspace *workspace, uint32_t record);

/* The probe for a live record, whether or not it is held. If it is not, its cells are put into `room`. */
int judge_fetch(const struct matcher *matcher, struct workspace *workspace, uint32_t record,
                struct buffer *room, struct probe *probe, struct error *error);

/* ---- One pair at a time. */

/* Makes these the workspace's two records. Many earlier ones can follow one later. */
void judge_set_later(const struct matcher *matcher, struct workspace *workspace, struct probe later);
void judge_set_earlier(struct workspace *workspace, packed_record earlier);

/* The pair of the workspace's two records, not yet judged, with its similarity if the model needs that. */
struct match judge_measure(const struct matcher *matcher, struct workspace *workspace, uint32_t earlier,
                           uint32_t later);

/* Whether a measured pair is too unlike to be worth comparing in full. */
bool judge_is_hopeless(const struct matcher *matcher, const struct match *pair);

/* Compares the workspace's two records. The pair's lead is measured against the kept pairs of both. */
void judge_compare(const struct matcher *matcher, struct workspace *workspace, const struct match *pair,
                   struct agreement *agreements);

/* The same, and then sets the pair's score, kind and basis. The agreements are left in the workspace. */
void judge_pair(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                struct verdict *verdict);

/* The same for a candidate, which the prefilter may drop. Returns whether it is close to a match. */
bool judge_candidate(const struct matcher *matcher, struct workspace *workspace, struct match *pair);

/* All the steps from two records to their verdict. */
struct match judge_probes(const struct matcher *matcher, struct workspace *workspace, struct probe earlier,
                          struct probe later, struct verdict *verdict);

/* ---- A new record and its candidates. */

/* Pairs on their way to a verdict. Zeroed, it is empty. */
struct judged {
    match_array pairs;
    ARRAY(struct agreement) agreements; /* for each pair that waits for its lead */
};

void judged_free(struct judged *judged);

/* Compares the record with its candidates, which are held, and appends the pairs that are close to a match;
 * or with `keeps_all`, all of them. This step does not read the kept pairs. */
void judge_candidates(const struct matcher *matcher, struct workspace *workspace,
                      const struct standard *standard, struct probe later, const uint32_t *candidates,
                      size_t count, bool keeps_all, struct judged *judged);

/* Ends that for one record's pairs, from `first` to before `end`. Where the model has a lead, only now do
 * they get their verdicts. Returns the new end of those that stay. */
size_t judge_leads(const struct matcher *matcher, const struct standard *standard, struct probe later,
                   bool keeps_all, struct judged *judged, size_t first, size_t end);
