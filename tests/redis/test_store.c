#include "redis/rows.h"
#include "redis/writer.h"
#include "redis/writes.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

static struct own_redis redis;
static struct store *store;
static struct buffer writes;
static const uint64_t epoch = 1;

static void connect_store(void)
{
    struct redis_address address;
    assert_ok(redis_address_parse(&address, redis.url, &test_error));
    ck_assert_ptr_nonnull(store = store_open(&address, "t", &test_error));
}

static void start(void)
{
    redis = own_redis_start(NULL);
    connect_store();
    redis_cli("HSET", "t:meta", "epoch", "1");
}

TEST(text_that_looks_like_a_command_is_stored_as_text)
{
    start();
    write_field(&writes, KEY_FREQUENCIES, "%s\r\nFLUSHALL\r\n", "*1\r\n$8\r\nFLUSHALL\r\n");
    write_begin(&writes, WRITE_RPUSH, KEY_PAIRS); /* with no arguments, so dropped */
    assert_ok(writer_commit(store, epoch, &writes, &test_error));
    ck_assert_str_eq(redis_cli("HGET", "t:frequencies", "%s\r\nFLUSHALL\r\n"), "*1\r\n$8\r\nFLUSHALL\r\n\n");
    ck_assert_str_eq(redis_cli("DBSIZE"), "2\n");
}

static int note_basis(void *bases, const struct match *pair, struct error *error)
{
    (void)error;
    buffer_append_number(bases, pair->basis);
    return 0;
}

TEST(a_pair_keeps_its_basis_whatever_its_score_and_an_older_row_gets_it_from_the_score)
{
    start();
    redis_cli("RPUSH", "t:pairs", "0,1,1", "0,2,0.9999", "0,3,0.999899");
    const struct match pairs[] = {{0, 4, 1, .basis = BASIS_WEIGHED},
                                  {0, 5, 0.9999, .basis = BASIS_WEIGHED},
                                  {0, 6, 0.5, .basis = BASIS_COPIES},
                                  {0, 7, 0.5, .basis = BASIS_FORCED},
                                  {0, 8, 1, .basis = BASIS_FORCED}};
    rows_write_matches(&writes, KEY_PAIRS, pairs, COUNT_OF(pairs));
    assert_ok(writer_commit(store, epoch, &writes, &test_error));
    struct buffer bases = {0};
    assert_ok(rows_each_match(store, KEY_PAIRS, 9, note_basis, &bases, &test_error));
    ck_assert_str_eq(buffer_text(&bases), "210"
                                          "00122");
    ck_assert_str_eq(redis_cli("LRANGE", "t:pairs", "-2", "-1"), "0,7,0.5,0,0,2\n0,8,1\n");
    buffer_free(&bases);
}

static void write_numbers(enum key key, uint32_t first, uint32_t end)
{
    for (uint32_t number = first; number < end; number++)
        write_add_number(write_begin(&writes, WRITE_RPUSH, key), number);
}

static int count_in_place(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    (void)length, (void)error;
    *(size_t *)context += strtoul(value, NULL, 10) == index;
    return 0;
}

TEST(a_long_list_is_replaced_whole_or_not_at_all)
{
    start();
    redis_cli("RPUSH", "t:pairs", "old");
    redis_cli("RPUSH", "t:draft:pairs", "left by a kill");
    write_numbers(KEY_PAIRS, 7, 9);
    write_begin(&writes, WRITE_DEL, KEY_PAIRS);
    write_numbers(KEY_PAIRS, 0, 20000);
    write_numbers(KEY_REJECTS, 0, 1);
    write_numbers(KEY_PAIRS, 20000, 40000);

    redis_cli("ACL", "SETUSER", "default", "-rename");
    ck_assert_int_eq(writer_commit(store, epoch, &writes, &test_error), -1);
    ck_assert_str_eq(redis_cli("LRANGE", "t:pairs", "0", "-1"), "old\n");
    ck_assert_str_eq(redis_cli("EXISTS", "t:rejects"), "0\n");

    redis_cli("ACL", "SETUSER", "default", "+rename");
    store_close(store);
    connect_store();
    assert_ok(writer_commit(store, epoch, &writes, &test_error));
    size_t in_place = 0;
    assert_ok(store_list_each(store, KEY_PAIRS, 0, SIZE_MAX, count_in_place, &in_place, &test_error));
    ck_assert_uint_eq(in_place, 40000);
    ck_assert_str_eq(redis_cli("LLEN", "t:pairs"), "40000\n");
    ck_assert_str_eq(redis_cli("EXISTS", "t:rejects", "t:draft:pairs"), "1\n");
}

TEST(a_commit_from_an_earlier_epoch_changes_nothing)
{
    start();
    redis_cli("HINCRBY", "t:meta", "epoch", "1");
    write_add_text(write_begin(&writes, WRITE_RPUSH, KEY_PAIRS), "0,1,1");
    ck_assert_int_eq(writer_commit(store, epoch, &writes, &test_error), -1);
    ck_assert_str_eq(redis_cli("EXISTS", "t:pairs"), "0\n");
}

TEST(an_error_inside_a_transaction_is_noticed)
{
    start();
    redis_cli("SET", "t:pairs", "someone else's");
    write_add_text(write_begin(&writes, WRITE_RPUSH, KEY_PAIRS), "0,1,1");
    ck_assert_int_eq(writer_commit(store, epoch, &writes, &test_error), -1);
    assert_contains(test_error.message, "--name");
}

static int expect_index(void *visited, size_t index, const char *value, size_t length, struct error *error)
{
    uint64_t number;
    ++*(size_t *)visited;
    return length && text_to_u64(value, &number) && number == index
               ? 0
               : error_set(error, STATUS_FAILED, "item %zu is %s", index, value);
}

static const size_t ranges[][3] = {
    {0, SIZE_MAX, 4096}, {5, 2048, 2048}, {1, 4000, 4000}, {4000, 500, 96}, {7, 0, 0}};

TEST_EACH(a_list_is_read_across_its_pages, COUNT_OF(ranges))
{
    start();
    struct write write = write_begin(&writes, WRITE_RPUSH, KEY_RECORDS);
    for (uint64_t i = 0; i < 4096; i++)
        write_add_number(write, i);
    assert_ok(writer_commit(store, epoch, &writes, &test_error));
    size_t visited = 0;
    assert_ok(store_list_each(store, KEY_RECORDS, ranges[_i][0], ranges[_i][1], expect_index, &visited,
                              &test_error));
    ck_assert_uint_eq(visited, ranges[_i][2]);
}

TEST(a_lost_connection_is_worth_a_retry)
{
    start();
    own_redis_kill(&redis);
    ck_assert_int_eq(writer_commit(store, epoch, &writes, &test_error), -1);
    ck_assert_int_eq(test_error.status, STATUS_RETRY);
}
