/* Cluster: groups the records that matches join, as they come. A cluster's id is its oldest record's, or one
 * of its own: see stable_ids.h.
 *
 * This file takes a batch apart. grouping.h has the rules for merging clusters, links.h and decisions.h apply
 * them to what comes, and announce.h makes the events and the writes. */
#include "bolts/bolts.h"
#include "bolts/cluster/announce.h"
#include "bolts/cluster/decisions.h"
#include "bolts/cluster/deletion.h"
#include "bolts/cluster/links.h"
#include "bolts/cluster/restore.h"
#include "common/base/prefetch.h"

#define PREFETCH_LEAD 8 /* matches */

struct settings {
    double support;
    struct text_list apart_if_different;
    bool apart_if_cpfs_differ, one_to_one, stable_ids;
};

static const struct option options[] = {
    {.name = "support",
     .type = OPTION_REAL,
     .offset = offsetof(struct settings, support),
     .preset = "0.25",
     .least = 0,
     .most = 1,
     .help = "the share of the pairs between two clusters that must match before they merge",
     .binding = true},
    {.name = "apart_if_different",
     .type = OPTION_LIST,
     .offset = offsetof(struct settings, apart_if_different),
     .help = "columns in which different values never share a cluster; a+b joins two",
     .binding = true},
    {.name = "apart_if_cpfs_differ",
     .type = OPTION_BOOL,
     .offset = offsetof(struct settings, apart_if_cpfs_differ),
     .preset = "true",
     .help = "records whose own CPFs are valid and different never share a cluster",
     .binding = true},
    {.name = "one_to_one",
     .type = OPTION_BOOL,
     .offset = offsetof(struct settings, one_to_one),
     .preset = "false",
     .help = "when linking, a record has at most one partner in each other input",
     .binding = true},
    {.name = "stable_ids",
     .type = OPTION_BOOL,
     .offset = offsetof(struct settings, stable_ids),
     .preset = "false",
     .help = "give the clusters ids of their own, which outlast any one record"},
    {0},
};

static int open_cluster(struct bolt *bolt, struct error *error)
{
    const struct settings *settings = bolt->settings;
    struct cluster_state *state = bolt->state = memory_zeroed(1, sizeof *state);
    state->context = bolt->context;
    state->counters = bolt->counters;
    state->stable_ids = settings->stable_ids ? memory_zeroed(1, sizeof *state->stable_ids) : NULL;
    grouping_open(&state->grouping, settings->support, settings->one_to_one);
    if (settings->one_to_one && !bolt->context->across_inputs)
        return error_set(error, STATUS_USAGE,
                         "--one-to-one pairs the records of different inputs; add --link");
    if (cannot_link_open(&state->grouping.rules, bolt->context, &settings->apart_if_different,
                         settings->apart_if_cpfs_differ, error))
        return error_wrap(error, "apart_if_different");
    return 0;
}

/* The records below `end` have had all their matches. */
static void finish_records(struct cluster_state *state, uint32_t end, struct batch *output)
{
    links_try(state, output);
    while (state->grouping.arrived < end) {
        uint32_t record = state->grouping.arrived++;
        cluster_apply_decisions(state, record, output);
        announce_record(state, record, output);
    }
}

static int take_match(struct cluster_state *state, const struct match *match, struct batch *output,
                      struct error *error)
{
    if (match->kind == MATCH_REVISION_ENDS)
        return links_end_revision(state, output, error);
    if (!state->is_revising && (match->later > state->in_hand || match_kind_begins(match->kind))) {
        finish_records(state, match->later, output);
        state->in_hand = match->later;
    }
    if (match_kind_begins(match->kind))
        links_begin_revision(state, match->kind == MATCH_AMENDMENT_BEGINS);
    else if (match->kind != MATCH_WITHDRAWN)
        links_add(state, match);
    return 0;
}

static void prefetch_record(const struct grouping *grouping, uint32_t record)
{
    if (record >= grouping->graph.newest.count)
        return;
    prefetch(&grouping->forest.nodes.items[record]);
    prefetch(forest_flags(&grouping->forest, record));
    prefetch(&grouping->graph.newest.items[record]);
}

/* The score bolt links a deleted record's partners to each other, and those pairs come first in the batch.
 * They hold a cluster together, but merge none. Returns how many there are. */
static size_t add_replacement_links(struct cluster_state *state, const struct batch *input)
{
    const struct match *matches = BATCH_ITEMS(input, PART_MATCHES, struct match);
    size_t count = 0;
    for (; count < BATCH_COUNT(input, PART_MATCHES, struct match) &&
           matches[count].kind <= MATCH_CANNOT_LINK && matches[count].later < input->header.first_record;
         count++)
        links_add(state, &matches[count]);
    return count;
}

