#include "server/analysis.h"

#include "common/base/clock.h"
#include "query/auditor.h"
#include "query/explainer.h"
#include "query/reviewer.h"
#include "server/files.h"

#define MOST_QUESTIONS 2000
#define AUDIT_QUESTIONS 150
#define UNREVIEWED_ONE_IN 4 /* records may come or go before a review reads the state again */

/* What something was made from. It is of no use once the model is another, and must not be shown once a
 * record has gone. */
struct basis {
    struct stamp stamp;
    uint64_t model, dead, records;
};

struct memory {
    struct stored_matcher *matcher; /* explanations and reviews share it */
    struct explainer explainer;
    struct reviewer *reviewer;
    json_t *report;
    struct basis loaded, explained, reviewed, reported;
    double asked_at, long_pause; /* of the review, in seconds */
    double next_preload;         /* the earliest time for one, so that they take a small share of the time */
};

static void forget(void *untyped)
{
    struct memory *memory = untyped;
    stored_matcher_close(memory->matcher);
    explainer_free(&memory->explainer);
    reviewer_close(memory->reviewer);
    json_decref(memory->report);
}

/* `now` gets all but its stamp. NULL after an error. */
static struct memory *updated_memory(struct call *call, struct basis *now)
{
    struct lane *lane = call->lane;
    *now = (struct basis){.dead = lane->state.dead, .records = lane->state.records};
    return lane_model_digest(lane, &now->model, &call->error)
               ? NULL
               : lane_memory(lane, sizeof(struct memory), forget);
}

static void locate_snapshot(const struct call *call, struct snapshot_file *snapshot)
{
    const struct run *run = call->service->run;
    snapshots_locate_score(run->backend.folder, run->topology->name, &call->lane->state, snapshot);
}

static int refresh_matcher(struct call *call, struct memory *memory, struct basis now)
{
    struct lane *lane = call->lane;
    if (!memory->matcher) {
        struct snapshot_file snapshot;
        locate_snapshot(call, &snapshot);
        memory->matcher =
            stored_matcher_open(lane->store, &lane->state, &snapshot,
                                (uint32_t)call->service->run->topology->config.threads, &call->error);
    } else if ((now.model != memory->loaded.model &&
                stored_matcher_change_model(memory->matcher, lane->store, &lane->state, &call->error)) ||
               stored_matcher_refresh(memory->matcher, lane->store, &lane->state, &call->error)) {
        stored_matcher_close(memory->matcher);
        memory->matcher = NULL;
    }
    memory->loaded = now;
    return memory->matcher ? 0 : -1;
}

/* Whether a request would have to read many records from Redis, or the matcher still holds a deleted one. */
static bool needs_preloading(const struct call *call, const struct memory *memory, const struct basis *now)
{
    uint64_t many = call->service->run->topology->config.snapshot_from;
    if (memory->matcher)
        return now->model != memory->loaded.model || now->dead != memory->loaded.dead ||
               now->records >= memory->loaded.records + many;
    struct snapshot_file snapshot;
    locate_snapshot(call, &snapshot);
    return now->records >= (*snapshot.path ? call->lane->state.snapshot_records : 0) + many;
}

int analysis_preload(struct call *call)
{
    struct basis now;
    struct memory *memory = updated_memory(call, &now);
    if (!memory)
        return -1;
    double began = clock_seconds();
    if (!now.model || began < memory->next_preload || !needs_preloading(call, memory, &now))
        return 0;
    if (refresh_matcher(call, memory, now))
        return -1;
    memory->next_preload = stamp_make(call->lane, began).good_until;
    return 0;
}

static int refresh_explainer(struct call *call, struct memory *memory, struct basis now, bool must)
{
    struct lane *lane = call->lane;
    if (memory->matcher && !must && now.model == memory->explained.model &&
        now.dead == memory->explained.dead && !stamp_is_stale(&memory->explained.stamp, lane))
        return 0;
    double began = clock_seconds();
    if (refresh_matcher(call, memory, now) ||
        explainer_refresh(&memory->explainer, lane->store, &lane->state, &call->error))
        return -1;
    now.stamp = stamp_make(lane, began);
    memory->explained = now;
    return 0;
}

int analysis_explain(struct call *call)
{
    const char *a, *b;
    if (call_text(call, "a", &a) || call_text(call, "b", &b))
        return -1;
    if (!strcmp(a, b))
        return call_fail(call, CODE_BAD_REQUEST, "a and b are the same id; name two records");
    struct basis now;
    struct memory *memory = updated_memory(call, &now);
    if (!memory || refresh_explainer(call, memory, now, false))
        return -1;
    call->reply = explainer_explain(&memory->explainer, memory->matcher, a, b, &call->error);
    if (!call->reply && memory->explained.records < now.records) { /* one may have come a moment ago */
        if (refresh_explainer(call, memory, now, true))
            return -1;
        call->reply = explainer_explain(&memory->explainer, memory->matcher, a, b, &call->error);
    }
    call->code = call->reply ? 0 : CODE_NOT_FOUND;
    return call->reply ? 0 : -1;
}

