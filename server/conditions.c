#include "server/conditions.h"

#include "common/base/json_members.h"
#include "common/containers/dictionary.h"
#include "common/tuples/decision.h"
#include "server/analysis.h"
#include "server/browse.h"

#define SHOWN_SHAPE                                                                                          \
    "\"shown\":{\"records\":[{\"id\",\"values\"}],\"clusters\":[{\"size\",\"ids\"}],\"audit\":TEXT}"

/* The stored decisions, in a ledger that numbers their ids in its own way. */
struct known {
    struct dictionary ids;
    struct ledger ledger;
    json_t *listed; /* each one's `time` in the ledger is its place here, plus one */
};

static struct decision number_pair(struct known *known, const json_t *decision)
{
    const char *id_a = text_in(decision, "id_a"), *id_b = text_in(decision, "id_b");
    uint32_t a = dictionary_add(&known->ids, id_a, strlen(id_a)),
             b = dictionary_add(&known->ids, id_b, strlen(id_b));
    enum answer answer;
    answer_parse(text_in(decision, "decision"), &answer);
    return (struct decision){min_u32(a, b), max_u32(a, b), .answer = answer};
}

static int load_known(struct call *call, struct known *known)
{
    json_t *reply = call_within(call, LANE_BROWSE, browse_decisions, NULL);
    known->listed = json_incref(json_object_get(reply, "decisions"));
    json_decref(reply);
    for (size_t i = 0; i < json_array_size(known->listed); i++) {
        struct decision decision = number_pair(known, json_array_get(known->listed, i));
        decision.time = i + 1;
        ledger_set(&known->ledger, &decision);
    }
    return known->listed ? 0 : -1;
}

static enum answer present_answer(const struct known *known, const struct decision *pair)
{
    const struct decision *present = ledger_find(&known->ledger, pair->earlier, pair->later);
    return present ? present->answer : ANSWER_NONE;
}

/* `grounds` are the decisions that are in the way. Any that the request itself makes are left out. */
static int refuse_clash(struct call *call, const struct known *known, const struct decision *grounds,
                        size_t count)
{
    json_t *listed = json_array();
    for (size_t i = 0; i < count; i++)
        if (grounds[i].time)
            json_array_append(listed, json_array_get(known->listed, grounds[i].time - 1));
    call_conflict(call, "clash", "other decisions say otherwise; withdraw one of them, or keep them");
    json_object_set_new(call->details, "decisions", listed);
    return -1;
}

/* NULL after an error. */
static json_t *fetch_shown(struct call *call, call_handler *handler, const char *id)
{
    json_object_set_new(call->query, "id", json_string(id));
    json_t *reply = call_within(call, LANE_BROWSE, handler, NULL);
    if (!reply && call->code == CODE_NOT_FOUND)
        call_conflict(call, "deleted", "the record \"%s\" has been deleted", id);
    return reply;
}

static int check_record(struct call *call, json_t *shown)
{
    const char *id;
    json_t *values, *record;
    if (call_unpack(call, shown, SHOWN_SHAPE, "{ss so}", "id", &id, "values", &values) ||
        !(record = fetch_shown(call, browse_record, id)))
        return -1;
    bool is_same = json_equal(values, json_object_get(record, "values"));
    json_decref(record);
    return is_same ? 0
                   : call_conflict(call, "changed", "the record \"%s\" has changed since it was shown", id);
}

static int check_cluster(struct call *call, json_t *shown)
{
    const char *first;
    json_int_t size;
    json_t *cluster;
    if (call_unpack(call, shown, SHOWN_SHAPE, "{sI s[s*]}", "size", &size, "ids", &first) ||
        !(cluster = fetch_shown(call, browse_cluster, first)))
        return -1;
    json_t *records = json_object_get(cluster, "records"), *ids = json_array();
    for (size_t i = 0; i < json_array_size(records); i++)
        json_array_append(ids, json_object_get(json_array_get(records, i), "id"));
    bool is_same =
        count_in(cluster, "size") == (uint64_t)size && json_equal(ids, json_object_get(shown, "ids"));
    json_decref(ids);
    json_decref(cluster);
    return is_same ? 0
                   : call_conflict(call, "changed", "the cluster of \"%s\" has changed since it was shown",
                                   first);
}

