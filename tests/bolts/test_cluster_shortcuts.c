/* The cluster bolt's shortcuts for large clusters, against naive ways, on random links and deletions. */
#include "bolts/bolts.h"
#include "bolts/cluster/state.h"
#include "common/base/random.h"
#include "redis/writes.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

#define RECORDS 120

static struct rig rig;
static struct schema schema;
static struct grouping *grouping;
static struct random dice;

/* What the test has told the bolt, and what Redis would hold. */
static uint32_t record_count;
static match_array pairs;
static bool is_deleted[RECORDS], are_same[RECORDS][RECORDS];
static uint32_t stored_older[RECORDS];
static size_t pointers_written;

static void start(int seed, const char *support)
{
    text_list_add(&schema.names, "name");
    rig_open_with(&rig, &cluster_bolt, (struct bolt_context){.schema = &schema}, "support", support);
    grouping = &((struct cluster_state *)rig.bolt.state)->grouping;
    dice = (struct random){(uint64_t)seed};
}

static uint32_t next_argument(const char **at)
{
    const char *digits = strchr(*at, '\n') + 1;
    *at = strchr(digits, '\n') + 1;
    return (uint32_t)strtoul(digits, NULL, 10);
}

static void execute(struct batch *batch)
{
    const struct buffer *writes = &rig_execute(&rig, batch)->parts[PART_WRITES];
    batch_free(batch);
    struct written command;
    for (size_t offset = 0; writes_next(writes, &offset, &command);)
        for (const char *at = command.arguments;
             command.key == KEY_CLUSTERS && at < command.arguments + command.size; pointers_written++) {
            uint32_t record = next_argument(&at);
            stored_older[record] = command.verb == WRITE_HSET ? next_argument(&at) : record;
        }
}

static struct batch with_new_record(void)
{
    struct batch batch = {.header = {.first_record = record_count, .record_count = 1}};
    buffer_format(&batch.parts[PART_RECORDS], "%u%cname%c", record_count, 0, 0);
    stored_older[record_count] = record_count;
    record_count++;
    return batch;
}

static void pair_newest_with(struct batch *batch, uint32_t earlier, enum match_kind kind,
                             enum match_basis basis)
{
    struct match pair = {earlier, record_count - 1, 0.5 + random_below(&dice, 50) / 100.0, kind,
                         .basis = basis};
    buffer_append(&batch->parts[PART_MATCHES], &pair, sizeof pair);
    if (!is_deleted[earlier])
        array_push(&pairs, pair);
}

static void add_decision(struct batch *batch, uint32_t earlier, uint32_t later, enum answer answer)
{
    are_same[earlier][later] = answer == ANSWER_SAME;
    buffer_append(&batch->parts[PART_DECISIONS], &(struct decision){earlier, later, .answer = answer},
                  sizeof(struct decision));
}

/* As the spout does, it withdraws the record's decisions. */
static void add_deletion(struct batch *batch, uint32_t record)
{
    if (is_deleted[record])
        return;
    is_deleted[record] = true;
    buffer_append(&batch->parts[PART_DELETIONS], &record, sizeof record);
    for (uint32_t other = 0; other < record_count; other++)
        if (are_same[min_u32(record, other)][max_u32(record, other)])
            add_decision(batch, min_u32(record, other), max_u32(record, other), ANSWER_NONE);
}

static uint32_t oldest_of(uint32_t record)
{
    return forest_oldest(&grouping->forest, record);
}

static bool has_forced_link(uint32_t record)
{
    for (const struct match *pair = pairs.items; pair < pairs.items + pairs.count; pair++)
        if (pair->basis == BASIS_FORCED && (pair->earlier == record || pair->later == record))
            return true;
    return false;
}

static void check_count(uint32_t a, uint32_t b)
{
    int64_t counts[MATCH_CANNOT_LINK + 1] = {0};
    for (const struct match *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
        uint32_t x = forest_root(&grouping->forest, pair->earlier),
                 y = forest_root(&grouping->forest, pair->later);
        if (((x == a && y == b) || (x == b && y == a)) &&
            (pair->kind == MATCH_LINK || !(has_forced_link(pair->earlier) || has_forced_link(pair->later))))
            counts[pair->kind]++;
    }
    struct edge_tally tally = support_count(&grouping->support, a, b);
    ck_assert_int_eq(tally.links, counts[MATCH_LINK]);
    ck_assert_int_eq(tally.conflicts, counts[MATCH_CONFLICT]);
    ck_assert_int_eq(tally.cannot_links, counts[MATCH_CANNOT_LINK]);
}

/* Three entities take turns. Most pairs within one are links, and most across two are conflicts. */
static void add_record_of_three_entities(void)
{
    struct batch batch = with_new_record();
    for (uint32_t earlier = 0; earlier + 1 < record_count; earlier++) {
        uint32_t roll = random_below(&dice, 200);
        if (earlier % 3 == (record_count - 1) % 3 && roll < 120)
            pair_newest_with(&batch, earlier, MATCH_LINK, roll < 2 ? BASIS_FORCED : BASIS_WEIGHED);
        else if (roll < 40)
            pair_newest_with(&batch, earlier,
                             roll < 6   ? MATCH_LINK
                             : roll < 8 ? MATCH_CANNOT_LINK
                                        : MATCH_CONFLICT,
                             BASIS_WEIGHED);
    }
    execute(&batch);
}

