#include "runtime/control/questions.h"

#include "redis/clusters.h"
#include "redis/rows.h"

static int pack_record(const struct run *run, json_t *values, struct buffer *text, struct error *error)
{
    const struct schema *schema = &run->state.schema;
    if (topology_result_node(run->topology) == NO_NODE)
        return error_set(error, STATUS_USAGE, "topology \"%s\" finds no pairs, so it cannot match a record",
                         run->topology->name);
    const char **fields = memory_zeroed(schema->names.count, sizeof *fields), *column;
    json_t *value;
    int result = 0;
    json_object_foreach(values, column, value)
    {
        uint32_t field;
        if (schema->id_name && !strcmp(column, schema->id_name))
            continue;
        if ((result = schema_require(schema, column, &field, error)))
            break;
        fields[field] = json_string_value(value);
    }
    buffer_append(text, "?", sizeof "?"); /* any id, since an empty one means a deleted record */
    for (size_t field = 0; field < schema->names.count; field++)
        buffer_append(text, fields[field] ? fields[field] : "",
                      1 + (fields[field] ? strlen(fields[field]) : 0));
    free(fields);
    return result;
}

static int pack_ids(const json_t *ids, struct buffer *text, struct error *error)
{
    if (json_array_size(ids) > MAILBOX_MOST_IDS)
        return error_set(error, STATUS_USAGE, "at most %d ids can be forgotten at a time", MAILBOX_MOST_IDS);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        if (!id || !*id)
            return error_set(error, STATUS_USAGE, "an id to forget is empty");
        buffer_append(text, id, strlen(id) + 1);
    }
    return 0;
}

int question_post(struct run *run, const json_t *request, struct error *error)
{
    struct mailbox *mailbox = &run->board->mailbox;
    struct buffer text = {0};
    json_t *record = json_object_get(request, "record");
    int result = record ? pack_record(run, record, &text, error)
                        : pack_ids(json_object_get(request, "ids"), &text, error);
    if (!result && text.size > sizeof mailbox->text)
        result = error_set(error, STATUS_USAGE, "the request is larger than the limit of %zu bytes",
                           sizeof mailbox->text);
    if (!result) {
        mailbox->question = record ? QUESTION_MATCH : QUESTION_FORGET;
        mailbox->size = text.size;
        memcpy(mailbox->text, buffer_text(&text), text.size);
        memset(mailbox->found, 0, sizeof mailbox->found);
        mailbox->asked++;
        board_ring(run->board->spout_bell);
    }
    buffer_free(&text);
    return result;
}

struct description {
    const struct schema *schema;
    json_t *match;
};

static int describe_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    const struct description *description = context;
    json_t *values = json_object();
    for (size_t field = 0; field < description->schema->names.count; field++)
        json_object_set_new(values, description->schema->names.items[field],
                            json_string(record->fields[field]));
    if (*record->id)
        json_object_set_new(description->match, "id", json_string(record->id));
    json_object_set_new(description->match, "record", values);
    return 0;
}

static int describe_cluster(void *match, const struct record *oldest, struct error *error)
{
    (void)error;
    json_object_set_new(match, "cluster_id", json_string(oldest->id));
    return 0;
}

static int describe_match(struct run *run, uint32_t record, json_t *match, struct error *error)
{
    const struct schema *schema = &run->state.schema;
    if (rows_each_record(run->store, schema, record, 1, describe_record, &(struct description){schema, match},
                         error))
        return -1;
    if (!topology_has(run->topology, BOLT_CLUSTERS))
        return 0;
    if (clusters_find_oldest(run->store, &record, error))
        return -1;
    return rows_each_record(run->store, schema, record, 1, describe_cluster, match, error);
}

static int collect_matches(struct run *run, json_t **reply, struct error *error)
{
    const struct mailbox *mailbox = &run->board->mailbox;
    json_t *matches = json_array();
    int result = 0;
    for (size_t i = 0; !result && i < mailbox->match_count; i++) {
        json_t *match = json_pack("{sn sf}", "id", "score", mailbox->matches[i].score);
        result = describe_match(run, mailbox->matches[i].earlier, match, error);
        if (json_is_string(json_object_get(match, "id"))) /* or it has been deleted since */
            json_array_append(matches, match);
        json_decref(match);
    }
    if (!result)
        *reply = json_pack("{sO}", "matches", matches);
    json_decref(matches);
    return result;
}

static int collect_erasure(struct run *run, json_t **reply, struct error *error)
{
    const struct mailbox *mailbox = &run->board->mailbox;
    if (run->backend.folder &&
        rewriter_step(&run->rewriter, run->store, run->board->committed, mailbox->batch, error))
        return -1;
    if (run->backend.folder && run->rewriter.clean < mailbox->batch)
        return 0;
    json_t *unknown = json_array();
    const bool *found = mailbox->found;
    for (const char *id = mailbox->text; id < mailbox->text + mailbox->size; id += strlen(id) + 1)
        if (!*found++)
            json_array_append_new(unknown, json_string(id));
    *reply = json_pack("{so}", "unknown", unknown);
    return 0;
}

int question_collect(struct run *run, json_t **reply, struct error *error)
{
    const struct mailbox *mailbox = &run->board->mailbox;
    *reply = NULL;
    if (mailbox->answered != mailbox->asked)
        return 0;
    return mailbox->question == QUESTION_MATCH ? collect_matches(run, reply, error)
                                               : collect_erasure(run, reply, error);
}
