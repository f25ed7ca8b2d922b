/* The cluster bolt, fed with links by hand. */
#include "bolts/bolts.h"
#include "bolts/cluster/grouping.h"
#include "common/base/random.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

static struct rig rig;
static struct schema schema;
static uint32_t record_count;

/* Records are named a, b, c... and have one field. */
static void open_with(const char *const *fields, uint32_t count)
{
    text_list_add(&schema.names, "document");
    array_push(&schema.evidence, 0);
    rig_open_with(&rig, &cluster_bolt, (struct bolt_context){.schema = &schema, .events = true}, NULL, NULL);
    struct batch batch = {.header.record_count = record_count = count};
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&batch.parts[PART_RECORDS], "%c%c%s%c", 'a' + i, 0, fields ? fields[i] : "", 0);
    rig_execute(&rig, &batch);
    batch_free(&batch);
}

static const char *events_of(struct batch *batch)
{
    rig_execute(&rig, batch);
    batch_free(batch);
    return buffer_text(&rig.output.parts[PART_EVENTS]);
}

/* `links` is such as "ab ac bc". Returns the events. */
static const char *link_with(const char *links, enum match_basis basis, uint32_t flags)
{
    struct batch batch = {.header = {.first_record = record_count, .flags = flags}};
    for (size_t at = 0; at < strlen(links); at += 3)
        buffer_append(&batch.parts[PART_MATCHES],
                      &(struct match){(uint32_t)(links[at] - 'a'), (uint32_t)(links[at + 1] - 'a'), 0.9,
                                      MATCH_LINK, .basis = basis},
                      sizeof(struct match));
    return events_of(&batch);
}

static const char *link(const char *links)
{
    return link_with(links, BASIS_WEIGHED, 0);
}

static const char *delete (char id)
{
    struct batch batch = {.header.first_record = record_count};
    buffer_append(&batch.parts[PART_DELETIONS], &(uint32_t){(uint32_t)(id - 'a')}, sizeof(uint32_t));
    return events_of(&batch);
}

#define MERGE(kept, merged) "{\"event\":\"merge\",\"cluster_id\":\"" kept "\",\"merged_id\":\"" merged "\"}\n"
#define TWO_GROUPS "ab ac bc ad bd cd ef eg fg eh fh gh"

TEST(a_cluster_keeps_its_oldest_records_id)
{
    open_with(NULL, 4);
    ck_assert_str_eq(link("bc"), MERGE("b", "c"));
    ck_assert_str_eq(link("ad bd cd"), MERGE("b", "d") MERGE("a", "b"));
    rig_close(&rig);
}

TEST(one_record_does_not_chain_two_groups_but_more_evidence_joins_them)
{
    open_with(NULL, 11);
    link(TWO_GROUPS);
    ck_assert_str_eq(link("ai bi ci ei"), MERGE("a", "i"));
    ck_assert_uint_eq(BATCH_COUNT(&rig.output, PART_MATCHES, struct match), 3);
    ck_assert_str_eq(link("aj bj cj dj ej fj"), MERGE("a", "j"));
    ck_assert_str_eq(link("ak bk ck dk ek fk gk hk"), MERGE("a", "k") MERGE("a", "e"));
    rig_close(&rig);
}

TEST(an_amendment_joins_old_records_and_leaves_the_other_links)
{
    open_with(NULL, 5);
    link("ab de");
    const struct match amendment[] = {{.later = 5, .kind = MATCH_AMENDMENT_BEGINS},
                                      {1, 2, 0.9, .kind = MATCH_LINK},
                                      {0, 2, 0.9, .kind = MATCH_LINK},
                                      {.kind = MATCH_REVISION_ENDS}};
    struct batch batch = {.header.first_record = record_count};
    buffer_append(&batch.parts[PART_MATCHES], amendment, sizeof amendment);
    ck_assert_str_eq(events_of(&batch), MERGE("a", "c"));
    ck_assert_uint_eq(BATCH_COUNT(&rig.output, PART_MATCHES, struct match), 2);
    rig_close(&rig);
}

