/* Cluster: groups the records that matches join, as they come. A cluster's id is its oldest record's.
 *
 * The links that hold are passed on. One that joins nothing is stored among the doubts, with the conflicts,
 * and counts when the next one comes. KEY_CLUSTERS, KEY_PAIRS, KEY_REJECTED_LINKS and the spout's
 * KEY_DECISIONS are all of the bolt's memory that a replay does not bring. */
#include "bolts/bolts.h"
#include "bolts/cluster/memory.h"
#include "bolts/cluster/moves.h"
#include "common/containers/text_pool.h"
#include "common/tuples/event.h"
#include "common/tuples/revision.h"
#include "redis/clusters.h"
#include "redis/rows.h"

struct settings {
    double support;
    struct text_list apart_if_different;
    bool apart_if_cpfs_differ, one_to_one;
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
     .help = "columns in which different values never share a cluster",
     .binding = true},
    {.name = "apart_if_cpfs_differ",
     .type = OPTION_BOOL,
     .offset = offsetof(struct settings, apart_if_cpfs_differ),
     .preset = "true",
     .help = "two valid, different CPFs in one column never share a cluster",
     .binding = true},
    {.name = "one_to_one",
     .type = OPTION_BOOL,
     .offset = offsetof(struct settings, one_to_one),
     .preset = "false",
     .help = "when linking, a record has at most one partner in each other input",
     .binding = true},
    {0},
};

enum {
    MERGES,
    REJECTED_LINKS,
    SPLITS
};

struct cluster {
    struct grouping grouping;
    struct text_pool ids; /* of the records, if anyone listens to events */
    uint32_t covered;     /* how many records came from a snapshot */
    struct moves moves;   /* empty unless the context asks for them */
    /* The edges from `settled` on came with the record `in_hand`, and may span pieces. */
    size_t settled;
    uint32_t in_hand;
    u32_array unsettled; /* records whose clusters a decision or a deletion has put in question */
    bool is_revising;
    struct revision revision;
    struct text_pool queries; /* the records that are being looked up, packed */
};

static int open_cluster(struct bolt *bolt, struct error *error)
{
    const struct settings *settings = bolt->settings;
    struct cluster *cluster = bolt->state = memory_zeroed(1, sizeof *cluster);
    cluster->grouping = (struct grouping){.support = settings->support, .one_to_one = settings->one_to_one};
    if (settings->one_to_one && !bolt->context->across_inputs)
        return error_set(error, STATUS_USAGE,
                         "--one-to-one pairs the records of different inputs; add --link");
    if (cannot_link_open(&cluster->grouping.rules, bolt->context->schema, &settings->apart_if_different,
                         settings->apart_if_cpfs_differ, error))
        return error_wrap(error, "apart_if_different");
    return 0;
}

static int restore(struct bolt *bolt, struct error *error)
{
    struct cluster *cluster = bolt->state;
    struct grouping *grouping = &cluster->grouping;
    if (cluster_restore(grouping, bolt->context, error))
        return -1;
    cluster->settled = grouping->graph.edges.count;
    moves_admit(&cluster->moves, &grouping->forest, bolt->context->moves ? grouping->arrived : 0);
    return 0;
}

static void snapshot_cluster(struct bolt *bolt, struct snapshot *snapshot)
{
    struct cluster *cluster = bolt->state;
    cluster->covered = cluster_snapshot(&cluster->grouping, snapshot);
}

static json_t *id_of(const struct cluster *cluster, uint32_t record)
{
    return json_string(text_pool_get(&cluster->ids, record));
}

/* Announces the split whose first piece is at `at`. */
static void announce_split(const struct cluster *cluster, const struct change *at, const struct change *end,
                           struct batch *output)
{
    json_t *pieces = json_array();
    for (const struct change *piece = at; piece < end && piece->kind == CHANGE_SPLIT; piece++)
        json_array_append_new(pieces, id_of(cluster, piece->record));
    event_append(&output->parts[PART_EVENTS], json_pack("{ss so so}", "event", "split", "cluster_id",
                                                        id_of(cluster, at->other), "into", pieces));
}

