/* The published algorithms as running topologies. */
#include "redis/store.h"
#include "runtime/supervisor/backend.h"
#include "tests/support/process.h"
#include "tests/support/report.h"
#include "tests/support/test.h"

static const char *const topologies[] = {"rijoin", "rijoin-plus"};

#define PEOPLE                                                                                               \
    "id,text\na,ana lima rua sol 7 centro\nb,bia rocha rua lua 9 centro\nc,7 Sol rua Lima Ana Centro\n"
#define REORDERINGS "run.nodes.2.counters.reorderings"

TEST_EACH(a_pair_that_shares_many_terms_is_reported_once, 2)
{
    write_text("in.csv", PEOPLE);
    doppel_ok("run", "in.csv", "--topology", topologies[_i]);
    ck_assert_str_eq(read_text("out/pairs.csv"), "id_a,id_b,score,run\na,c,1,1\n");
    /* a and b share 2 terms, b and c 2, a and c 6. */
    ck_assert_double_eq(report_number("out", "run.nodes.2.tuples_out"), 10);
    ck_assert_uint_eq(json_array_size(report_member("out", "run.nodes")), 5 + (size_t)_i);
}

TEST_EACH(the_frequencies_are_in_redis, 2)
{
    write_text("in.csv", PEOPLE);
    doppel_ok("run", "in.csv", "--topology", topologies[_i], "--state", "state");
    struct backend backend = {.lock = -1};
    assert_ok(backend_open(&backend, "state", NULL, BACKEND_READ, &test_error));
    struct store *store = backend_connect(&backend, topologies[_i], &test_error);
    static const char *const terms[] = {"absent", "bia", "ana", "rua"};
    for (uint64_t expected = 0, count; expected < COUNT_OF(terms); expected++) {
        assert_ok(store_hash_get_number(store, KEY_FREQUENCIES, terms[expected], &count, &test_error));
        ck_assert_uint_eq(count, expected);
    }
    store_close(store);
    backend_close(&backend);
}

/* The blocks have 1 + 1, then 2 + 2, then 3 records. The second record's "b" passes "a", and its "a" does not
 * pass back, which takes the third record. */
TEST(rijoin_sorts_every_block_and_rijoin_plus_those_whose_term_moved)
{
    write_text("in.csv", "text\na b\nb a\na\n");
    doppel_ok("run", "in.csv", "--topology", "rijoin");
    ck_assert_double_eq(report_number("out", REORDERINGS), 2 + 4 + 3);
    doppel_ok("run", "in.csv", "--topology", "rijoin-plus");
    ck_assert_double_eq(report_number("out", REORDERINGS), 2 + 2 + 3);
}

TEST(rijoin_plus_reorders_less_than_rijoin_and_jaccard_under_a_tenth_as_much)
{
    doppel_ok("generate", "--originals", "1000", "--duplicates", "100", "--out", "in.csv");
    doppel_ok("run", "in.csv", "--topology", "rijoin", "--out", "rijoin");
    doppel_ok("run", "in.csv", "--topology", "rijoin-plus", "--out", "plus");
    doppel_ok("run", "in.csv", "--topology", "jaccard", "--out", "jaccard");
    ck_assert_double_lt(report_number("plus", REORDERINGS), report_number("rijoin", REORDERINGS));
    ck_assert_double_lt(report_number("jaccard", REORDERINGS), report_number("rijoin", REORDERINGS) / 10);
}

static const char *pairs_without_runs(const char *path)
{
    return expect_success(process_run(NULL, WORDS("cut", "-d,", "-f1-3", path))).out;
}

TEST_EACH(a_restart_and_small_pieces_change_no_pair, 2)
{
    const char *all = doppel_ok("generate", "--originals", "200", "--duplicates", "200").out;
    write_text("all.csv", all);
    write_bytes("half.csv", all, (size_t)(strchr(all + strlen(all) / 2, '\n') + 1 - all));
    doppel_ok("run", "all.csv", "--topology", topologies[_i], "--out", "once");
    doppel_ok("run", "half.csv", "--topology", topologies[_i], "--state", "state");
    doppel_ok("run", "all.csv", "--topology", topologies[_i], "--state", "state", "--set",
              "queue_bytes=65536");
    ck_assert_double_gt(report_number("once", "pairs.count"), 100);
    ck_assert_str_eq(pairs_without_runs("out/pairs.csv"), pairs_without_runs("once/pairs.csv"));
}

TEST_EACH(replacing_a_record_is_refused, 2)
{
    write_text("in.csv", PEOPLE "a,ana souza\n");
    struct outcome run =
        doppel("run", "in.csv", "--topology", topologies[_i], "--set", "on_repeated_id=update");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "cannot replace, delete or look one up");
}