TEST(a_forced_link_needs_no_support)
{
    open_with(NULL, 8);
    link(TWO_GROUPS);
    ck_assert_str_eq(link_with("dh", BASIS_FORCED, 0), MERGE("a", "e"));
    rig_close(&rig);
}

TEST(a_score_of_one_is_no_reason_to_do_without_support)
{
    open_with(NULL, 8);
    link(TWO_GROUPS);
    struct batch batch = {.header.first_record = record_count};
    buffer_append(&batch.parts[PART_MATCHES], &(struct match){3, 7, 1, .kind = MATCH_LINK},
                  sizeof(struct match));
    ck_assert_str_eq(events_of(&batch), "");
    rig_close(&rig);
}

TEST(a_records_links_may_span_pieces)
{
    open_with(NULL, 9);
    link(TWO_GROUPS);
    ck_assert_str_eq(link_with("ai", BASIS_WEIGHED, BATCH_MORE), "");
    ck_assert_str_eq(link("ei fi gi"), MERGE("e", "i"));
    rig_close(&rig);
}

TEST(a_deletion_splits_only_what_it_held_together)
{
    open_with(NULL, 5);
    link("ab bc cd ce de");
    ck_assert_str_eq(delete ('e'), "");
    ck_assert_str_eq(delete ('b'), "{\"event\":\"split\",\"cluster_id\":\"a\",\"into\":[\"a\",\"c\"]}\n");
    ck_assert_str_eq(delete ('c'), "{\"event\":\"split\",\"cluster_id\":\"c\",\"into\":[\"d\"]}\n");
    ck_assert_str_eq(link("cd"), "");
    rig_close(&rig);
}

TEST(a_batchs_deletions_split_each_cluster_once)
{
    open_with(NULL, 7);
    link("ab bc cd de fg");
    struct batch batch = {.header.first_record = record_count};
    buffer_append(&batch.parts[PART_DELETIONS], (uint32_t[]){3, 5, 1, 6}, 4 * sizeof(uint32_t));
    ck_assert_str_eq(events_of(&batch),
                     "{\"event\":\"split\",\"cluster_id\":\"a\",\"into\":[\"a\",\"c\",\"e\"]}\n");
    rig_close(&rig);
}

static const char *const cpfs[] = {"111.444.777-35", "", "529.982.247-25", "11144477735", "111.444.777-36"};

TEST(two_valid_cpfs_stay_apart_even_through_a_chain)
{
    open_with(cpfs, 5);
    ck_assert_str_eq(link("ab"), MERGE("a", "b"));
    ck_assert_str_eq(link_with("bc", BASIS_FORCED, 0), "");
    ck_assert_str_eq(link("ad ae"), MERGE("a", "d") MERGE("a", "e"));
    rig_close(&rig);
}

TEST(fillers_and_a_mistyped_first_value_do_not_hide_a_column_of_cpfs)
{
    open_with(
        (const char *[]){"111.444.777-36", "000.000.000-00", "999.999.999-99", "unknown", cpfs[0], cpfs[2]},
        6);
    ck_assert_str_eq(link("ef"), "");
    rig_close(&rig);
}

TEST(phones_that_pass_for_cpfs_forbid_nothing)
{
    open_with((const char *[]){cpfs[3], "52998224725", "11987654321", "11987654322", "11987654323"}, 5);
    ck_assert_str_eq(link("ab"), MERGE("a", "b"));
    rig_close(&rig);
}

TEST(a_deleted_records_cpf_forbids_nothing)
{
    open_with(cpfs, 3);
    link("ab");
    delete ('a');
    ck_assert_str_eq(link("bc"), MERGE("b", "c"));
    rig_close(&rig);
}

