/* Threads that share the items of a loop. The calling thread works too, so a pool of one starts none. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define MOST_THREADS 256

struct thread_pool;

/* With 0, as many threads as there are cores that this process may use. Threads do not survive a fork, so
 * open a pool only in a process that forks no more. */
struct thread_pool *thread_pool_open(uint32_t threads);
void thread_pool_close(struct thread_pool *pool);

uint32_t thread_pool_size(const struct thread_pool *pool);

/* Does the items from `first` to before `end`. `thread` is less than the pool's size, and no two calls with
 * the same one overlap, so it can choose scratch memory. */
typedef void thread_task(void *context, uint32_t thread, size_t first, size_t end);

/* Runs the task over `count` items, `step` at a time and in no fixed order, and returns when all are done. */
void thread_pool_run(struct thread_pool *pool, size_t count, size_t step, thread_task *task, void *context);

/* The same, one item at a time, with a second task that follows the first. It gets the items in their order,
 * one call after the other, while the first task goes on with later items. */
void thread_pool_run_then(struct thread_pool *pool, size_t count, thread_task *task, thread_task *then,
                          void *context);