TEST_EACH(the_kept_counts_between_clusters_equal_a_count_of_all_pairs, 12)
{
    start(_i, "0.25");
    size_t steps_with_tallies = 0;
    while (record_count < RECORDS) {
        add_record_of_three_entities();
        if (!random_below(&dice, 15)) {
            struct batch batch = {.header.first_record = record_count};
            add_deletion(&batch, random_below(&dice, record_count));
            execute(&batch);
        }
        steps_with_tallies += grouping->support.tallies.count > 0;
        for (int tries = 0; tries < 6; tries++) {
            uint32_t a = forest_root(&grouping->forest, random_below(&dice, record_count)),
                     b = forest_root(&grouping->forest, random_below(&dice, record_count));
            if (a != b)
                check_count(a, b);
        }
    }
    ck_assert_uint_gt(steps_with_tallies, RECORDS / 2);
    rig_close(&rig);
}

static bool spread(uint32_t *pieces, const uint32_t *clusters, uint32_t a, uint32_t b)
{
    if (is_deleted[a] || is_deleted[b] || clusters[a] != clusters[b] || pieces[a] == pieces[b])
        return false;
    pieces[a] = pieces[b] = min_u32(pieces[a], pieces[b]);
    return true;
}

/* Gives each record the least number that it can reach within its former cluster. */
static void find_pieces(uint32_t *pieces, const uint32_t *clusters)
{
    for (uint32_t record = 0; record < record_count; record++)
        pieces[record] = record;
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = 0; i < pairs.count; i++)
            has_spread |= spread(pieces, clusters, pairs.items[i].earlier, pairs.items[i].later);
        for (uint32_t later = 0; later < record_count; later++)
            for (uint32_t earlier = 0; earlier < later; earlier++)
                has_spread |= are_same[earlier][later] && spread(pieces, clusters, earlier, later);
    }
}

static uint32_t stored_oldest(uint32_t record)
{
    while (stored_older[record] != record)
        record = stored_older[record];
    return record;
}

static void delete_some_and_check(void)
{
    uint32_t clusters[RECORDS] = {0}, pieces[RECORDS] = {0};
    for (uint32_t record = 0; record < record_count; record++)
        clusters[record] = oldest_of(record);
    struct batch batch = {.header.first_record = record_count};
    for (uint32_t count = 1 + random_below(&dice, 3); count; count--)
        add_deletion(&batch, random_below(&dice, record_count));
    execute(&batch);
    find_pieces(pieces, clusters);
    for (uint32_t record = 0; record < record_count; record++) {
        ck_assert_uint_eq(oldest_of(record), pieces[record]);
        ck_assert_uint_eq(stored_oldest(record), pieces[record]);
    }
}

TEST_EACH(a_deletion_leaves_the_connected_pieces_in_memory_and_in_redis, 24)
{
    start(_i, _i % 2 ? "0" : "0.1");
    while (record_count < RECORDS) {
        struct batch batch = with_new_record();
        for (uint32_t earlier = 0; earlier + 1 < record_count; earlier++)
            if (random_below(&dice, record_count) < 1 + (uint32_t)_i % 3)
                pair_newest_with(&batch, earlier, MATCH_LINK, BASIS_WEIGHED);
        execute(&batch);
        uint32_t other = random_below(&dice, record_count);
        if (!random_below(&dice, 6) && other + 1 < record_count && !is_deleted[other]) {
            batch = (struct batch){.header.first_record = record_count};
            add_decision(&batch, other, record_count - 1, ANSWER_SAME);
            execute(&batch);
        }
        if (!random_below(&dice, 4))
            delete_some_and_check();
    }
    rig_close(&rig);
}

TEST(deleting_a_member_of_a_large_cluster_writes_only_its_own_pointer)
{
    start(1, "0");
    while (record_count < RECORDS) {
        struct batch batch = with_new_record();
        for (uint32_t earlier = record_count > 3 ? record_count - 3 : 0; earlier + 1 < record_count;
             earlier++)
            pair_newest_with(&batch, earlier, MATCH_LINK, BASIS_WEIGHED);
        execute(&batch);
    }
    struct batch batch = {.header.first_record = record_count};
    add_deletion(&batch, RECORDS / 2);
    pointers_written = 0;
    execute(&batch);
    ck_assert_uint_eq(pointers_written, 1);
    ck_assert_uint_eq(stored_oldest(RECORDS - 1), 0);
    rig_close(&rig);
}

/* 0 and 1 are of one input, and so are 2 and 3. No link connects the two pairs, but they compete all the
 * same. */
TEST(of_two_links_to_records_that_a_decision_joins_the_better_goes_first)
{
    start(1, "0");
    while (record_count < 4) {
        struct batch batch = with_new_record();
        array_push(&grouping->inputs, (record_count - 1) / 2);
        grouping->one_to_one = true;
        if (record_count > 2)
            buffer_append(
                &batch.parts[PART_MATCHES],
                &(struct match){record_count - 3, record_count - 1, 0.2 * record_count, .kind = MATCH_LINK},
                sizeof(struct match));
        execute(&batch);
    }
    struct batch batch = {.header.first_record = record_count};
    add_decision(&batch, 0, 1, ANSWER_SAME);
    execute(&batch);
    ck_assert_uint_eq(oldest_of(3), 0);
    ck_assert_uint_eq(oldest_of(2), 2);
    rig_close(&rig);
}