static void tell_changes(struct bolt *bolt, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    const struct change *changes = cluster->grouping.changes.items;
    size_t count = cluster->grouping.changes.count;
    for (size_t i = 0; i < count; i++) {
        bool begins_split = changes[i].kind == CHANGE_SPLIT && changes[i - 1].kind != CHANGE_SPLIT;
        moves_touch(&cluster->moves, changes[i].record);
        bolt->counters[SPLITS] += begins_split;
        bolt->counters[MERGES] += changes[i].kind == CHANGE_MERGED;
        if (changes[i].kind != CHANGE_SPLIT)
            clusters_write(&output->parts[PART_WRITES], changes[i].record, changes[i].other);
        if (bolt->context->events && begins_split)
            announce_split(cluster, changes + i, changes + count, output);
        if (bolt->context->events && changes[i].kind == CHANGE_MERGED)
            event_append(&output->parts[PART_EVENTS], json_pack("{ss so so}", "event", "merge", "cluster_id",
                                                                id_of(cluster, changes[i].other), "merged_id",
                                                                id_of(cluster, changes[i].record)));
    }
    cluster->grouping.changes.count = 0;
}

static void say(struct batch *output, struct match match, enum match_kind kind)
{
    match.kind = kind;
    buffer_append(&output->parts[PART_MATCHES], &match, sizeof match);
}

static bool holds(struct grouping *grouping, const struct edge *edge)
{
    return match_is_link(&edge->match) && grouping_unites(grouping, &edge->match);
}

static void keep_as_rejected(struct bolt *bolt, const struct edge *edge, struct batch *output)
{
    rows_write_matches(&output->parts[PART_WRITES], KEY_REJECTED_LINKS, &edge->match, 1);
    bolt->counters[REJECTED_LINKS] += edge->match.kind == MATCH_LINK;
}

/* Groups the chosen records afresh, and says which of their links have ceased to hold, or have come to. */
static void regroup_chosen(struct cluster *cluster, struct batch *output)
{
    struct grouping *grouping = &cluster->grouping;
    ARRAY(struct nearby {
        struct edge *edge;
        bool held;
    }) nearby = {0};
    for (size_t i = 0; i < grouping->members.count; i++) {
        uint32_t member = grouping->members.items[i];
        GRAPH_EACH(edge, &grouping->graph, member)
        {
            if (edge->match.later == member && edge < grouping->graph.edges.items + cluster->settled)
                array_push(&nearby, {edge, edge->match.kind == MATCH_RESTATED && holds(grouping, edge)});
        }
    }
    grouping_regroup(grouping);
    for (size_t i = 0; i < nearby.count; i++) {
        struct edge *edge = nearby.items[i].edge;
        if (nearby.items[i].held == holds(grouping, edge))
            continue;
        say(output, edge->match,
            nearby.items[i].held             ? MATCH_WITHDRAWN
            : edge->match.kind == MATCH_LINK ? MATCH_LINK
                                             : MATCH_REINSTATED);
        edge->match.kind = MATCH_RESTATED;
    }
    array_free(&nearby);
}

static void pass_on_links(struct bolt *bolt, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    struct grouping *grouping = &cluster->grouping;
    for (; cluster->settled < grouping->graph.edges.count; cluster->settled++) {
        struct edge *edge = &grouping->graph.edges.items[cluster->settled];
        if (!holds(grouping, edge)) {
            keep_as_rejected(bolt, edge, output);
            continue;
        }
        say(output, edge->match, MATCH_LINK);
        edge->match.kind = MATCH_RESTATED;
    }
}

static void place_record(struct bolt *bolt, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    /* With one to one, a better link takes the place of one that holds, whose record may then find another.
     */
    if (!grouping_extend(&cluster->grouping, cluster->settled)) {
        grouping_choose_around(&cluster->grouping, cluster->in_hand);
        regroup_chosen(cluster, output);
    }
    tell_changes(bolt, output);
    pass_on_links(bolt, output);
}

static void unsettle(struct cluster *cluster, const struct decision *decision)
{
    array_push(&cluster->unsettled, decision->earlier);
    array_push(&cluster->unsettled, decision->later);
}

/* Notes the two records if the clusters go against the decision. */
static void check_decision(struct cluster *cluster, const struct decision *decision)
{
    struct match pair = {.earlier = decision->earlier, .later = decision->later};
    if (decision_binds(decision) &&
        grouping_unites(&cluster->grouping, &pair) != (decision->answer == ANSWER_SAME))
        unsettle(cluster, decision);
}

static void regroup_unsettled(struct bolt *bolt, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    struct grouping *grouping = &cluster->grouping;
    u32_array *records = &cluster->unsettled;
    size_t count = records->count;
    if (!count)
        return;
    /* With one to one, a record that loses its partner may find another. */
    for (size_t i = 0; i < count && grouping->one_to_one; i++) {
        grouping_choose_around(grouping, records->items[i]);
        memcpy(array_extend(records, grouping->members.count), grouping->members.items,
               grouping->members.count * sizeof *records->items);
    }
    grouping_choose_clusters(grouping, records);
    records->count = 0;
    regroup_chosen(cluster, output);
    tell_changes(bolt, output);
}

