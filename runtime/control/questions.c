#include "runtime/control/questions.h"

#include "common/containers/dictionary.h"
#include "query/stored_model.h"
#include "redis/decisions.h"
#include "report/summary.h"

/* They travel as one batch, which must fit in a packet of runtime/storm/link.h. */
#define MOST_DECISIONS_ON_STORM 60000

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

static struct look_up_terms terms_of(const json_t *request)
{
    uint64_t limit = count_in(request, "limit");
    return (struct look_up_terms){limit && limit < MOST_CANDIDATES_WANTED ? (uint32_t)limit
                                                                          : MOST_CANDIDATES_WANTED,
                                  json_object_get(request, "threshold") != NULL,
                                  real_in(request, "threshold"),
                                  json_is_true(json_object_get(request, "reasons")),
                                  json_object_get(request, "records") != NULL,
                                  json_is_true(json_object_get(request, "for_api"))};
}

static size_t count_look_ups(const json_t *request)
{
    return terms_of(request).is_list ? json_array_size(json_object_get(request, "records")) : 1;
}

static int pack_query(const struct run *run, const json_t *request, struct buffer *text, struct error *error)
{
    const struct question_slot *slot = &run->shared->slot;
    size_t count = count_look_ups(request), all = slot->look_ups + count;
    if (topology_result_node(run->topology) == NO_NODE)
        return error_set(error, STATUS_USAGE, "topology \"%s\" finds no pairs, so it cannot match a record",
                         run->topology->name);
    if (all > QUESTION_MOST_LOOK_UPS)
        return error_set(error, STATUS_USAGE,
                         "at most %s records can be matched at a time; send them in parts",
                         text_grouped(QUESTION_MOST_LOOK_UPS).text);
    if (all * slot->terms.limit > QUESTION_MOST_MATCHES)
        return error_set(error, STATUS_USAGE,
                         "the records times the limit are more than %s candidates; send fewer records, or a "
                         "lower limit",
                         text_grouped(QUESTION_MOST_MATCHES).text);
    int result = 0;
    for (size_t i = 0; !result && i < count;
         i++) /* any id will do, but an empty one means a deleted record */
        result = pack_record(&run->state.schema, "?",
                             slot->terms.is_list ? json_array_get(json_object_get(request, "records"), i)
                                                 : json_object_get(request, "record"),
                             text, error);
    return result;
}

