#include "kafka/broker_probe.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "common/base/clock.h"
#include "kafka/client.h"

#define ANSWER_MILLISECONDS 5000
#define PAUSE_SECONDS 1
#define CLEANUP_SECONDS 60

struct broker_probe {
    struct kafka_client client;
    const char *topic;
    int wakeup_fd;
    struct kafka_cleanup cleanup;
    double cleanup_due_at; /* when to ask for it again */
    pthread_t thread;
    sem_t alarm;
    _Atomic bool must_stop, has_news;
    pthread_mutex_t lock; /* over `latest` */
    struct broker_probe_result latest;
};

/* `which` is RD_KAFKA_OFFSET_BEGINNING or RD_KAFKA_OFFSET_END, which the protocol takes in place of a time.
 */
static int measure(struct broker_probe *probe, int64_t which, kafka_extents *extents, struct error *error)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)extents->count);
    for (size_t i = 0; i < extents->count; i++)
        rd_kafka_topic_partition_list_add(list, probe->topic, (int32_t)i)->offset = which;
    rd_kafka_resp_err_t code = rd_kafka_offsets_for_times(probe->client.handle, list, ANSWER_MILLISECONDS);
    for (int i = 0; !code && i < list->cnt; i++) {
        const rd_kafka_topic_partition_t *answer = &list->elems[i];
        struct kafka_extent *extent = &extents->items[answer->partition];
        *(which == RD_KAFKA_OFFSET_END ? &extent->end : &extent->first) = answer->offset;
        code = answer->err || answer->offset >= 0 ? answer->err : RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
    }
    rd_kafka_topic_partition_list_destroy(list);
    return code ? kafka_client_fail(&probe->client, code, error) : 0;
}

static int ask_for_cleanup(struct broker_probe *probe, struct error *error)
{
    if (clock_seconds() < probe->cleanup_due_at)
        return 0;
    probe->cleanup_due_at = clock_seconds() + CLEANUP_SECONDS;
    return kafka_cleanup_ask(&probe->client, probe->topic, &probe->cleanup, error);
}

static int64_t milliseconds_since_1970(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int ask(struct broker_probe *probe, kafka_extents *extents, struct error *error)
{
    size_t count = 0;
    if (kafka_client_count_partitions(&probe->client, probe->topic, ANSWER_MILLISECONDS, &count, error))
        return -1;
    array_extend(extents, count);
    return count && (ask_for_cleanup(probe, error) ||
                     measure(probe, RD_KAFKA_OFFSET_BEGINNING, extents, error) ||
                     measure(probe, RD_KAFKA_OFFSET_END, extents, error))
               ? -1
               : 0;
}

static void *keep_asking(void *untyped)
{
    struct broker_probe *probe = untyped;
    while (!probe->must_stop) {
        struct broker_probe_result survey = {clock_seconds(), .began_on = milliseconds_since_1970()};
        if (ask(probe, &survey.extents, &survey.failure))
            survey.was_refused = kafka_client_was_refused(&probe->client);
        if (survey.failure.status || !survey.extents.count) /* it may come back as another topic */
            probe->cleanup_due_at = 0;
        survey.cleanup = probe->cleanup;
        pthread_mutex_lock(&probe->lock);
        array_free(&probe->latest.extents);
        probe->latest = survey;
        probe->has_news = true;
        pthread_mutex_unlock(&probe->lock);
        eventfd_write(probe->wakeup_fd, 1);

        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += PAUSE_SECONDS;
        sem_clockwait(&probe->alarm, CLOCK_MONOTONIC, &until);
    }
    return NULL;
}

static void release(struct broker_probe *probe)
{
    kafka_client_close(&probe->client);
    array_free(&probe->latest.extents);
    sem_destroy(&probe->alarm);
    free(probe);
}

struct broker_probe *broker_probe_start(const struct kafka_settings *settings, const char *topic,
                                        int wakeup_fd, struct error *error)
{
    struct broker_probe *probe = memory_zeroed(1, sizeof *probe);
    *probe = (struct broker_probe){.topic = topic, .wakeup_fd = wakeup_fd, .lock = PTHREAD_MUTEX_INITIALIZER};
    sem_init(&probe->alarm, 0, 0);
    if (!kafka_client_open(&probe->client, RD_KAFKA_CONSUMER, settings, (const char *const[]){NULL}, error)) {
        int failure = pthread_create(&probe->thread, NULL, keep_asking, probe);
        if (!failure)
            return probe;
        error_format(error, STATUS_FAILED, "cannot start a thread: %s", strerror(failure));
    }
    release(probe);
    return NULL;
}

void broker_probe_stop(struct broker_probe *probe)
{
    if (!probe)
        return;
    probe->must_stop = true;
    sem_post(&probe->alarm);
    pthread_join(probe->thread, NULL);
    release(probe);
}

bool broker_probe_take_result(struct broker_probe *probe, struct broker_probe_result *survey)
{
    if (!probe->has_news)
        return false;
    pthread_mutex_lock(&probe->lock);
    struct broker_probe_result latest = probe->latest;
    probe->latest = (struct broker_probe_result){0};
    probe->has_news = false;
    pthread_mutex_unlock(&probe->lock);
    if (latest.failure.status) {
        array_free(&latest.extents);
        latest.extents = survey->extents;
    } else {
        array_free(&survey->extents);
    }
    *survey = latest;
    return true;
}