/* The records below `end` have had their links, so the decisions that waited for them take effect, and
 * their clusters can be told. */
static void admit_records(struct bolt *bolt, uint32_t end, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    struct grouping *grouping = &cluster->grouping;
    while (grouping->arrived < end) {
        uint32_t record = grouping->arrived++;
        LEDGER_EACH(decision, &grouping->decisions, record)
        {
            if (decision->later == record)
                check_decision(cluster, decision);
        }
        regroup_unsettled(bolt, output);
        moves_admit(&cluster->moves, &grouping->forest, bolt->context->moves ? record + 1 : 0);
        if (bolt->context->events && !grouping->forest.nodes.items[record].deleted)
            event_append(&output->parts[PART_EVENTS],
                         json_pack("{ss so so}", "event", "record", "id", id_of(cluster, record),
                                   "cluster_id", id_of(cluster, forest_oldest(&grouping->forest, record))));
    }
}

/* A batch that deletes records only withdraws their decisions, or hands them to records that are yet to come.
 */
static void take_decisions(struct bolt *bolt, const struct batch *input, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DECISIONS, struct decision); i++) {
        const struct decision *decision = BATCH_ITEMS(input, PART_DECISIONS, struct decision) + i;
        struct decision former = ledger_set(&cluster->grouping.decisions, decision);
        if (input->parts[PART_DELETIONS].size)
            continue;
        if (decision_binds(&former))
            unsettle(cluster, decision);
        check_decision(cluster, decision);
    }
    regroup_unsettled(bolt, output);
}

static void begin_revision(struct cluster *cluster)
{
    struct grouping *grouping = &cluster->grouping;
    for (size_t i = 0; i < grouping->graph.edges.count; i++) {
        const struct edge *edge = &grouping->graph.edges.items[i];
        if (edge->match.kind == MATCH_RESTATED && holds(grouping, edge))
            array_push(&cluster->revision.before, pair_key(edge->match.earlier, edge->match.later));
    }
    graph_free(&grouping->graph);
    cluster->is_revising = true;
}

static int end_revision(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct cluster *cluster = bolt->state;
    struct grouping *grouping = &cluster->grouping;
    grouping_choose_all(grouping);
    grouping_regroup(grouping);
    tell_changes(bolt, output);
    write_begin(&output->parts[PART_WRITES], WRITE_DEL, KEY_REJECTED_LINKS);
    write_begin(&output->parts[PART_WRITES], WRITE_DEL, KEY_AUDIT); /* it was drawn from other clusters */
    bolt->counters[REJECTED_LINKS] = 0;
    revision_begin(&cluster->revision, &output->parts[PART_MATCHES]);
    int result = 0;
    for (size_t i = 0; i < grouping->graph.edges.count && !result; i++) {
        struct edge *edge = &grouping->graph.edges.items[i];
        if (holds(grouping, edge)) {
            edge->match.kind = MATCH_RESTATED;
            revision_add(&cluster->revision, edge->match);
        } else {
            keep_as_rejected(bolt, edge, output);
        }
        result = batch_ship_if_full(output, error);
    }
    revision_end(&cluster->revision);
    cluster->settled = grouping->graph.edges.count;
    cluster->is_revising = false;
    return result;
}

static void add_edge(struct grouping *grouping, const struct match *match)
{
    const struct node *nodes = grouping->forest.nodes.items;
    if (!nodes[match->earlier].deleted && !nodes[match->later].deleted)
        graph_add(&grouping->graph,
                  (struct match){match->earlier, match->later, match->score,
                                 match_is_link(match) ? MATCH_LINK : match->kind, 0, match->basis});
}

static int take_match(struct bolt *bolt, const struct match *match, struct batch *output, struct error *error)
{
    struct cluster *cluster = bolt->state;
    if (match->kind == MATCH_REVISION_ENDS)
        return end_revision(bolt, output, error);
    if (!cluster->is_revising && (match->later > cluster->in_hand || match->kind == MATCH_REVISION_BEGINS)) {
        place_record(bolt, output);
        admit_records(bolt, match->later, output);
        cluster->in_hand = match->later;
    }
    if (match->kind == MATCH_REVISION_BEGINS)
        begin_revision(cluster);
    else if (match->kind != MATCH_WITHDRAWN)
        add_edge(&cluster->grouping, match);
    return 0;
}

/* The links that take deleted records' places come first in the batch. They hold clusters together and join
 * none. Returns how many there are. */
