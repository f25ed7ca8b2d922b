/* Cluster: groups the records that matches join, as they come. A cluster's id is its oldest record's.
 *
 * Plain connected components let one wrong link join two large entities. So two clusters merge only if a fair
 * share of the pairs between them are links. A link that falls short is kept as a doubt, and counts when the
 * next one comes. The links that hold are passed on.
 *
 * KEY_CLUSTERS, KEY_PAIRS and KEY_DOUBTS are all of the bolt's memory that a replay does not bring. */
#include "bolts/bolts.h"
#include "bolts/cluster/forest.h"
#include "bolts/cluster/vetoes.h"
#include "common/base/numbers.h"
#include "common/containers/text_pool.h"
#include "common/tuples/event.h"
#include "common/tuples/pair.h"
#include "redis/clusters.h"
#include "redis/rows.h"

/* The candidate search is bounded, so a record links to only about this many of a large cluster. */
#define REACH 16
/* One stray record costs less than a wrong merger of two groups, so it needs only this much of the support.
 */
#define LENIENCE 0.6

struct settings {
    double support;
    struct text_list apart_if_different;
    bool apart_if_cpfs_differ;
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
    {0},
};

enum {
    MERGES,
    DOUBTS,
    SPLITS
};

/* A cluster that the record in hand has links into. */
struct offer {
    uint32_t member;
    double score; /* the sum of the links' */
    bool certain;
};

struct cluster {
    struct forest forest;
    struct vetoes vetoes;
    struct text_pool ids; /* of the records, if anyone listens to events */
    match_array in_hand;  /* the links of one later record, which may span pieces */
    ARRAY(struct offer) offers;
    u32_array members;
    struct buffer query; /* the record that is being looked up */
};

static int open_cluster(struct bolt *bolt, struct error *error)
{
    const struct settings *settings = bolt->settings;
    struct cluster *cluster = bolt->state = memory_zeroed(1, sizeof *cluster);
    if (vetoes_open(&cluster->vetoes, bolt->context->schema, &settings->apart_if_different,
                    settings->apart_if_cpfs_differ, error))
        return error_wrap(error, "apart_if_different");
    return 0;
}

static int restore_link(void *forest, const struct match *link, struct error *error)
{
    (void)error;
    forest_link(forest, link->earlier, link->later);
    return 0;
}

static int restore(struct bolt *bolt, struct error *error)
{
    struct cluster *cluster = bolt->state;
    struct forest *forest = &cluster->forest;
    struct store *store = bolt->context->store;
    uint32_t records = bolt->context->stored_records;
    forest_grow(forest, records);
    if (rows_each_match(store, KEY_PAIRS, records, restore_link, forest, error) ||
        rows_each_match(store, KEY_DOUBTS, records, restore_link, forest, error) ||
        clusters_load(store, records, &cluster->members, error))
        return -1;
    for (uint32_t record = 0; record < records; record++)
        if (cluster->members.items[record] != record)
            forest_join(forest, forest_root(forest, cluster->members.items[record]), record);
    return 0;
}

static void merge(struct bolt *bolt, uint32_t a, uint32_t b, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    uint32_t a_oldest = forest_oldest(&cluster->forest, a), b_oldest = forest_oldest(&cluster->forest, b);
    uint32_t kept = min_u32(a_oldest, b_oldest), merged = max_u32(a_oldest, b_oldest);
    vetoes_join(&cluster->vetoes, a, b);
    forest_join(&cluster->forest, a, b);
    clusters_write(&output->parts[PART_WRITES], merged, kept);
    bolt->counters[MERGES]++;
    if (bolt->context->events)
        event_append(&output->parts[PART_EVENTS], json_pack("{ss ss ss}", "event", "merge", "cluster_id",
                                                            text_pool_get(&cluster->ids, kept), "merged_id",
                                                            text_pool_get(&cluster->ids, merged)));
}

