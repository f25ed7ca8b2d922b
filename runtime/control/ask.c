#include "runtime/control/ask.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "report/summary.h"
#include "runtime/control/questions.h"
#include "runtime/control/replies.h"
#include "runtime/control/status.h"
#include "runtime/supervisor/supervisor.h"

#define MOST_TRIES 4

static bool fits(const json_t *status, const char *name, const char *home)
{
    uint64_t pid;
    return (!home || (*home && !strcmp(text_in(status, "state"), home))) &&
           (!name || !strcmp(text_in(status, "name"), name) ||
            (text_to_u64(name, &pid) && pid == count_in(status, "pid")));
}

static int ask_find(const struct stored_flags *flags, running_list *found, struct error *error)
{
    struct redis_address address;
    if (flags->redis && redis_address_of_state(&address, flags->redis, NULL, error))
        return -1;
    char *home =
        flags->state || flags->redis ? status_home(flags->state, flags->redis ? &address : NULL) : NULL;
    running_list all = {0}, others = {0};
    running_find(&all);
    for (size_t i = 0; i < all.count; i++) {
        running_list *list = fits(all.items[i].status, flags->name, home) ? found : &others;
        array_push(list, all.items[i]);
    }
    array_free(&all);
    running_free(&others);
    free(home);
    return flags->redis && !found->count ? running_find_through(&address, flags->name, found, error) : 0;
}

static int require_one(const struct stored_flags *flags, const running_list *found, struct error *error)
{
    if (found->count > 1)
        return error_set(error, STATUS_USAGE,
                         "%zu running topologies fit; `doppel list` shows them, and a name, a process id or "
                         "--state picks one",
                         found->count);
    if (!found->count && flags->name)
        return error_set(error, STATUS_USAGE,
                         "no topology \"%s\" is running; `doppel list` shows those that are", flags->name);
    return found->count ? 0
                        : error_set(error, STATUS_USAGE, "no topology is running%s",
                                    flags->state || flags->redis ? " on that state" : "");
}

int ask_find_one(const struct stored_flags *flags, running_list *found, struct error *error)
{
    return ask_find(flags, found, error) ? -1 : require_one(flags, found, error);
}

void ask_await_end(const struct running *running)
{
    if (running->store)
        return;
    int process = (int)syscall(SYS_pidfd_open, (pid_t)count_in(running->status, "pid"), 0);
    if (process < 0)
        return;
    poll(&(struct pollfd){.fd = process, .events = POLLIN}, 1, -1);
    close(process);
}

static int collect_reply(struct run *run, void *untyped, struct error *error)
{
    json_t **reply = untyped;
    if (run->shared->slot.answered != run->shared->slot.asked)
        return error_set(error, STATUS_FAILED, "stopped before there was an answer");
    struct text_pool replies = {0};
    int result;
    while (!(result = replies_collect(run, &replies, error)) && !text_pool_count(&replies))
        poll(NULL, 0, 10);
    if (!result)
        *reply = json_loads(text_pool_get(&replies, 0), 0, NULL);
    text_pool_free(&replies);
    return result;
}

/* Sets `*was_taken` if it failed because a run has the state. */
static json_t *ask_stored(const struct stored_flags *flags, enum run_purpose purpose, const json_t *request,
                          bool *was_taken, struct error *error)
{
    struct stored stored;
    struct topology topology = {0};
    json_t *reply = NULL;
    if (!stored_open(&stored, flags, error) && !topology_from_json(&topology, stored.state.topology, error) &&
        !stored_lend_home(&stored, flags, &topology, error) &&
        (purpose == RUN_LOOK_UP || !stored_keep_events(&stored, &topology, error))) {
        struct run run;
        if (!run_open(&run, purpose, &topology, &stored.backend, error) &&
            !question_draft(&run, request, error)) {
            question_send(&run);
            supervise(&run, collect_reply, &reply, error);
        }
        *was_taken = run.claim.was_refused;
        run_close(&run);
    } else {
        *was_taken = stored.backend.folder && !stored.backend.is_private;
    }
    topology_free(&topology);
    stored_close(&stored);
    return reply;
}

/* A run may take the state while this command waits for its turn, and may end before it has answered. Then
 * the question is asked again; but not an erasure that may have been done, since the second would find
 * nothing. */
json_t *ask_question(const struct stored_flags *flags, enum run_purpose purpose, json_t *request,
                     struct error *error)
{
    json_t *reply = NULL;
    bool has_home = flags->state || flags->redis, asks_again = true;
    for (int tries = 0; !reply && asks_again && tries < MOST_TRIES; tries++) {
        running_list found = {0};
        asks_again = false;
        if (ask_find(flags, &found, error))
            break;
        if (!found.count && has_home) {
            reply = ask_stored(flags, purpose, request, &asks_again, error);
        } else if (!require_one(flags, &found, error)) {
            reply = running_ask(&found.items[0], request, error);
            asks_again = has_home && purpose == RUN_LOOK_UP && error->status == STATUS_RETRY;
        } else if (!found.count) {
            error_prepend(error, "name a stored state with --state or --redis");
        }
        running_free(&found);
    }
    json_decref(request);
    return reply;
}
