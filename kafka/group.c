#include "kafka/group.h"

#include "common/base/clock.h"
#include "common/base/log.h"

static void take_answer(struct kafka_group *group, int milliseconds)
{
    rd_kafka_event_t *answer = group->is_awaited ? rd_kafka_queue_poll(group->answers, milliseconds) : NULL;
    if (!answer)
        return;
    rd_kafka_resp_err_t code = rd_kafka_event_error(answer);
    rd_kafka_event_destroy(answer);
    group->is_awaited = false;
    group->is_owed |= code != RD_KAFKA_RESP_ERR_NO_ERROR;
    bool has_members = code == RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID;
    if (group->has_warned || !(has_members || code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED))
        return;
    log_warning("topic %s: the group %s will not show the progress, since %s; give the spout another `group`",
                group->topic, group->name,
                has_members ? "other consumers are in it" : "this user may not use it");
    group->has_warned = true;
}

static void commit(struct kafka_group *group)
{
    if (!group->is_owed || group->is_awaited || !group->offsets.count)
        return;
    if (!group->answers)
        group->answers = rd_kafka_queue_new(group->client->handle);
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)group->offsets.count);
    for (size_t i = 0; i < group->offsets.count; i++)
        rd_kafka_topic_partition_list_add(list, group->topic, (int32_t)i)->offset =
            group->offsets.items[i].next;
    group->is_awaited = !rd_kafka_commit_queue(group->client->handle, list, group->answers, NULL, NULL);
    group->is_owed = !group->is_awaited;
    rd_kafka_topic_partition_list_destroy(list);
}

void kafka_group_tend(struct kafka_group *group)
{
    take_answer(group, 0);
    commit(group);
}

bool kafka_group_finish(struct kafka_group *group, double seconds)
{
    for (double until = clock_seconds() + seconds, left; (left = until - clock_seconds()) > 0;) {
        if (!group->has_warned)
            commit(group);
        if (!group->is_awaited)
            break;
        take_answer(group, 1 + (int)(1000 * left));
    }
    return !group->is_awaited;
}

void kafka_group_free(struct kafka_group *group)
{
    if (group->answers)
        rd_kafka_queue_destroy(group->answers);
    array_free(&group->offsets);
}