TEST(a_query_gets_the_matches_that_no_veto_forbids_and_changes_nothing)
{
    open_with(cpfs, 3);
    struct batch query = {.header = {.first_record = 3, .record_count = 1, .flags = BATCH_QUERY}};
    buffer_format(&query.parts[PART_RECORDS], "query%c%s%c", 0, cpfs[2], 0);
    buffer_append(&query.parts[PART_MATCHES],
                  (struct match[]){{0, 3, 0.9, .kind = MATCH_LINK},
                                   {1, 3, 0.9, .kind = MATCH_LINK},
                                   {2, 3, 0.9, .kind = MATCH_LINK}},
                  3 * sizeof(struct match));
    ck_assert_str_eq(events_of(&query), "");
    ck_assert_uint_eq(BATCH_COUNT(&rig.output, PART_MATCHES, struct match), 2);
    ck_assert_uint_eq(BATCH_ITEMS(&rig.output, PART_MATCHES, struct match)->earlier, 1);
    ck_assert_uint_eq(rig.output.parts[PART_WRITES].size, 0);
    ck_assert_str_eq(link("ab"), MERGE("a", "b"));
    rig_close(&rig);
}

enum {
    CROWD = 16
};

/* The naive reading of the decisions: whether a chain of `same` ties each two records. */
static void tie(enum answer decided[CROWD][CROWD], bool tied[CROWD][CROWD])
{
    for (int a = 0; a < CROWD; a++)
        for (int b = 0; b < CROWD; b++)
            tied[a][b] = a == b || decided[a][b] == ANSWER_SAME;
    for (int via = 0; via < CROWD; via++)
        for (int a = 0; a < CROWD; a++)
            for (int b = 0; b < CROWD; b++)
                tied[a][b] |= tied[a][via] && tied[via][b];
}

static enum answer naively_implied(enum answer decided[CROWD][CROWD], uint32_t a, uint32_t b)
{
    bool tied[CROWD][CROWD];
    tie(decided, tied);
    for (int x = 0; x < CROWD; x++)
        for (int y = 0; y < CROWD; y++)
            if (tied[a][x] && tied[b][y] && decided[x][y] == ANSWER_DIFFERENT)
                return ANSWER_DIFFERENT;
    return tied[a][b] ? ANSWER_SAME : ANSWER_NONE;
}

TEST_EACH(every_decision_holds_whatever_links_and_decisions_come, 30)
{
    open_with(NULL, CROWD);
    struct grouping *grouping = rig.bolt.state; /* the first member of the bolt's state */
    grouping->one_to_one = _i % 3 == 0;
    for (uint32_t record = 0; record < CROWD; record++)
        array_push(&grouping->inputs, record % 4);
    struct random random = {(uint64_t)_i};
    enum answer decided[CROWD][CROWD] = {0};
    for (int step = 0; step < 150; step++) {
        uint32_t b = 1 + random_below(&random, CROWD - 1), a = random_below(&random, b);
        enum answer answer = random_below(&random, ANSWER_COUNT), implied = naively_implied(decided, a, b);
        ck_assert_int_eq(ledger_implies(&grouping->decisions, a, b, NULL), implied);
        struct decision decision = {a, b, .answer = answer};
        struct batch batch = {.header.first_record = CROWD};
        if (step % 2) {
            struct match match = {a, b, 0.5 + random_below(&random, 50) / 100.0, .kind = MATCH_LINK};
            buffer_append(&batch.parts[PART_MATCHES], &match, sizeof match);
        } else if (!decision_binds(&decision) || !implied || implied == answer) {
            decided[a][b] = decided[b][a] = answer;
            buffer_append(&batch.parts[PART_DECISIONS], &decision, sizeof decision);
        }
        events_of(&batch);
        for (uint32_t y = 0; y < CROWD; y++)
            for (uint32_t x = 0; x < y; x++)
                if (decided[x][y] == ANSWER_SAME || decided[x][y] == ANSWER_DIFFERENT)
                    ck_assert_int_eq(grouping_unites(grouping, &(struct match){.earlier = x, .later = y}),
                                     decided[x][y] == ANSWER_SAME);
    }
    rig_close(&rig);
}