static bool is_supported(struct forest *forest, uint32_t a, uint32_t b, double support)
{
    uint32_t smaller = min_u32(forest->nodes.items[a].size, forest->nodes.items[b].size);
    uint32_t larger = max_u32(forest->nodes.items[a].size, forest->nodes.items[b].size);
    double pairs = smaller * (double)min_u32(larger, REACH);
    return (double)forest_links_between(forest, a, b) >= pairs * support * (smaller == 1 ? LENIENCE : 1);
}

static int best_first(const void *a, const void *b)
{
    const struct offer *x = a, *y = b;
    if (x->certain != y->certain)
        return y->certain - x->certain;
    if (x->score != y->score)
        return x->score < y->score ? 1 : -1;
    return x->member < y->member ? -1 : 1;
}

static void gather_offers(struct cluster *cluster)
{
    cluster->offers.count = 0;
    for (size_t i = 0; i < cluster->in_hand.count; i++) {
        struct match link = cluster->in_hand.items[i];
        uint32_t oldest = forest_oldest(&cluster->forest, link.earlier);
        size_t at = 0;
        while (at < cluster->offers.count && cluster->offers.items[at].member != oldest)
            at++;
        if (at == cluster->offers.count)
            array_push(&cluster->offers, (struct offer){.member = oldest});
        cluster->offers.items[at].score += link.score;
        cluster->offers.items[at].certain |= link.score == MATCH_CERTAIN;
    }
    array_sort(&cluster->offers, best_first);
}

static void pass_on_links(struct bolt *bolt, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    for (size_t i = 0; i < cluster->in_hand.count; i++) {
        struct match link = cluster->in_hand.items[i];
        if (forest_root(&cluster->forest, link.earlier) == forest_root(&cluster->forest, link.later)) {
            buffer_append(&output->parts[PART_MATCHES], &link, sizeof link);
            continue;
        }
        rows_write_matches(&output->parts[PART_WRITES], KEY_DOUBTS, &link, 1);
        bolt->counters[DOUBTS]++;
    }
    cluster->in_hand.count = 0;
}

/* Offers the record in hand to each cluster that it has links into, the likeliest first. */
static void place_record(struct bolt *bolt, struct batch *output)
{
    const struct settings *settings = bolt->settings;
    struct cluster *cluster = bolt->state;
    gather_offers(cluster);
    for (size_t i = 0; i < cluster->offers.count; i++) {
        struct offer offer = cluster->offers.items[i];
        uint32_t own = forest_root(&cluster->forest, cluster->in_hand.items[0].later);
        uint32_t other = forest_root(&cluster->forest, offer.member);
        if (own != other && !vetoes_forbid(&cluster->vetoes, own, other) &&
            (offer.certain || is_supported(&cluster->forest, own, other, settings->support)))
            merge(bolt, own, other, output);
    }
    pass_on_links(bolt, output);
}

static void announce_split(struct cluster *cluster, uint32_t former_oldest, struct batch *output)
{
    json_t *parts = json_array();
    for (size_t i = 0; i < cluster->members.count; i++)
        if (forest_oldest(&cluster->forest, cluster->members.items[i]) == cluster->members.items[i])
            json_array_append_new(parts,
                                  json_string(text_pool_get(&cluster->ids, cluster->members.items[i])));
    event_append(&output->parts[PART_EVENTS],
                 json_pack("{ss ss so}", "event", "split", "cluster_id",
                           text_pool_get(&cluster->ids, former_oldest), "into", parts));
}

static void delete_record(struct bolt *bolt, uint32_t record, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    uint32_t former_oldest = forest_oldest(&cluster->forest, record);
    bool changed = false;
    forest_delete(&cluster->forest, record, &cluster->members);
    vetoes_clear(&cluster->vetoes, record, true);
    clusters_write(&output->parts[PART_WRITES], record, record);
    for (size_t i = 0; i < cluster->members.count; i++)
        vetoes_clear(&cluster->vetoes, cluster->members.items[i], false);
    for (size_t i = 0; i < cluster->members.count; i++) {
        uint32_t member = cluster->members.items[i], oldest = forest_oldest(&cluster->forest, member);
        vetoes_regroup(&cluster->vetoes, member, forest_root(&cluster->forest, member));
        clusters_write(&output->parts[PART_WRITES], member, oldest);
        changed |= oldest != former_oldest;
    }
    bolt->counters[SPLITS] += changed;
    if (!bolt->context->events)
        return;
    if (changed)
        announce_split(cluster, former_oldest, output);
    memset((char *)text_pool_get(&cluster->ids, record), 0, text_pool_length(&cluster->ids, record));
}