static int check_audit(struct call *call, const char *sample)
{
    json_t *reply = call_within(call, LANE_BROWSE, analysis_sample, NULL);
    if (!reply)
        return -1;
    bool is_same = !strcmp(text_in(reply, "sample"), sample);
    json_decref(reply);
    return is_same
               ? 0
               : call_conflict(call, "audit_ended", "the audit has ended, so its questions no longer count");
}

static int check_shown(struct call *call, json_t *shown)
{
    json_t *records = NULL, *clusters = NULL;
    const char *sample = NULL;
    if (call_unpack(call, shown, SHOWN_SHAPE, "{s?o s?o s?s}", "records", &records, "clusters", &clusters,
                    "audit", &sample) ||
        (sample && check_audit(call, sample)))
        return -1;
    for (size_t i = 0; i < json_array_size(records); i++)
        if (check_record(call, json_array_get(records, i)))
            return -1;
    for (size_t i = 0; i < json_array_size(clusters); i++)
        if (check_cluster(call, json_array_get(clusters, i)))
            return -1;
    return 0;
}

/* If the pair has another decision, which must be the one that was seen, withdraws it. */
static int make_way(struct call *call, struct known *known, const json_t *wanted, json_t *steps)
{
    struct decision decision = number_pair(known, wanted);
    const struct decision *present = ledger_find(&known->ledger, decision.earlier, decision.later);
    enum answer was = ANSWER_NONE, answer = present_answer(known, &decision);
    answer_parse(json_object_get(wanted, "was") ? text_in(wanted, "was") : "none", &was);
    if (answer == decision.answer)
        return 0;
    if (answer != was)
        return present
                   ? refuse_clash(call, known, present, 1)
                   : call_conflict(call, "changed", "the decision about \"%s\" and \"%s\" has been withdrawn",
                                   text_in(wanted, "id_a"), text_in(wanted, "id_b"));
    if (!present)
        return 0;
    ledger_set(&known->ledger, &(struct decision){.earlier = decision.earlier, .later = decision.later});
    return json_array_append_new(steps, json_pack("{ss ss ss}", "id_a", text_in(wanted, "id_a"), "id_b",
                                                  text_in(wanted, "id_b"), "decision", "none"));
}

static int add_step(struct call *call, struct known *known, const json_t *wanted, json_t *steps)
{
    struct decision decision = number_pair(known, wanted);
    if (present_answer(known, &decision) == decision.answer)
        return 0;
    decision_array grounds = {0};
    enum answer implied = decision_binds(&decision)
                              ? ledger_implies(&known->ledger, decision.earlier, decision.later, &grounds)
                              : ANSWER_NONE;
    int result = implied == ANSWER_NONE || implied == decision.answer
                     ? 0
                     : refuse_clash(call, known, grounds.items, grounds.count);
    array_free(&grounds);
    ledger_set(&known->ledger, &decision);
    json_array_append_new(steps, json_deep_copy(wanted));
    return result;
}

static int plan(struct call *call, struct known *known, const json_t *decisions, json_t *shown,
                struct checked *checked)
{
    checked->is_repeated = true;
    for (size_t i = 0; i < json_array_size(decisions); i++) {
        struct decision decision = number_pair(known, json_array_get(decisions, i));
        if (decision.earlier == decision.later) {
            call_fail(call, CODE_CONFLICT, "both ids are the same; name two records");
            return call_blame(call, i);
        }
        checked->is_repeated &= present_answer(known, &decision) == decision.answer;
    }
    if (checked->is_repeated)
        return 0;
    if (shown && check_shown(call, shown))
        return -1;
    for (size_t i = 0; i < json_array_size(decisions); i++)
        if (make_way(call, known, json_array_get(decisions, i), checked->steps))
            return call_blame(call, i);
    for (size_t i = 0; i < json_array_size(decisions); i++)
        if (add_step(call, known, json_array_get(decisions, i), checked->steps))
            return call_blame(call, i);
    return 0;
}

int conditions_check(struct call *call, const json_t *decisions, json_t *shown, struct checked *checked)
{
    *checked = (struct checked){.steps = json_array()};
    struct known known = {0};
    int result = load_known(call, &known) ? -1 : plan(call, &known, decisions, shown, checked);
    dictionary_free(&known.ids);
    ledger_free(&known.ledger);
    json_decref(known.listed);
    return result;
}
