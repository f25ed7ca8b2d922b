#include "redis/writer.h"
#include "runtime/sinks/outbox.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

/* Its state is a buffer. It delivers at most as many bytes at a time as its settings say. */
static int collect(struct sink *sink, const char *events, size_t size, bool must_finish, struct error *error)
{
    (void)error;
    size = must_finish ? size : min_size(size, *(const size_t *)sink->settings);
    buffer_append(sink->state, events, size);
    *sink->position += size;
    return 0;
}

TEST(after_a_crash_each_sink_goes_on_from_its_own_position)
{
    static const struct sink_type fast = {"fast", .deliver = collect},
                                  slow = {"slow", .awaits_disk = true, .deliver = collect};
    static const size_t all = SIZE_MAX, one_line = 2;
    struct redis_address address;
    assert_ok(redis_address_parse(&address, own_redis_start(NULL).url, &test_error));
    struct store *store = store_open(&address, "s", &test_error);
    redis_cli("HSET", "s:meta", "epoch", "1");
    struct buffer got[2] = {0}, writes = {0};
    for (int life = 0; life < 2; life++) {
        _Atomic uint64_t positions[2] = {0};
        struct outbox outbox = {store, .folder = "."};
        array_push(&outbox.outlets, {&fast, .sink = {&all, &positions[0], .state = &got[0]}});
        array_push(&outbox.outlets, {&slow, .sink = {&one_line, &positions[1], .state = &got[1]}});
        assert_ok(outbox_open(&outbox, &test_error));
        for (int batch = 0; batch < 2; batch++, writes.size = 0) {
            assert_ok(outbox_deliver(&outbox, life, &test_error));
            outbox_write(&outbox, &(struct buffer){(char *)"a\nb\nc\n", life || batch ? 0 : 6, 0}, &writes);
            assert_ok(writer_commit(store, 1, &writes, &test_error));
        }
        ck_assert_str_eq(redis_cli("LRANGE", "s:outbox", "0", "-1"), life ? "\n" : "b\nc\n\n");
        outbox_close(&outbox);
    }
    ck_assert_str_eq(test_keep_text(&got[0]), "a\nb\nc\n");
    ck_assert_str_eq(test_keep_text(&got[1]), "a\nb\nc\n");
    buffer_free(&writes);
    store_close(store);
}
