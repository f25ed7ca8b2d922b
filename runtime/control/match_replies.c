#include "runtime/control/match_replies.h"

#include <unistd.h>

#include "redis/cluster_ids.h"
#include "redis/rows.h"

struct writing {
    const struct question_slot *slot;
    const struct schema *schema;
    struct text_list cluster_ids; /* for each match, if the topology has clusters */
    const char *next_reason;
    struct text_pool matches; /* the text of each; it is empty if the record has been deleted */
};

/* A topology without a scoring bolt gives no reasons, since it has only the one. */
static json_t *reason_of(const struct match *pair, const char *given)
{
    if (pair->kind == MATCH_CANNOT_LINK)
        return json_sprintf(
            "%s%skept apart: its cluster has another CPF, or another value of apart_if_different", given,
            *given ? "; " : "");
    return json_string(*given ? given : "their terms overlap by this share");
}

static json_t *values_of(const struct schema *schema, const struct record *record, bool with_truth)
{
    json_t *values = json_object();
    for (size_t field = 0; field < schema->names.count; field++)
        if (with_truth || field != schema->truth)
            json_object_set_new(values, schema->names.items[field], json_string(record->fields[field]));
    return values;
}

static json_t *describe_match(const struct writing *writing, size_t place, const struct record *record)
{
    const struct match *pair = &writing->slot->matches[place];
    struct look_up_terms terms = writing->slot->terms;
    json_t *match = json_object();
    json_object_set_new(match, "id", json_string(record->id));
    json_object_set_new(match, "score", json_real(pair->score));
    if (terms.has_reasons) {
        json_object_set_new(match, "match", json_boolean(pair->kind == MATCH_LINK));
        json_object_set_new(match, "reason", reason_of(pair, writing->next_reason));
    }
    json_object_set_new(match, terms.is_for_api ? "values" : "record",
                        values_of(writing->schema, record, !terms.is_for_api));
    if (place < writing->cluster_ids.count)
        json_object_set_new(match, "cluster_id", json_string(writing->cluster_ids.items[place]));
    else if (terms.is_for_api)
        json_object_set_new(match, "cluster_id", json_null());
    return match;
}

static int write_match(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct writing *writing = context;
    json_t *match = *record->id ? describe_match(writing, text_pool_count(&writing->matches), record) : NULL;
    char *text = match ? json_dumps(match, JSON_COMPACT | JSON_REAL_PRECISION(12)) : NULL;
    text_pool_add(&writing->matches, text ? text : "", text ? strlen(text) : 0);
    free(text);
    json_decref(match);
    if (writing->slot->terms.has_reasons)
        writing->next_reason += strlen(writing->next_reason) + 1;
    return 0;
}

static int write_matches(const struct run *run, struct writing *writing, struct error *error)
{
    const struct question_slot *slot = writing->slot;
    size_t size = slot->terms.has_reasons ? slot->reasons_size : 0;
    char *reasons = memory_zeroed(size + 1, 1);
    writing->next_reason = reasons;
    u32_array numbers = {0};
    for (size_t i = 0; i < slot->match_count; i++)
        array_push(&numbers, slot->matches[i].earlier);
    int result = size && pread(slot->file, reasons, size, 0) != (ssize_t)size
                     ? error_system(error, STATUS_FAILED, "cannot read the reasons of a look-up")
                     : 0;
    if (!result && topology_has(run->topology, BOLT_CLUSTERS))
        result = cluster_ids_fetch(run->store, &run->state, &numbers, &writing->cluster_ids, error);
    if (!result)
        result = rows_pick_records(run->store, writing->schema, &numbers, write_match, writing, error);
    array_free(&numbers);
    free(reasons);
    return result;
}

/* Appends the result for one of the records that were looked up, and moves `*next` past its matches. */
static void append_result(const struct writing *writing, size_t asked, uint32_t *next, struct buffer *reply)
{
    const struct question_slot *slot = writing->slot;
    buffer_append_text(reply, "{\"matches\":[");
    for (size_t start = reply->size; *next < slot->match_count && slot->matches[*next].later == asked;
         ++*next) {
        size_t length = text_pool_length(&writing->matches, *next);
        if (length && reply->size > start)
            buffer_append_byte(reply, ',');
        buffer_append(reply, text_pool_get(&writing->matches, *next), length);
    }
    buffer_append_text(reply, "]}");
}

static void add_replies(const struct writing *writing, struct text_pool *replies)
{
    const struct question_slot *slot = writing->slot;
    struct buffer reply = {0};
    uint32_t next = 0;
    if (slot->terms.is_list) {
        buffer_append_text(&reply, "{\"results\":[");
        for (size_t asked = 0; asked < slot->look_ups; asked++) {
            buffer_append_text(&reply, asked ? "," : "");
            append_result(writing, asked, &next, &reply);
        }
        buffer_append_text(&reply, "]}");
        text_pool_add(replies, reply.bytes, reply.size);
    } else {
        for (size_t asked = 0; asked < slot->look_ups; asked++) {
            reply.size = 0;
            append_result(writing, asked, &next, &reply);
            text_pool_add(replies, reply.bytes, reply.size);
        }
    }
    buffer_free(&reply);
}

int match_replies_write(const struct run *run, struct text_pool *replies, struct error *error)
{
    struct writing writing = {.slot = &run->shared->slot, .schema = &run->state.schema};
    int result = write_matches(run, &writing, error);
    if (!result)
        add_replies(&writing, replies);
    text_list_free(&writing.cluster_ids);
    text_pool_free(&writing.matches);
    return result;
}