static int pack_records(const struct run *run, const json_t *records, struct buffer *text,
                        struct error *error)
{
    if (json_array_size(records) > QUESTION_MOST_IDS)
        return error_set(error, STATUS_USAGE, "at most %d records can be stored at a time",
                         QUESTION_MOST_IDS);
    struct dictionary ids = {0};
    int result = 0;
    for (size_t i = 0; !result && i < json_array_size(records) && text->size <= QUESTION_MOST_BYTES; i++) {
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
    if (json_array_size(ids) > QUESTION_MOST_IDS)
        return error_set(error, STATUS_USAGE, "at most %d ids can be forgotten at a time", QUESTION_MOST_IDS);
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
    for (size_t i = 0; i < json_array_size(decisions); i++) {
        const json_t *decision = json_array_get(decisions, i);
        const json_t *signed_in = json_object_get(decision, "by") ? decision : request;
        if (strlen(text_in(signed_in, "by")) > DECISION_MOST_NAME_BYTES)
            return error_set(error, STATUS_USAGE,
                             "the name of who decides is longer than the limit of %d bytes",
                             DECISION_MOST_NAME_BYTES);
        pack_text(decision, "id_a", text);
        pack_text(decision, "id_b", text);
        pack_text(decision, "decision", text);
        pack_text(decision, "purpose", text);
        pack_text(signed_in, "by", text);
        if (json_object_get(decision, "time"))
            buffer_format(text, "%llu", (unsigned long long)count_in(decision, "time"));
        buffer_append_byte(text, '\0');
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

static int find_last_round(const struct run *run, struct learning *learning, struct error *error)
{
    struct ledger ledger = {0};
    int result = decisions_load(run->store, UINT32_MAX, &ledger, error);
    struct rounds rounds = rounds_count(&ledger);
    ledger_free(&ledger);
    learning->taken_back = rounds.last + (rounds_learnt_unasked(rounds, learning->learnt) > 0);
    return result || learning->taken_back
               ? result
               : error_set(error, STATUS_USAGE,
                           "no answer has been learnt from, so there is nothing to take back");
}

static int plan_learning(const struct run *run, bool goes_back, struct error *error)
{
    struct model model;
    model_open(&model, &run->state.schema);
    int result = stored_model_read(run->store, &run->state, &model, error);
    if (!result && model.fixed)
        result = error_set(error, STATUS_USAGE,
                           "the model was given with --model, and does not learn; to have one that does, run "
                           "doppel rebuild --topology dedup");
    struct learning *learning = &run->shared->slot.learning;
    *learning = (struct learning){.learnt = model.correction.answers};
    model_close(&model);
    return result || !goes_back ? result : find_last_round(run, learning, error);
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
        return pack_query(run, request, text, error);
    if (question == QUESTION_PUT)
        return pack_records(run, json_object_get(request, "records"), text, error);
    if (question == QUESTION_FORGET)
        return pack_ids(json_object_get(request, "ids"), text, error);
    if (!topology_has(run->topology, BOLT_CLUSTERS))
        return error_set(error, STATUS_USAGE,
                         "topology \"%s\" has no cluster bolt, so there are no clusters to decide about",
                         run->topology->name);
    if (run->stand_in && json_array_size(json_object_get(request, "decisions")) > MOST_DECISIONS_ON_STORM)
        return error_set(error, STATUS_USAGE,
                         "a topology on Storm takes at most %s decisions at a time; split the file, or stop "
                         "the topology first",
                         text_grouped(MOST_DECISIONS_ON_STORM).text);
    if (question == QUESTION_DECIDE)
        return pack_decisions(request, text, error);
    return question == QUESTION_AUDIT
               ? pack_audit(json_object_get(request, "audit"), text, error)
               : plan_learning(run, json_is_true(json_object_get(request, "back")), error);
}

static int fill_text(struct question_slot *slot, const struct buffer *text, struct error *error)
{
    if (text->size > sizeof slot->text - slot->size)
        return error_set(error, STATUS_USAGE,
                         "the request is larger than the limit of %zu bytes; send it in parts",
                         sizeof slot->text);
    if (text->size)
        memcpy(slot->text + slot->size, text->bytes, text->size);
    return 0;
}

static int add_asker(struct run *run, enum question question, const json_t *request, struct error *error)
{
    struct question_slot *slot = &run->shared->slot;
    struct buffer text = {0};
    int result = pack(run, question, request, &text, error);
    if (!result)
        result = question == QUESTION_DECIDE ? question_slot_fill_file(slot, &text, error)
                                             : fill_text(slot, &text, error);
    if (!result) {
        slot->size += text.size;
        slot->askers++;
        slot->look_ups += question == QUESTION_MATCH ? count_look_ups(request) : 0;
    }
    buffer_free(&text);
    return result;
}

int question_draft(struct run *run, const json_t *request, struct error *error)
{
    struct question_slot *slot = &run->shared->slot;
    slot->question = (enum question)find_verb(text_in(request, "verb"));
    slot->askers = slot->look_ups = slot->size = 0;
    slot->terms = terms_of(request);
    slot->dropped = count_in(request, "dropped");
    slot->decided = (struct decided){0};
    memset(slot->found, 0, sizeof slot->found);
    return add_asker(run, slot->question, request, error);
}

static bool can_travel_together(struct look_up_terms a, struct look_up_terms b)
{
    return !a.is_list && !b.is_list && a.limit == b.limit && a.has_threshold == b.has_threshold &&
           a.threshold == b.threshold && a.has_reasons == b.has_reasons && a.is_for_api == b.is_for_api;
}

bool question_join(struct run *run, const json_t *request)
{
    const struct question_slot *slot = &run->shared->slot;
    return slot->question == QUESTION_MATCH && find_verb(text_in(request, "verb")) == QUESTION_MATCH &&
           can_travel_together(slot->terms, terms_of(request)) &&
           !add_asker(run, QUESTION_MATCH, request, &(struct error){0});
}

void question_send(struct run *run)
{
    run->shared->slot.asked++;
    wakeup_fd_signal(run->shared->spout_wakeup_fd);
}
