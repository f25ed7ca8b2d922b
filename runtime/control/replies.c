#include "runtime/control/replies.h"

#include <unistd.h>

#include "redis/cluster_ids.h"
#include "redis/rows.h"

/* Records to fetch from Redis, all in one round trip, and what each is to fill in. */
struct record_fetch {
    const struct schema *schema;
    u32_array numbers;
    ARRAY(struct blank {
        json_t *item;
        bool is_record; /* it gets the id and the values */
    }) blanks;
    size_t filled;
};

static void add_blank(struct record_fetch *fetch, uint32_t record, struct blank blank)
{
    array_push(&fetch->numbers, record);
    array_push(&fetch->blanks, blank);
}

static int fill_blank(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct record_fetch *fetch = context;
    struct blank blank = fetch->blanks.items[fetch->filled++];
    if (blank.is_record && *record->id) {
        json_t *values = json_object();
        for (size_t field = 0; field < fetch->schema->names.count; field++)
            json_object_set_new(values, fetch->schema->names.items[field],
                                json_string(record->fields[field]));
        json_object_set_new(blank.item, "id", json_string(record->id));
        json_object_set_new(blank.item, "record", values);
    }
    return 0;
}

/* Gives each of the fetch's items its cluster's id too. Frees the fetch. */
static int fetch_records(struct record_fetch *fetch, const struct run *run, struct error *error)
{
    struct text_list cluster_ids = {0};
    int result = topology_has(run->topology, BOLT_CLUSTERS)
                     ? cluster_ids_fetch(run->store, &run->state, &fetch->numbers, &cluster_ids, error)
                     : 0;
    for (size_t i = 0; i < min_size(cluster_ids.count, fetch->blanks.count); i++)
        json_object_set_new(fetch->blanks.items[i].item, "cluster_id", json_string(cluster_ids.items[i]));
    if (!result && fetch->blanks.count && fetch->blanks.items->is_record)
        result = rows_pick_records(run->store, fetch->schema, &fetch->numbers, fill_blank, fetch, error);
    text_list_free(&cluster_ids);
    array_free(&fetch->numbers);
    array_free(&fetch->blanks);
    return result;
}

/* A topology without a scoring bolt gives no reasons, since it has only the one. */
static json_t *reason_of(const struct match *pair, const char *given)
{
    if (pair->kind == MATCH_CANNOT_LINK)
        return json_sprintf(
            "%s%skept apart: its cluster has another CPF, or another value of apart_if_different", given,
            *given ? "; " : "");
    return json_string(*given ? given : "their terms overlap by this share");
}

static int add_reasons(const struct question_slot *slot, const json_t *all, struct error *error)
{
    char *reasons = memory_zeroed(slot->reasons_size + 1, 1);
    bool is_read = pread(slot->file, reasons, slot->reasons_size, 0) == (ssize_t)slot->reasons_size;
    const char *reason = reasons;
    for (size_t i = 0; is_read && i < slot->match_count; i++, reason += strlen(reason) + 1) {
        json_t *item = json_array_get(all, i);
        json_object_set_new(item, "match", json_boolean(slot->matches[i].kind == MATCH_LINK));
        json_object_set_new(item, "reason", reason_of(&slot->matches[i], reason));
    }
    free(reasons);
    return is_read ? 0 : error_system(error, STATUS_FAILED, "cannot read the reasons of a look-up");
}

static int collect_matches(struct run *run, json_t *replies, struct error *error)
{
    const struct question_slot *slot = &run->shared->slot;
    struct record_fetch fetch = {.schema = &run->state.schema};
    json_t *all = json_array(), *results = replies;
    for (size_t i = 0; i < slot->match_count; i++)
        json_array_append_new(all, json_pack("{sn sf}", "id", "score", slot->matches[i].score));
    int result = slot->terms.has_reasons ? add_reasons(slot, all, error) : 0;
    for (size_t i = 0; !result && i < slot->match_count; i++) {
        json_object_set_new(json_array_get(all, i), "record", json_null()); /* it goes before cluster_id */
        add_blank(&fetch, slot->matches[i].earlier,
                  (struct blank){json_array_get(all, i), .is_record = true});
    }
    result = result ? result : fetch_records(&fetch, run, error);
    if (slot->terms.is_list)
        json_array_append_new(replies, json_pack("{so}", "results", results = json_array()));
    for (size_t asked = 0, i = 0; !result && asked < slot->look_ups; asked++) {
        json_t *own = json_array();
        for (; i < slot->match_count && slot->matches[i].later == asked; i++)
            if (json_is_object(json_object_get(json_array_get(all, i), "record"))) /* else deleted */
                json_array_append(own, json_array_get(all, i));
        json_array_append_new(results, json_pack("{so}", "matches", own));
    }
    json_decref(all);
    return result;
}

static int collect_puts(struct run *run, json_t *replies, struct error *error)
{
    static const char *const names[] = {[PUT_ADDED] = "added",
                                        [PUT_UPDATED] = "updated",
                                        [PUT_UNCHANGED] = "unchanged",
                                        [PUT_REJECTED] = "rejected"};
    const struct question_slot *slot = &run->shared->slot;
    const struct put *put = slot->puts;
    struct record_fetch fetch = {.schema = &run->state.schema};
    json_t *list = json_array();
    struct record record;
    for (const char *next = slot->text; next < slot->text + slot->size; put++) {
        next = record_unpack(&record, next, run->state.schema.names.count);
        json_t *item = json_pack("{ss ss sn ss*}", "id", record.id, "result", names[put->result],
                                 "cluster_id", "reason", *put->reason ? put->reason : NULL);
        json_array_append_new(list, item);
        if (put->result != PUT_REJECTED && topology_has(run->topology, BOLT_CLUSTERS))
            add_blank(&fetch, put->record, (struct blank){.item = item});
    }
    json_array_append_new(replies, json_pack("{so}", "records", list));
    return fetch_records(&fetch, run, error);
}

static int collect_erasure(struct run *run, json_t *replies, struct error *error)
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
    return json_array_append_new(replies, json_pack("{so}", "unknown", unknown));
}

static int collect(struct run *run, json_t *replies, struct error *error)
{
    const struct question_slot *slot = &run->shared->slot;
    if (slot->question == QUESTION_MATCH)
        return collect_matches(run, replies, error);
    if (slot->question == QUESTION_PUT)
        return collect_puts(run, replies, error);
    if (slot->question == QUESTION_FORGET)
        return collect_erasure(run, replies, error);
    const struct refusal *refusal = &slot->decided.refusal;
    if (*refusal->reason)
        return json_array_append_new(
            replies, json_pack("{sI ss}", "refused", (json_int_t)refusal->index, "reason", refusal->reason));
    return json_array_append_new(replies,
                                 slot->question == QUESTION_DECIDE
                                     ? json_pack("{sI}", "corrections", (json_int_t)slot->decided.corrections)
                                     : json_object());
}

json_t *replies_collect(struct run *run, struct error *error)
{
    const struct question_slot *slot = &run->shared->slot;
    json_t *replies = json_array();
    if (slot->answered != slot->asked || !collect(run, replies, error))
        return replies;
    json_decref(replies);
    return NULL;
}
