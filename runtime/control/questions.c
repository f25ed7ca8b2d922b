#include "runtime/control/questions.h"

#include "common/containers/dictionary.h"
#include "redis/clusters.h"
#include "redis/rows.h"
#include "report/stored_model.h"
#include "report/summary.h"

static int pack_record(const struct schema *schema, const char *id, json_t *values, struct buffer *text,
                       struct error *error)
{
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
    buffer_append(text, id, strlen(id) + 1);
    for (size_t field = 0; field < schema->names.count; field++)
        buffer_append(text, fields[field] ? fields[field] : "",
                      1 + (fields[field] ? strlen(fields[field]) : 0));
    free(fields);
    return result;
}

static int pack_query(const struct run *run, json_t *values, struct buffer *text, struct error *error)
{
    if (topology_result_node(run->topology) == NO_NODE)
        return error_set(error, STATUS_USAGE, "topology \"%s\" finds no pairs, so it cannot match a record",
                         run->topology->name);
    /* Any id will do, but an empty one means a deleted record. */
    return pack_record(&run->state.schema, "?", values, text, error);
}

static int pack_records(const struct run *run, const json_t *records, struct buffer *text,
                        struct error *error)
{
    if (json_array_size(records) > MAILBOX_MOST_IDS)
        return error_set(error, STATUS_USAGE, "at most %d records can be stored at a time", MAILBOX_MOST_IDS);
    struct dictionary ids = {0};
    int result = 0;
    for (size_t i = 0; !result && i < json_array_size(records) && text->size <= MAILBOX_BYTES; i++) {
        const json_t *record = json_array_get(records, i);
        const char *id = text_in(record, "id");
        if (!*id)
            result = error_set(error, STATUS_USAGE, "a record's id is empty");
        else if (dictionary_add(&ids, id, strlen(id)) < i)
            result =
                error_set(error, STATUS_USAGE, "the id \"%s\" comes twice; send its last record only", id);
        else
            result = pack_record(&run->state.schema, id, json_object_get(record, "values"), text, error);
    }
    dictionary_free(&ids);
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

static void pack_text(const json_t *object, const char *key, struct buffer *text)
{
    buffer_append(text, text_in(object, key), strlen(text_in(object, key)) + 1);
}

static int pack_decisions(const json_t *request, struct buffer *text, struct error *error)
{
    const json_t *decisions = json_object_get(request, "decisions");
    if (strlen(text_in(request, "by")) > DECISION_MOST_NAME_BYTES)
        return error_set(error, STATUS_USAGE, "the name of who decides is longer than the limit of %d bytes",
                         DECISION_MOST_NAME_BYTES);
    pack_text(request, "by", text);
    for (size_t i = 0; i < json_array_size(decisions); i++) {
        pack_text(json_array_get(decisions, i), "id_a", text);
        pack_text(json_array_get(decisions, i), "id_b", text);
        pack_text(json_array_get(decisions, i), "decision", text);
    }
    return 0;
}

static int pack_audit(const json_t *json, struct buffer *text, struct error *error)
{
    struct audit audit = {0};
    char *dumped =
        audit_from_json(json, &audit) ? json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(6)) : NULL;
    audit_free(&audit);
    if (!dumped)
        return error_set(error, STATUS_USAGE, "the request holds no audit");
    buffer_append(text, dumped, strlen(dumped) + 1);
    free(dumped);
    return 0;
}

static int require_learning(const struct run *run, struct error *error)
{
    struct model model;
    model_open(&model, &run->state.schema);
    int result = stored_model_read(run->store, &run->state, &model, error);
    if (!result && model.fixed)
        result = error_set(error, STATUS_USAGE,
                           "the model was given with --model, and does not learn; to have one that does, run "
                           "doppel rebuild --topology dedup");
    model_close(&model);
    return result;
}

static const char *const verbs[] = {
    [QUESTION_MATCH] = "match",   [QUESTION_PUT] = "put",     [QUESTION_FORGET] = "forget",
    [QUESTION_DECIDE] = "decide", [QUESTION_AUDIT] = "audit", [QUESTION_LEARN] = "learn"};