static void add_records(struct bolt *bolt, const struct batch *input)
{
    struct cluster *cluster = bolt->state;
    struct record record;
    for (struct record_cursor at = batch_records(input, bolt->context->schema->names.count);
         record_next(&at, &record);) {
        forest_grow(&cluster->forest, record.number + 1);
        cluster->forest.nodes.items[record.number].deleted = !*record.id;
        vetoes_add(&cluster->vetoes, &record, forest_root(&cluster->forest, record.number));
        if (bolt->context->events)
            text_pool_add(&cluster->ids, record.id, strlen(record.id));
    }
}

/* Passes on the matches that no veto forbids. */
static void look_up(struct bolt *bolt, const struct batch *input, struct batch *output)
{
    struct cluster *cluster = bolt->state;
    if (input->parts[PART_RECORDS].size) {
        cluster->query.size = 0;
        buffer_append(&cluster->query, input->parts[PART_RECORDS].bytes, input->parts[PART_RECORDS].size);
    }
    struct record record;
    for (size_t i = 0; i < BATCH_COUNT(input, PART_MATCHES, struct match); i++) {
        const struct match *link = BATCH_ITEMS(input, PART_MATCHES, struct match) + i;
        record_unpack(&record, cluster->query.bytes, bolt->context->schema->names.count);
        if (vetoes_admit(&cluster->vetoes, &record, forest_root(&cluster->forest, link->earlier)))
            buffer_append(&output->parts[PART_MATCHES], link, sizeof *link);
    }
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    (void)error;
    struct cluster *cluster = bolt->state;
    if (batch_has(input, BATCH_QUERY)) {
        look_up(bolt, input, output);
        return 0;
    }
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++)
        delete_record(bolt, BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i], output);
    add_records(bolt, input);
    for (size_t i = 0; i < BATCH_COUNT(input, PART_MATCHES, struct match); i++) {
        struct match link = BATCH_ITEMS(input, PART_MATCHES, struct match)[i];
        if (cluster->forest.nodes.items[link.earlier].deleted ||
            cluster->forest.nodes.items[link.later].deleted)
            continue;
        if (cluster->in_hand.count && cluster->in_hand.items[0].later != link.later)
            place_record(bolt, output);
        forest_link(&cluster->forest, link.earlier, link.later);
        array_push(&cluster->in_hand, link);
    }
    if (!batch_has(input, BATCH_MORE))
        place_record(bolt, output);
    return 0;
}

static void close_cluster(struct bolt *bolt)
{
    struct cluster *cluster = bolt->state;
    forest_free(&cluster->forest);
    vetoes_close(&cluster->vetoes);
    text_pool_free(&cluster->ids);
    array_free(&cluster->in_hand);
    array_free(&cluster->offers);
    array_free(&cluster->members);
    buffer_free(&cluster->query);
    free(cluster);
}

const struct bolt_type cluster_bolt = {
    .name = "cluster",
    .summary = "groups matching records into entities, and does not let one weak link join two of them",
    .takes = PART_MATCHES,
    .emits = PART_MATCHES,
    .also_takes = PART_BIT(PART_RECORDS) | PART_BIT(PART_DELETIONS),
    .commits = true,
    .traits = BOLT_CLUSTERS,
    .options = options,
    .settings_size = sizeof(struct settings),
    .counters = {[MERGES] = "merges", [DOUBTS] = "doubts", [SPLITS] = "splits"},
    .open = open_cluster,
    .restore = restore,
    .execute = execute,
    .close = close_cluster,
};
