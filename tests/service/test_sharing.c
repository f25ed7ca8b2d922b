/* Many commands at once on one state. */
#include "tests/support/corpus.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define ASKERS 20

TEST_EACH(look_ups_at_once_all_answer_and_a_run_among_them_waits, 2)
{
    const char *flag = _i ? "--redis" : "--state", *home = _i ? own_redis_start(NULL).url : "state";
    write_text("monday.csv", "id,name\n1,ana paz\n2,rui luz\n");
    write_text("tuesday.csv", "id,name\n3,rui luz\n");
    doppel_ok("run", "monday.csv", "--topology", "jaccard", flag, home);
    struct process askers[ASKERS], run = {0};
    for (size_t i = 0; i < ASKERS; i++) {
        askers[i] = doppel_start("match", flag, home, "name=ana paz");
        if (i == ASKERS / 4)
            run = doppel_start("run", "tuesday.csv", "--topology", "jaccard", flag, home);
    }
    for (size_t i = 0; i < ASKERS; i++)
        assert_contains(expect_success(process_finish(&askers[i])).out, "{\"id\":\"1\"");
    expect_success(process_finish(&run));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "2,3\n");
}

TEST(a_writer_of_the_last_release_is_still_noticed)
{
    const char *url = own_redis_start(NULL).url;
    struct process old =
        process_start(WORDS("redis-cli", "-s", "redis.sock", "SUBSCRIBE", "jaccard:writer:0"));
    process_read_line(&old);
    struct outcome outcome =
        doppel_with_input("id,name\n1,ana\n", "run", "-", "--topology", "jaccard", "--redis", url);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "another doppel is writing");
}