static size_t find_verb(const char *verb)
{
    size_t question = 0;
    while (question < COUNT_OF(verbs) && strcmp(verbs[question], verb))
        question++;
    return question;
}

bool question_is_known(const char *verb)
{
    return find_verb(verb) < COUNT_OF(verbs);
}

static int pack(const struct run *run, enum question question, const json_t *request, struct buffer *text,
                struct error *error)
{
    if (question == QUESTION_MATCH)
        return pack_query(run, json_object_get(request, "record"), text, error);
    if (question == QUESTION_PUT)
        return pack_records(run, json_object_get(request, "records"), text, error);
    if (question == QUESTION_FORGET)
        return pack_ids(json_object_get(request, "ids"), text, error);
    if (!topology_has(run->topology, BOLT_CLUSTERS))
        return error_set(error, STATUS_USAGE,
                         "topology \"%s\" has no cluster bolt, so there are no clusters to decide about",
                         run->topology->name);
    if (question == QUESTION_DECIDE)
        return pack_decisions(request, text, error);
    return question == QUESTION_AUDIT ? pack_audit(json_object_get(request, "audit"), text, error)
                                      : require_learning(run, error);
}

int question_post(struct run *run, const json_t *request, struct error *error)
{
    struct mailbox *mailbox = &run->board->mailbox;
    struct buffer text = {0};
    enum question question = (enum question)find_verb(text_in(request, "verb"));
    int result = pack(run, question, request, &text, error);
    if (!result && text.size > sizeof mailbox->text)
        result = error_set(error, STATUS_USAGE,
                           "the request is larger than the limit of %zu bytes; send it in parts",
                           sizeof mailbox->text);
    if (!result) {
        mailbox->question = question;
        *mailbox->refusal.reason = '\0';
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

static int describe_put(struct run *run, const char *id, const struct put *put, json_t *list,
                        struct error *error)
{
    static const char *const names[] = {[PUT_ADDED] = "added",
                                        [PUT_UPDATED] = "updated",
                                        [PUT_UNCHANGED] = "unchanged",
                                        [PUT_REJECTED] = "rejected"};
    bool has_cluster = put->result != PUT_REJECTED && topology_has(run->topology, BOLT_CLUSTERS);
    json_t *item = json_pack("{ss ss ss? ss*}", "id", id, "result", names[put->result], "cluster_id",
                             has_cluster ? id : NULL, "reason", *put->reason ? put->reason : NULL);
    json_array_append_new(list, item);
    uint32_t oldest = put->record;
    if (has_cluster && clusters_find_oldest(run->store, &oldest, error))
        return -1;
    return oldest == put->record
               ? 0
               : rows_each_record(run->store, &run->state.schema, oldest, 1, describe_cluster, item, error);
}

static int collect_puts(struct run *run, json_t **reply, struct error *error)
{
    const struct mailbox *mailbox = &run->board->mailbox;
    const struct put *put = mailbox->puts;
    json_t *list = json_array();
    struct record record;
    int result = 0;
    for (const char *next = mailbox->text; !result && next < mailbox->text + mailbox->size;) {
        next = record_unpack(&record, next, run->state.schema.names.count);
        result = describe_put(run, record.id, put++, list, error);
    }
    if (!result)
        *reply = json_pack("{sO}", "records", list);
    json_decref(list);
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
    if (mailbox->question == QUESTION_MATCH)
        return collect_matches(run, reply, error);
    if (mailbox->question == QUESTION_PUT)
        return collect_puts(run, reply, error);
    if (mailbox->question == QUESTION_FORGET)
        return collect_erasure(run, reply, error);
    const struct refusal *refusal = &mailbox->refusal;
    *reply = *refusal->reason
                 ? json_pack("{sI ss}", "refused", (json_int_t)refusal->index, "reason", refusal->reason)
                 : json_object();
    return 0;
}