/* Reading the state again would keep someone waiting for a question. So new and deleted records alone lead to
 * that only once they are many, or after a pause in the review that is long beside the reading. */
static bool is_outdated(const struct memory *memory, const struct basis *now, const struct lane *lane)
{
    const struct basis *then = &memory->reviewed;
    uint64_t changes = now->records - then->records + now->dead - then->dead;
    return !memory->reviewer || now->model != then->model ||
           (changes &&
            (lane->is_settled != then->stamp.is_settled || changes > then->records / UNREVIEWED_ONE_IN ||
             clock_seconds() > memory->asked_at + memory->long_pause));
}

static int refresh_reviewer(struct call *call, struct memory *memory, struct basis now)
{
    struct lane *lane = call->lane;
    if (!is_outdated(memory, &now, lane))
        return reviewer_reload_decisions(memory->reviewer, lane->store, &call->error);
    double began = clock_seconds();
    reviewer_close(memory->reviewer);
    memory->reviewer = refresh_matcher(call, memory, now)
                           ? NULL
                           : reviewer_open(memory->matcher, lane->store, &lane->state, &call->error);
    now.stamp = stamp_make(lane, began);
    memory->reviewed = now;
    memory->long_pause = now.stamp.good_until - began;
    return memory->reviewer ? 0 : -1;
}

int analysis_review(struct call *call)
{
    uint64_t count = 1;
    struct basis now;
    struct memory *memory;
    if (call_require_clusters(call) || call_number(call, "count", 1, MOST_QUESTIONS, &count) ||
        !(memory = updated_memory(call, &now)) || refresh_reviewer(call, memory, now))
        return -1;
    json_t *request, *questions = reviewer_next(memory->reviewer, call->lane->store,
                                                &call->lane->state.schema, count, &request, &call->error);
    json_t *stored = request ? call_ask(call, request) : NULL;
    bool failed = !questions || (request && !stored);
    json_decref(stored);
    if (failed) {
        json_decref(questions);
        return -1;
    }
    memory->asked_at = json_array_size(questions) ? clock_seconds() : memory->asked_at;
    call->reply = json_pack("{so so}", "questions", questions, "effect", reviewer_effect(memory->reviewer));
    return 0;
}

int analysis_sample(struct call *call)
{
    json_t *sample = auditor_name_sample(call->lane->store, &call->error);
    return sample && (call->reply = json_pack("{so}", "sample", sample)) ? 0 : -1;
}

int analysis_estimate(struct call *call)
{
    json_t *estimate =
        analysis_sample(call) ? NULL : auditor_estimate(call->lane->store, &call->lane->state, &call->error);
    return estimate ? json_object_set_new(call->reply, "estimate", estimate) : -1;
}

/* The questions only count as the audit's once the topology has stored that they were handed out. */
static int store_audit(struct call *call, json_t *request)
{
    if (auditor_check_reply(call_ask(call, request), &call->error))
        return -1;
    struct memory *memory = lane_memory(call->lane, sizeof *memory, forget);
    reviewer_close(memory->reviewer); /* it must not ask the same */
    memory->reviewer = NULL;
    return 0;
}

int analysis_audit(struct call *call)
{
    json_int_t count = AUDIT_QUESTIONS;
    if (call_require_clusters(call) ||
        call_unpack(call, call->body, "{\"count\":N}", "{s?I}", "count", &count))
        return -1;
    if (count < 1 || count > MOST_QUESTIONS)
        return call_fail(call, CODE_BAD_REQUEST, "count must be a whole number from 1 to %s",
                         text_grouped(MOST_QUESTIONS).text);
    json_t *request, *questions = auditor_ask(call->lane->store, &call->lane->state, (size_t)count, &request,
                                              &call->error);
    bool failed = !questions || (request && store_audit(call, request)) || analysis_estimate(call);
    if (!failed)
        json_object_set(call->reply, "questions", questions);
    json_decref(questions);
    return failed ? -1 : 0;
}

int analysis_report(struct call *call)
{
    struct basis now;
    struct memory *memory = updated_memory(call, &now);
    if (!memory)
        return -1;
    if (!memory->report || now.dead != memory->reported.dead || now.model != memory->reported.model ||
        stamp_is_stale(&memory->reported.stamp, call->lane)) {
        double began = clock_seconds();
        json_decref(memory->report);
        if (!(memory->report = files_report(call)))
            return -1;
        now.stamp = stamp_make(call->lane, began);
        memory->reported = now;
    }
    call->reply = json_deep_copy(memory->report); /* it is sent after the lane has been let go */
    return 0;
}

int analysis_download(struct call *call)
{
    if (call_text(call, "file", &call->file_name))
        return -1;
    struct text_list names = {0};
    files_list(call, &names);
    if (text_list_has(&names, call->file_name))
        call->file = files_open(call, call->file_name);
    else
        call_fail(call, CODE_NOT_FOUND, "there is no such result file; %s",
                  text_suggest(call->file_name, (const char *const *)names.items, names.count).text);
    text_list_free(&names);
    return call->file < 0 ? -1 : 0;
}
