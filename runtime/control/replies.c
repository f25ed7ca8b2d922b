#include "runtime/control/replies.h"

#include "redis/cluster_ids.h"
#include "runtime/control/match_replies.h"

/* Takes over `reply`. */
static int add_reply(struct text_pool *replies, json_t *reply)
{
    char *text = json_dumps(reply, JSON_COMPACT);
    text_pool_add(replies, text ? text : "", text ? strlen(text) : 0);
    free(text);
    json_decref(reply);
    return 0;
}

static int collect_puts(struct run *run, struct text_pool *replies, struct error *error)
{
    static const char *const names[] = {[PUT_ADDED] = "added",
                                        [PUT_UPDATED] = "updated",
                                        [PUT_UNCHANGED] = "unchanged",
                                        [PUT_REJECTED] = "rejected"};
    const struct question_slot *slot = &run->shared->slot;
    const struct put *put = slot->puts;
    json_t *list = json_array(), *stored = json_array();
    u32_array numbers = {0}; /* of those in `stored` */
    struct record record;
    for (const char *next = slot->text; next < slot->text + slot->size; put++) {
        next = record_unpack(&record, next, run->state.schema.names.count);
        json_t *item = json_pack("{ss ss sn ss*}", "id", record.id, "result", names[put->result],
                                 "cluster_id", "reason", *put->reason ? put->reason : NULL);
        json_array_append_new(list, item);
        if (put->result != PUT_REJECTED) {
            json_array_append(stored, item);
            array_push(&numbers, put->record);
        }
    }
    struct text_list cluster_ids = {0};
    int result = topology_has(run->topology, BOLT_CLUSTERS)
                     ? cluster_ids_fetch(run->store, &run->state, &numbers, &cluster_ids, error)
                     : 0;
    for (size_t i = 0; i < cluster_ids.count; i++)
        json_object_set_new(json_array_get(stored, i), "cluster_id", json_string(cluster_ids.items[i]));
    if (!result)
        add_reply(replies, json_pack("{sO}", "records", list));
    text_list_free(&cluster_ids);
    array_free(&numbers);
    json_decref(stored);
    json_decref(list);
    return result;
}

static int collect_erasure(struct run *run, struct text_pool *replies, struct error *error)
{
    const struct question_slot *slot = &run->shared->slot;
    run->rewriter.urgent = slot->batch;
    if (run->backend.folder && rewriter_step(&run->rewriter, run->store, run->shared->committed, error))
        return error_wrap(error, "the records are deleted, but not yet erased from the disk");
    if (run->backend.folder && run->rewriter.clean < slot->batch)
        return 0;
    json_t *unknown = json_array();
    const bool *found = slot->found;
    for (const char *id = slot->text; id < slot->text + slot->size; id += strlen(id) + 1)
        if (!*found++)
            json_array_append_new(unknown, json_string(id));
    return add_reply(replies, json_pack("{so}", "unknown", unknown));
}

int replies_collect(struct run *run, struct text_pool *replies, struct error *error)
{
    const struct question_slot *slot = &run->shared->slot;
    if (slot->answered != slot->asked)
        return 0;
    if (slot->question == QUESTION_MATCH)
        return match_replies_write(run, replies, error);
    if (slot->question == QUESTION_PUT)
        return collect_puts(run, replies, error);
    if (slot->question == QUESTION_FORGET)
        return collect_erasure(run, replies, error);
    const struct refusal *refusal = &slot->decided.refusal;
    if (*refusal->reason)
        return add_reply(
            replies, json_pack("{sI ss}", "refused", (json_int_t)refusal->index, "reason", refusal->reason));
    return add_reply(replies, slot->question == QUESTION_DECIDE
                                  ? json_pack("{sI}", "corrections", (json_int_t)slot->decided.corrections)
                                  : json_object());
}