static size_t delete_records(struct bolt *bolt, const struct batch *input, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    const struct match *matches = BATCH_ITEMS(input, PART_MATCHES, struct match);
    size_t count = 0;
    for (; count < BATCH_COUNT(input, PART_MATCHES, struct match) &&
           matches[count].kind <= MATCH_CANNOT_LINK && matches[count].later < input->header.first_record;
         count++)
        add_edge(&cluster->grouping, &matches[count]);
    const uint32_t *deleted = BATCH_ITEMS(input, PART_DELETIONS, uint32_t);
    size_t deleted_count = BATCH_COUNT(input, PART_DELETIONS, uint32_t);
    grouping_delete(&cluster->grouping, deleted, deleted_count, &cluster->unsettled);
    tell_changes(bolt, output);
    regroup_unsettled(bolt, output);
    for (size_t i = 0; i < deleted_count && bolt->context->events; i++)
        memset((char *)text_pool_get(&cluster->ids, deleted[i]), 0,
               text_pool_length(&cluster->ids, deleted[i]));
    pass_on_links(bolt, output);
    return count;
}

static void add_records(struct bolt *bolt, const struct batch *input)
{
    struct cluster *cluster = bolt->state;
    struct forest *forest = &cluster->grouping.forest;
    struct record record;
    ages_take_batch(&forest->ages, input);
    for (struct record_cursor at = batch_records(input, bolt->context->schema->names.count);
         record_next(&at, &record);) {
        forest_grow(forest, record.number + 1);
        forest->nodes.items[record.number].deleted = !*record.id;
        forest->nodes.items[record.number].input = input->header.input;
        cannot_link_add(&cluster->grouping.rules, &record, forest_root(forest, record.number));
        if (*record.id && batch_has(input, BATCH_REFERENCE))
            cannot_link_add_reference(&cluster->grouping.rules, record.number,
                                      forest_root(forest, record.number));
        if (bolt->context->events)
            text_pool_add(&cluster->ids, record.id, strlen(record.id));
    }
}

/* Passes on the matches that no rule forbids. */
static void look_up(struct bolt *bolt, const struct batch *input, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    size_t fields = bolt->context->schema->names.count;
    struct record record;
    if (input->parts[PART_RECORDS].size)
        text_pool_free(&cluster->queries);
    for (struct record_cursor at = batch_records(input, fields); record_next(&at, &record);)
        text_pool_add(&cluster->queries, record.id, (size_t)(at.next - record.id) - 1);
    for (size_t i = 0; i < BATCH_COUNT(input, PART_MATCHES, struct match); i++) {
        const struct match *link = BATCH_ITEMS(input, PART_MATCHES, struct match) + i;
        record_unpack(&record, text_pool_get(&cluster->queries, link->later - input->header.first_record),
                      fields);
        if (cannot_link_admits(&cluster->grouping.rules, &record,
                               forest_root(&cluster->grouping.forest, link->earlier)))
            say(output, *link, MATCH_LINK);
    }
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct cluster *cluster = bolt->state;
    if (batch_has(input, BATCH_QUERY)) {
        look_up(bolt, input, output);
        return 0;
    }
    if (bolt->context->events && text_pool_count(&cluster->ids) < cluster->covered &&
        cluster_fetch_ids(&cluster->ids, cluster->covered, bolt->context, error))
        return -1;
    take_decisions(bolt, input, output);
    size_t first = input->parts[PART_DELETIONS].size ? delete_records(bolt, input, output) : 0;
    add_records(bolt, input);
    for (size_t i = first; i < BATCH_COUNT(input, PART_MATCHES, struct match); i++)
        if (take_match(bolt, BATCH_ITEMS(input, PART_MATCHES, struct match) + i, output, error))
            return -1;
    if (!batch_has(input, BATCH_MORE) && !cluster->is_revising) {
        place_record(bolt, output);
        admit_records(bolt, (uint32_t)cluster->grouping.forest.nodes.count, output);
        moves_announce(&cluster->moves, &cluster->grouping.forest, &cluster->ids,
                       &output->parts[PART_EVENTS]);
    }
    return 0;
}

static void close_cluster(struct bolt *bolt)
{
    struct cluster *cluster = bolt->state;
    grouping_free(&cluster->grouping);
    text_pool_free(&cluster->ids);
    moves_free(&cluster->moves);
    array_free(&cluster->revision.before);
    array_free(&cluster->unsettled);
    text_pool_free(&cluster->queries);
    free(cluster);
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
    .counters = {[MERGES] = "merges", [REJECTED_LINKS] = "doubts", [SPLITS] = "splits"},
    .open = open_cluster,
    .restore = restore,
    .snapshot = snapshot_cluster,
    .execute = execute,
    .close = close_cluster,
};