static void delete_records(struct cluster_state *state, const struct batch *input, struct batch *output)
{
    const uint32_t *deleted = BATCH_ITEMS(input, PART_DELETIONS, uint32_t);
    size_t count = BATCH_COUNT(input, PART_DELETIONS, uint32_t);
    u32_array survivors = {0};
    deletion_apply(&state->grouping, deleted, count, &survivors);
    announce_changes(state, output);
    for (size_t i = 0; i < survivors.count && state->stable_ids; i++)
        stable_ids_touch(state->stable_ids, survivors.items[i]);
    if (state->grouping.one_to_one) /* they may find other partners */
        links_regroup(state, &survivors, output);
    array_free(&survivors);
    announce_ids(state, output);
    /* An erased record's id must not stay in memory. */
    for (size_t i = 0; i < count && state->context->events; i++)
        memset((char *)text_pool_get(&state->ids, deleted[i]), 0, text_pool_length(&state->ids, deleted[i]));
    links_pass_on(state, output);
}

static void add_records(struct cluster_state *state, const struct batch *input)
{
    struct record record;
    ages_take_batch(&state->grouping.forest.ages, input);
    for (struct record_cursor at = batch_records(input, state->context->schema->names.count);
         record_next(&at, &record);) {
        grouping_add_record(&state->grouping, &record, input->header.input,
                            batch_has(input, BATCH_REFERENCE));
        if (state->context->events)
            text_pool_add(&state->ids, record.id, strlen(record.id));
    }
}

/* A match that a rule forbids is dropped, or marked so where near misses are wanted. The records come with
 * the first piece, and are kept for the rest. */
static void look_up(struct cluster_state *state, const struct batch *input, struct batch *output)
{
    size_t fields = state->context->schema->names.count;
    struct record record;
    if (input->parts[PART_RECORDS].size)
        text_pool_clear(&state->queries);
    for (struct record_cursor at = batch_records(input, fields); record_next(&at, &record);)
        text_pool_add(&state->queries, record.id, (size_t)(at.next - record.id) - 1);
    for (size_t i = 0; i < BATCH_COUNT(input, PART_MATCHES, struct match); i++) {
        struct match pair = BATCH_ITEMS(input, PART_MATCHES, struct match)[i];
        record_unpack(&record, text_pool_get(&state->queries, pair.later - input->header.first_record),
                      fields);
        if (pair.kind == MATCH_LINK &&
            !cannot_link_admits(&state->grouping.rules, &record,
                                forest_root(&state->grouping.forest, pair.earlier)))
            pair.kind = MATCH_CANNOT_LINK;
        if (pair.kind == MATCH_LINK || input->header.candidates_wanted)
            buffer_append(&output->parts[PART_MATCHES], &pair, sizeof pair);
    }
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct cluster_state *state = bolt->state;
    if (batch_has(input, BATCH_QUERY)) {
        look_up(state, input, output);
        return 0;
    }
    if (cluster_fetch_ids(state, error))
        return -1;
    if (state->stable_ids)
        stable_ids_begin_piece(state->stable_ids, &state->grouping.forest, input);
    cluster_take_decisions(state, input, output);
    size_t first = 0, count = BATCH_COUNT(input, PART_MATCHES, struct match);
    if (input->parts[PART_DELETIONS].size) {
        first = add_replacement_links(state, input);
        delete_records(state, input, output);
    }
    add_records(state, input);
    const struct match *matches = BATCH_ITEMS(input, PART_MATCHES, struct match);
    for (size_t i = first; i < count; i++) {
        prefetch_record(&state->grouping, matches[min_size(i + PREFETCH_LEAD, count - 1)].earlier);
        if (take_match(state, &matches[i], output, error))
            return -1;
    }
    if (!batch_has(input, BATCH_MORE) && !state->is_revising) {
        finish_records(state, forest_count(&state->grouping.forest), output);
        announce_batch(state, output);
    }
    announce_writes(state, output);
    return 0;
}

static void close_cluster(struct bolt *bolt)
{
    struct cluster_state *state = bolt->state;
    grouping_close(&state->grouping);
    array_free(&state->revision.before);
    array_free(&state->pointers);
    array_free(&state->rejected);
    text_pool_free(&state->ids);
    if (state->stable_ids)
        stable_ids_free(state->stable_ids);
    free(state->stable_ids);
    moves_free(&state->moves);
    text_pool_free(&state->queries);
    free(state);
}

const struct bolt_type cluster_bolt = {
    .name = "cluster",
    .summary = "groups matching records into entities, and does not let one weak link join two of them",
    .takes = PART_MATCHES,
    .emits = PART_MATCHES,
    .also_takes =
        PART_BIT(PART_RECORDS) | PART_BIT(PART_DELETIONS) | PART_BIT(PART_DECISIONS) | PART_BIT(PART_AGES),
    .commits = true,
    .traits = BOLT_CLUSTERS,
    .options = options,
    .settings_size = sizeof(struct settings),
    .counters =
        {[CLUSTER_MERGES] = "merges", [CLUSTER_REJECTED_LINKS] = "doubts", [CLUSTER_SPLITS] = "splits"},
    .open = open_cluster,
    .restore = cluster_restore,
    .snapshot = cluster_snapshot,
    .execute = execute,
    .close = close_cluster,
};
