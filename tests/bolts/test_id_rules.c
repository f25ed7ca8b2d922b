/* The cluster bolt's stable ids, against the rules applied naively, on random links, updates and deletions.
 */
#include "bolts/bolts.h"
#include "bolts/cluster/state.h"
#include "common/base/json_members.h"
#include "common/base/random.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

#define RECORDS 150
#define IDS (4 * RECORDS)

static struct rig rig;
static struct schema schema;
static struct cluster_state *state;
static struct random dice;

/* By record. A record's id is its age, which an update keeps. */
static uint32_t record_count, ages[RECORDS];
static bool is_live[RECORDS];
static uint64_t carried[RECORDS];

static uint64_t last_id, heard[RECORDS], successors[IDS]; /* the last two from the events, by age and by id */
static size_t splits, merges;

static uint32_t cluster_of(uint32_t record)
{
    return forest_oldest(&state->grouping.forest, record);
}

static void listen_to(struct buffer *events)
{
    char *rest = buffer_text(events);
    for (const char *line; *(line = strsep(&rest, "\n"));) {
        json_t *event = json_loads(line, 0, NULL);
        uint64_t id = cluster_id_parse(text_in(event, "cluster_id"));
        if (*text_in(event, "id"))
            heard[strtoul(text_in(event, "id"), NULL, 10)] = id;
        successors[cluster_id_parse(text_in(event, "merged_id"))] = id;
        splits += !strcmp(text_in(event, "event"), "split");
        merges += !strcmp(text_in(event, "event"), "merge");
        json_decref(event);
    }
}

/* The cluster that has most of the id's records, or among equals the oldest of them. */
static uint32_t heir_of(uint64_t id)
{
    uint32_t heir = NO_RECORD, most = 0;
    for (uint32_t record = 0; record < record_count; record++) {
        uint32_t size = 0;
        if (!is_live[record] || carried[record] != id)
            continue;
        for (uint32_t other = 0; other < record_count; other++)
            size += is_live[other] && carried[other] == id && cluster_of(other) == cluster_of(record);
        if (size > most || (size == most && ages[record] < ages[heir])) {
            heir = record;
            most = size;
        }
    }
    return heir == NO_RECORD ? heir : cluster_of(heir);
}

static void check_ids(void)
{
    uint64_t expected[RECORDS] = {0};
    for (uint64_t id = 1; id <= last_id; id++) {
        uint32_t heir = heir_of(id);
        if (heir != NO_RECORD && expected[heir])
            ck_assert_uint_eq(successors[id], expected[heir]);
        else if (heir != NO_RECORD)
            expected[heir] = id;
    }
    const uint64_t *found = state->stable_ids->carried.items;
    bool is_taken[IDS] = {0};
    for (uint32_t record = 0; record < record_count; record++) {
        if (!is_live[record])
            continue;
        uint64_t id = carried[record] = found[record];
        uint32_t cluster = cluster_of(record);
        ck_assert(id == found[cluster] && id == heard[ages[record]]);
        ck_assert(expected[cluster] ? id == expected[cluster] : id > last_id);
        ck_assert(cluster != record || !is_taken[id]);
        is_taken[id] |= cluster == record;
    }
    last_id = state->stable_ids->last_id;
}

static void add_deletion(struct batch *batch, uint32_t record)
{
    is_live[record] = false;
    buffer_append(&batch->parts[PART_DELETIONS], &record, sizeof record);
}

/* `replaced` is NO_RECORD for a record with a new id. */
static void add_record(struct batch *batch, uint32_t replaced)
{
    uint32_t record = record_count++;
    ages[record] = replaced == NO_RECORD ? record : ages[replaced];
    is_live[record] = true;
    batch->header.record_count++;
    buffer_format(&batch->parts[PART_RECORDS], "%u%cname%c", ages[record], 0, 0);
    if (replaced != NO_RECORD) {
        carried[record] = carried[replaced];
        add_deletion(batch, replaced);
        buffer_append(&batch->parts[PART_AGES], &(struct aged_record){record, ages[record]},
                      sizeof(struct aged_record));
    }
    for (uint32_t earlier = record > 12 ? record - 12 : 0; earlier < record; earlier++)
        if (!random_below(&dice, 7))
            buffer_append(&batch->parts[PART_MATCHES],
                          &(struct match){earlier, record, 0.9, .kind = MATCH_LINK}, sizeof(struct match));
}

/* Each batch is one step: a new record, or some deletions and updates. */
TEST_EACH(ids_follow_the_larger_piece_and_the_older_cluster_and_the_events_tell_of_each, 12)
{
    text_list_add(&schema.names, "name");
    rig_open_with(&rig, &cluster_bolt, (struct bolt_context){.schema = &schema, .events = true}, "stable_ids",
                  "true");
    state = rig.bolt.state;
    dice = (struct random){(uint64_t)_i};
    while (record_count + 3 < RECORDS) {
        uint32_t first = record_count;
        struct batch batch = {.header.first_record = first};
        for (int i = 0; i < 3 && first > 10 && !random_below(&dice, 2); i++) {
            uint32_t record = first - 1 - random_below(&dice, 10);
            if (is_live[record] && random_below(&dice, 2))
                add_record(&batch, record);
            else if (is_live[record])
                add_deletion(&batch, record);
        }
        if (!batch.parts[PART_DELETIONS].size)
            add_record(&batch, NO_RECORD);
        rig_execute(&rig, &batch);
        batch_free(&batch);
        listen_to(&rig.output.parts[PART_EVENTS]);
        check_ids();
    }
    ck_assert(splits && merges);
    rig_close(&rig);
}
