#include "server/decide.h"

#include "common/base/json_members.h"
#include "server/conditions.h"

#define DECISION_SHAPE "{\"id_a\":TEXT,\"id_b\":TEXT,\"decision\":\"same|different|unsure|none\"}"

static int check_decision(struct call *call, json_t *decision)
{
    const char *id, *answer, *was = "none", *purpose = purpose_names[PURPOSE_REVIEW];
    if (call_unpack(call, decision, "decisions of the form " DECISION_SHAPE, "{ss ss ss s?s s?s}", "id_a",
                    &id, "id_b", &id, "decision", &answer, "purpose", &purpose, "was", &was))
        return -1;
    if (purpose_parse(purpose) == PURPOSE_COUNT)
        return call_fail(call, CODE_BAD_REQUEST, "a purpose is review, audit or correction");
    return answer_parse(answer, &(enum answer){0}) && answer_parse(was, &(enum answer){0})
               ? 0
               : call_fail(call, CODE_BAD_REQUEST, "a decision is same, different, unsure or none");
}

int decide_check_shape(struct call *call, const json_t *decisions)
{
    if (call_require_list(call, decisions, "decisions", QUESTION_MOST_IDS))
        return -1;
    for (size_t i = 0; i < json_array_size(decisions); i++)
        if (check_decision(call, json_array_get(decisions, i)))
            return call_blame(call, i);
    return 0;
}

static int send_decisions(struct call *call, const char *by, json_t *decisions)
{
    json_t *reply =
        call_ask(call, json_pack("{ss ss sO}", "verb", "decide", "by", by, "decisions", decisions));
    int result = reply ? 0 : -1;
    if (json_object_get(reply, "refused")) {
        call_fail(call, CODE_CONFLICT, "%s", text_in(reply, "reason"));
        result = call_blame(call, count_in(reply, "refused"));
    }
    json_decref(reply);
    return result;
}

static int send_if_as_shown(struct call *call, const char *by, const json_t *decisions, json_t *shown)
{
    struct checked checked;
    int result = conditions_check(call, decisions, shown, &checked);
    if (!result && checked.is_repeated)
        json_object_set_new(call->reply, "repeated", json_true());
    else if (!result && (result = send_decisions(call, by, checked.steps)))
        call->has_index = false; /* it counts the steps, and not the request's list */
    json_decref(checked.steps);
    return result;
}

int decide_store(struct call *call)
{
    const char *by = "api";
    json_t *decisions, *shown = NULL;
    if (call_require_clusters(call) ||
        call_unpack(call, call->body, "{\"decisions\":[" DECISION_SHAPE "]}", "{s?s so s?o}", "by", &by,
                    "decisions", &decisions, "shown", &shown) ||
        decide_check_shape(call, decisions))
        return -1;
    bool is_conditional = shown;
    for (size_t i = 0; i < json_array_size(decisions); i++)
        is_conditional |= json_object_get(json_array_get(decisions, i), "was") != NULL;
    call->reply = json_pack("{sI}", "applied", (json_int_t)json_array_size(decisions));
    pthread_mutex_lock(&call->service->changing);
    int result =
        is_conditional ? send_if_as_shown(call, by, decisions, shown) : send_decisions(call, by, decisions);
    pthread_mutex_unlock(&call->service->changing);
    return result;
}
