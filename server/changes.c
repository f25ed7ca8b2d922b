#include "server/changes.h"

#include <poll.h>

#include "bolts/score/settings.h"
#include "common/base/json_members.h"
#include "query/listing.h"
#include "server/columns.h"
#include "server/conditions.h"
#include "server/decide.h"
#include "server/outcomes.h"

#define CHANGE_SHAPE                                                                                         \
    "{\"change\":\"learn|unlearn\"}, or "                                                                    \
    "{\"change\":\"column\",\"column\":TEXT,\"role\":TEXT,\"subject\":TEXT}"
#define POLL_MILLISECONDS 20

/* One that judges all records again. */
struct change {
    const char *version;
    json_t *request;        /* for the topology */
    struct text_list words; /* of the command that does the same */
};

/* As a flag takes it. */
static json_t *spell_entry(const char *column, const char *value)
{
    struct buffer text = {0};
    option_append_item(&text, column, true);
    buffer_append_byte(&text, '=');
    option_append_item(&text, value, false);
    json_t *entry = json_string(buffer_text(&text));
    buffer_free(&text);
    return entry;
}

static int plan_column(struct call *call, struct change *change)
{
    const char *column = text_in(call->body, "column");
    json_t *described = call_within(call, LANE_MODEL, columns_describe, NULL);
    if (!described)
        return -1;
    bool is_fixed = json_is_true(json_object_get(described, "fixed"));
    json_decref(described);
    if (call->service->run->shared->paused) /* the rebuild would get no model */
        return call_fail(call, CODE_CONFLICT, "the topology is paused; first run doppel activate");
    if (is_fixed)
        return call_fail(call, CODE_CONFLICT,
                         "the model was given with --model; doppel train makes one with other roles");
    if (!*column)
        return call_fail(call, CODE_BAD_REQUEST, "name a column, a role and a subject");
    change->request =
        json_pack("{ss so so}", "verb", "rebuild", "roles", spell_entry(column, text_in(call->body, "role")),
                  "subjects", spell_entry(column, text_in(call->body, "subject")));
    text_list_add(&change->words, "rebuild");
    array_push(&change->words, memory_format("--role=%s", text_in(change->request, "roles")));
    array_push(&change->words, memory_format("--subject=%s", text_in(change->request, "subjects")));
    const struct score_settings *score = topology_find(call->service->run->topology, "score")->settings;
    if (score->words)
        array_push(&change->words, memory_format("--words=%s", score->words));
    return 0;
}

/* Free the change even after a failure. */
static int plan(struct call *call, struct change *change)
{
    const char *kind = text_in(call->body, "change");
    *change = (struct change){.version = text_in(call->body, "version")};
    if (call_require_clusters(call))
        return -1;
    if (!strcmp(kind, "column"))
        return plan_column(call, change);
    if (strcmp(kind, "learn") && strcmp(kind, "unlearn"))
        return call_fail(call, CODE_BAD_REQUEST, "there is no such change; send " CHANGE_SHAPE);
    change->request = json_pack("{ss sb}", "verb", "learn", "back", !strcmp(kind, "unlearn"));
    text_list_add(&change->words, "decide");
    array_push(&change->words, memory_format("--%s", kind));
    return 0;
}

static void free_change(struct change *change)
{
    json_decref(change->request);
    text_list_free(&change->words);
}

/* A digest of the model, the settings and the decisions. The records are left out, or no change could be
 * applied while an input flows. */
static int describe_version(struct call *call)
{
    struct lane *lane = call->lane;
    uint64_t model;
    json_t *decisions = lane_model_digest(lane, &model, &call->error)
                            ? NULL
                            : listing_decisions(lane->store, &lane->state, NULL, &call->error);
    if (!decisions)
        return -1;
    json_t *all =
        json_pack("[Ioo]", (json_int_t)(model >> 1), json_deep_copy(lane->state.topology), decisions);
    char *text = json_dumps(all, JSON_COMPACT);
    call->reply = json_sprintf("%016llx", (unsigned long long)hash_bytes(text, strlen(text)));
    free(text);
    json_decref(all);
    return 0;
}

static int try_decisions(struct call *call)
{
    return (call->reply = outcome_of_decisions(call, call->context)) ? 0 : -1;
}

static int preview_decisions(struct call *call)
{
    json_t *decisions, *shown = NULL;
    if (call_require_clusters(call) ||
        call_unpack(call, call->body, "the decisions as for /api/decisions", "{so s?o}", "decisions",
                    &decisions, "shown", &shown) ||
        decide_check_shape(call, decisions))
        return -1;
    struct checked checked;
    if (!conditions_check(call, decisions, shown, &checked))
        call->reply = call_within(call, LANE_TRIAL, try_decisions, checked.steps);
    json_decref(checked.steps);
    return call->reply ? 0 : -1;
}

static int tell(struct call *call, const char *verb, struct error *error)
{
    json_t *request = json_pack("{ss}", "verb", verb),
           *reply = running_ask(&call->service->supervisor, request, error);
    int result = reply ? 0 : -1;
    json_decref(request);
    json_decref(reply);
    return result;
}

