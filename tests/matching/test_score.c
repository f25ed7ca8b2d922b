/* The score bolt on its own. */
#include "bolts/bolts.h"
#include "common/tuples/pair.h"
#include "redis/store.h"
#include "tests/support/own_redis.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

static struct schema schema;

static void open_score(struct rig *rig)
{
    struct redis_address address;
    assert_ok(redis_address_parse(&address, own_redis_start(NULL).url, &test_error));
    text_list_add(&schema.names, "name");
    array_push(&schema.evidence, 0);
    struct bolt_context context = {.schema = &schema, .store = store_open(&address, "test", &test_error)};
    rig_open_with(rig, &score_bolt, context, NULL, NULL);
    assert_ok(score_bolt.restore(&rig->bolt, &test_error));
    store_close(context.store);
}

/* Sends one record with record 0 as its candidate, and returns the score of that pair, or 0. */
static double score_against_first(struct rig *rig, uint32_t number, const char *name, uint32_t flags)
{
    struct batch batch = {.header = {.first_record = number, .record_count = 1, .flags = flags}};
    buffer_format(&batch.parts[PART_RECORDS], "id%c%s%c", 0, name, 0);
    if (number)
        buffer_append(&batch.parts[PART_MATCHES], &(struct match){0, number, 0.5, .kind = MATCH_LINK},
                      sizeof(struct match));
    const struct batch *output = rig_execute(rig, &batch);
    batch_free(&batch);
    return output->parts[PART_MATCHES].size ? BATCH_ITEMS(output, PART_MATCHES, struct match)->score : 0;
}

TEST(candidates_wait_for_the_end_of_the_warm_up)
{
    struct rig rig;
    open_score(&rig);
    score_against_first(&rig, 0, "ana paz", 0);
    ck_assert_double_eq(score_against_first(&rig, 1, "anna paz", 0), 0);
    const struct batch *output = rig_flush(&rig);
    const struct match *said = BATCH_ITEMS(output, PART_MATCHES, struct match);
    ck_assert_uint_eq(BATCH_COUNT(output, PART_MATCHES, struct match), 3);
    ck_assert(said[0].kind == MATCH_REVISION_BEGINS && said[1].kind == MATCH_LINK &&
              said[2].kind == MATCH_REVISION_ENDS);
    ck_assert_double_gt(score_against_first(&rig, 2, "ana paz", 0), 0.5);
    rig_close(&rig);
}

TEST_EACH(a_query_is_answered_in_the_warm_up_and_after_and_leaves_no_trace, 2)
{
    struct rig rig;
    open_score(&rig);
    score_against_first(&rig, 0, "ana paz", 0);
    if (_i)
        rig_flush(&rig);
    double score = score_against_first(&rig, 1, "anna paz", BATCH_QUERY);
    ck_assert_double_gt(score, 0.5);
    ck_assert_uint_eq(rig.output.parts[PART_WRITES].size, 0);
    for (int i = 0; i < 10; i++)
        ck_assert_double_lt(score_against_first(&rig, 1, test_format("ana rui%d", i), BATCH_QUERY), score);
    ck_assert_double_eq(score_against_first(&rig, 1, "anna paz", BATCH_QUERY), score);
    rig_close(&rig);
}
