#include "common/base/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "common/base/heartbeat.h"
#include "common/base/memory.h"
#include "common/base/numbers.h"

struct member {
    struct thread_pool *pool;
    uint32_t number;
    pthread_t thread;
};

struct thread_pool {
    uint32_t size;
    struct member *members; /* the first is the caller's own thread */
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_idle;
    bool is_closing;
    uint32_t working; /* how many of the other threads are inside the loop */

    /* The loop in hand. A thread may join it only while `is_open` is set. */
    bool is_open;
    thread_task *task;
    void *context;
    size_t count, step;
    atomic_size_t next;
};

static void take_items(struct thread_pool *pool, uint32_t thread)
{
    for (size_t first; (first = atomic_fetch_add(&pool->next, pool->step)) < pool->count; heartbeat())
        pool->task(pool->context, thread, first, min_size(first + pool->step, pool->count));
}

static void *work(void *untyped)
{
    const struct member *member = untyped;
    struct thread_pool *pool = member->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (!pool->is_open) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        pool->working++;
        pthread_mutex_unlock(&pool->lock);
        take_items(pool, member->number);
        pthread_mutex_lock(&pool->lock);
        pool->is_open = false;
        if (!--pool->working)
            pthread_cond_signal(&pool->is_idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static uint32_t count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (uint32_t)CPU_COUNT(&cores);
}

struct thread_pool *thread_pool_open(uint32_t threads)
{
    uint32_t wanted = min_u32(threads ? threads : count_cores(), MOST_THREADS);
    struct thread_pool *pool = memory_zeroed(1, sizeof *pool);
    pool->members = memory_zeroed(wanted, sizeof *pool->members);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->is_idle, NULL);

    /* Signals are for the caller's thread. If the system refuses a thread, the others do its share. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (pool->size = 1; pool->size < wanted; pool->size++) {
        struct member *member = &pool->members[pool->size];
        *member = (struct member){.pool = pool, .number = pool->size};
        if (pthread_create(&member->thread, NULL, work, member))
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pool;
}

void thread_pool_close(struct thread_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 1; i < pool->size; i++)
        pthread_join(pool->members[i].thread, NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->is_idle);
    pthread_mutex_destroy(&pool->lock);
    free(pool->members);
    free(pool);
}

uint32_t thread_pool_size(const struct thread_pool *pool)
{
    return pool->size;
}

void thread_pool_run(struct thread_pool *pool, size_t count, size_t step, thread_task *task, void *context)
{
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->step = step;
    atomic_store(&pool->next, 0);
    pool->is_open = count > step;
    if (pool->is_open)
        pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);

    take_items(pool, 0);

    pthread_mutex_lock(&pool->lock);
    pool->is_open = false;
    while (pool->working)
        pthread_cond_wait(&pool->is_idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

struct sequence {
    thread_task *task, *then;
    void *context;
    pthread_mutex_t lock;
    bool *is_ready; /* by item, and one more that never is */
    size_t next;    /* for the second task */
    bool is_taken;  /* some thread is running that */
};

/* No thread waits for another: whichever finishes the item that is due runs the second task, as far as it
 * can.
 */
static void run_both(void *untyped, uint32_t thread, size_t item, size_t end)
{
    struct sequence *sequence = untyped;
    sequence->task(sequence->context, thread, item, end);
    pthread_mutex_lock(&sequence->lock);
    sequence->is_ready[item] = true;
    while (!sequence->is_taken && sequence->is_ready[sequence->next]) {
        size_t next = sequence->next++;
        sequence->is_taken = true;
        pthread_mutex_unlock(&sequence->lock);
        sequence->then(sequence->context, thread, next, next + 1);
        pthread_mutex_lock(&sequence->lock);
        sequence->is_taken = false;
    }
    pthread_mutex_unlock(&sequence->lock);
}

void thread_pool_run_then(struct thread_pool *pool, size_t count, thread_task *task, thread_task *then,
                          void *context)
{
    struct sequence sequence = {task, then, context, PTHREAD_MUTEX_INITIALIZER,
                                .is_ready = memory_zeroed(count + 1, sizeof(bool))};
    thread_pool_run(pool, count, 1, run_both, &sequence);
    pthread_mutex_destroy(&sequence.lock);
    free(sequence.is_ready);
}