/* A state cannot be copied while it changes, so inputs that are still being read wait meanwhile. The empty
 * put is answered once the batches that were under way have been committed. */
static json_t *try_on_a_copy(struct call *call, const struct change *change)
{
    const struct shared_status *shared = call->service->run->shared;
    bool pauses = !shared->settled && !shared->paused;
    json_t *version = pauses && (tell(call, "deactivate", &call->error) || tell(call, "put", &call->error))
                          ? NULL
                          : call_within(call, LANE_TRIAL, describe_version, NULL),
           *outcome = version ? outcome_of_dry_run(call, &change->words) : NULL;
    json_object_set(outcome, "version", version);
    json_decref(version);
    if (pauses)
        tell(call, "activate", &(struct error){0}); /* it fails only if the topology has ended */
    return outcome;
}

int changes_preview(struct call *call)
{
    if (json_object_get(call->body, "decisions"))
        return preview_decisions(call);
    struct change change;
    pthread_mutex_lock(&call->service->dry_running);
    call->reply = plan(call, &change) ? NULL : try_on_a_copy(call, &change);
    pthread_mutex_unlock(&call->service->dry_running);
    free_change(&change);
    return call->reply ? 0 : -1;
}

static int load_clusters(struct call *call)
{
    call->reply = json_pack("{sb}", "settled", call->lane->is_settled);
    return clustering_load(call->context, call->lane->store, &call->lane->state, &call->error);
}

static int describe_progress(struct call *call)
{
    uint64_t model;
    if (lane_model_digest(call->lane, &model, &call->error))
        return -1;
    call->reply =
        json_pack("{sb sb}", "settled", call->lane->is_settled, "built", model && !call->lane->state.unbuilt);
    return 0;
}

/* A rebuild goes on after its reply. Where the inputs have ended, its last model comes when they end again.
 */
static int await_results(struct call *call, bool was_settled)
{
    for (bool is_done = false; !is_done; poll(NULL, 0, is_done ? 0 : POLL_MILLISECONDS)) {
        json_t *progress = call_within(call, LANE_TRIAL, describe_progress, NULL);
        if (!progress)
            return -1;
        is_done = json_is_true(json_object_get(progress, was_settled ? "settled" : "built"));
        json_decref(progress);
    }
    return 0;
}

static int read_clusters(struct call *call, struct clustering *clustering, bool *is_settled)
{
    json_t *reply = call_within(call, LANE_TRIAL, load_clusters, clustering);
    int result = reply ? 0 : -1;
    *is_settled = json_is_true(json_object_get(reply, "settled"));
    json_decref(reply);
    return result;
}

static int send_change(struct call *call, const struct change *change)
{
    json_t *reply = call_ask(call, json_incref(change->request));
    if (!reply) {
        call->code = call->error.status == STATUS_USAGE ? CODE_CONFLICT : 0;
        return -1;
    }
    json_decref(reply);
    return 0;
}

static int make_change(struct call *call, const struct change *change)
{
    struct clustering before = {0}, after = {0};
    bool is_settled;
    json_t *version = read_clusters(call, &before, &is_settled) || send_change(call, change) ||
                              await_results(call, is_settled) || read_clusters(call, &after, &is_settled)
                          ? NULL
                          : call_within(call, LANE_TRIAL, describe_version, NULL);
    if (version)
        json_object_set_new(call->reply = outcome_between(&before, &after), "version", version);
    clustering_free(&before);
    clustering_free(&after);
    return version ? 0 : -1;
}

/* A request that comes again, because its reply was lost, gets that reply. */
static int apply_once(struct call *call, const struct change *change)
{
    struct service *service = call->service;
    json_t *version = call_within(call, LANE_TRIAL, describe_version, NULL);
    if (!version)
        return -1;
    bool is_repeated = json_equal(call->body, service->last_change) &&
                       json_equal(version, json_object_get(service->last_outcome, "version")),
         is_as_shown = !strcmp(json_string_value(version), change->version);
    json_decref(version);
    if (is_repeated)
        return (call->reply = json_deep_copy(service->last_outcome)) ? 0 : -1;
    if (!is_as_shown)
        return call_conflict(call, "changed", "the decisions or the model have changed since the preview");
    if (make_change(call, change))
        return -1;
    json_decref(service->last_change);
    json_decref(service->last_outcome);
    service->last_change = json_deep_copy(call->body);
    service->last_outcome = json_deep_copy(call->reply);
    return 0;
}

int changes_apply(struct call *call)
{
    struct change change;
    pthread_mutex_lock(&call->service->dry_running);
    pthread_mutex_lock(&call->service->changing);
    int result = plan(call, &change) ? -1 : apply_once(call, &change);
    pthread_mutex_unlock(&call->service->changing);
    pthread_mutex_unlock(&call->service->dry_running);
    free_change(&change);
    return result;
}
