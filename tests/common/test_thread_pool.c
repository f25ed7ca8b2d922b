#include "common/base/thread_pool.h"
#include "tests/support/test.h"

#define MOST_ITEMS 700

struct tally {
    unsigned visits[MOST_ITEMS];
    size_t by_thread[MOST_THREADS];
};

static void visit(void *context, uint32_t thread, size_t first, size_t end)
{
    struct tally *tally = context;
    for (size_t item = first; item < end; item++)
        tally->visits[item]++;
    tally->by_thread[thread] += end - first;
}

static const uint32_t sizes[] = {1, 2, 7};

TEST_EACH(every_item_is_done_once_before_the_loop_returns, COUNT_OF(sizes))
{
    struct thread_pool *pool = thread_pool_open(sizes[_i]);
    ck_assert_uint_eq(thread_pool_size(pool), sizes[_i]);
    unsigned wrong = 0;
    for (size_t count = 0; count < MOST_ITEMS; count++) {
        struct tally tally = {0};
        size_t done = 0;
        thread_pool_run(pool, count, 1 + count % 9, visit, &tally);
        for (size_t item = 0; item < MOST_ITEMS; item++)
            wrong += tally.visits[item] != (item < count);
        for (uint32_t thread = 0; thread < sizes[_i]; thread++)
            done += tally.by_thread[thread];
        wrong += done != count;
    }
    ck_assert_uint_eq(wrong, 0);
    thread_pool_close(pool);
}

struct line {
    bool is_prepared[MOST_ITEMS];
    size_t followed, out_of_turn;
};

static void prepare(void *context, uint32_t thread, size_t item, size_t end)
{
    (void)thread, (void)end;
    ((struct line *)context)->is_prepared[item] = true;
}

static void follow(void *context, uint32_t thread, size_t item, size_t end)
{
    (void)thread, (void)end;
    struct line *line = context;
    line->out_of_turn += item != line->followed++ || !line->is_prepared[item];
}

TEST_EACH(a_second_task_gets_each_item_in_order_after_the_first, COUNT_OF(sizes))
{
    struct thread_pool *pool = thread_pool_open(sizes[_i]);
    size_t wrong = 0;
    for (size_t count = 0; count < MOST_ITEMS; count += 7) {
        struct line line = {0};
        thread_pool_run_then(pool, count, prepare, follow, &line);
        wrong += line.out_of_turn + (line.followed != count);
    }
    ck_assert_uint_eq(wrong, 0);
    thread_pool_close(pool);
}
