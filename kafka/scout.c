#include "kafka/scout.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "common/base/clock.h"
#include "kafka/client.h"

#define ANSWER_MILLISECONDS 5000
#define PAUSE_SECONDS 1

struct kafka_scout {
    struct kafka_client client;
    const char *topic;
    int bell;
    pthread_t thread;
    sem_t alarm;
    _Atomic bool must_stop, has_news;
    pthread_mutex_t lock; /* over `latest` */
    struct kafka_survey latest;
};

/* `which` is RD_KAFKA_OFFSET_BEGINNING or RD_KAFKA_OFFSET_END, which the protocol takes in place of a time.
 */
static int measure(struct kafka_scout *scout, int64_t which, kafka_extents *extents, struct error *error)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)extents->count);
    for (size_t i = 0; i < extents->count; i++)
        rd_kafka_topic_partition_list_add(list, scout->topic, (int32_t)i)->offset = which;
    rd_kafka_resp_err_t code = rd_kafka_offsets_for_times(scout->client.handle, list, ANSWER_MILLISECONDS);
    for (int i = 0; !code && i < list->cnt; i++) {
        const rd_kafka_topic_partition_t *answer = &list->elems[i];
        struct kafka_extent *extent = &extents->items[answer->partition];
        *(which == RD_KAFKA_OFFSET_END ? &extent->end : &extent->first) = answer->offset;
        code = answer->err || answer->offset >= 0 ? answer->err : RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
    }
    rd_kafka_topic_partition_list_destroy(list);
    return code ? kafka_client_fail(&scout->client, code, error) : 0;
}

static int ask(struct kafka_scout *scout, kafka_extents *extents, struct error *error)
{
    size_t count = 0;
    if (kafka_client_count_partitions(&scout->client, scout->topic, ANSWER_MILLISECONDS, &count, error))
        return -1;
    array_extend(extents, count);
    return count && (measure(scout, RD_KAFKA_OFFSET_BEGINNING, extents, error) ||
                     measure(scout, RD_KAFKA_OFFSET_END, extents, error))
               ? -1
               : 0;
}

static void *keep_asking(void *untyped)
{
    struct kafka_scout *scout = untyped;
    while (!scout->must_stop) {
        struct kafka_survey survey = {.began_at = clock_seconds()};
        if (ask(scout, &survey.extents, &survey.failure))
            survey.was_refused = kafka_client_was_refused(&scout->client);
        pthread_mutex_lock(&scout->lock);
        array_free(&scout->latest.extents);
        scout->latest = survey;
        scout->has_news = true;
        pthread_mutex_unlock(&scout->lock);
        eventfd_write(scout->bell, 1);

        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += PAUSE_SECONDS;
        sem_clockwait(&scout->alarm, CLOCK_MONOTONIC, &until);
    }
    return NULL;
}

static void release(struct kafka_scout *scout)
{
    kafka_client_close(&scout->client);
    array_free(&scout->latest.extents);
    sem_destroy(&scout->alarm);
    free(scout);
}

struct kafka_scout *kafka_scout_start(const struct kafka_settings *settings, const char *topic, int bell,
                                      struct error *error)
{
    struct kafka_scout *scout = memory_zeroed(1, sizeof *scout);
    *scout = (struct kafka_scout){.topic = topic, .bell = bell, .lock = PTHREAD_MUTEX_INITIALIZER};
    sem_init(&scout->alarm, 0, 0);
    if (!kafka_client_open(&scout->client, RD_KAFKA_CONSUMER, settings, (const char *const[]){NULL}, error)) {
        int failure = pthread_create(&scout->thread, NULL, keep_asking, scout);
        if (!failure)
            return scout;
        error_format(error, STATUS_FAILED, "cannot start a thread: %s", strerror(failure));
    }
    release(scout);
    return NULL;
}

void kafka_scout_stop(struct kafka_scout *scout)
{
    if (!scout)
        return;
    scout->must_stop = true;
    sem_post(&scout->alarm);
    pthread_join(scout->thread, NULL);
    release(scout);
}

bool kafka_scout_report(struct kafka_scout *scout, struct kafka_survey *survey)
{
    if (!scout->has_news)
        return false;
    pthread_mutex_lock(&scout->lock);
    struct kafka_survey latest = scout->latest;
    scout->latest = (struct kafka_survey){0};
    scout->has_news = false;
    pthread_mutex_unlock(&scout->lock);
    if (latest.failure.status) {
        array_free(&latest.extents);
        latest.extents = survey->extents;
    } else {
        array_free(&survey->extents);
    }
    *survey = latest;
    return true;
}
