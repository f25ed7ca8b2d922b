#include "runtime/control/control.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/json_members.h"
#include "common/base/log.h"
#include "runtime/control/questions.h"
#include "runtime/control/replies.h"
#include "runtime/control/status.h"

#define REBUILD_VERB "rebuild"
#define MOST_LINE_BYTES ((size_t)256 << 20)

/* A client that stalls must not hold the supervisor up for long. */
static const struct timeval CLIENT_PATIENCE = {.tv_sec = 1};

static int send_line(int socket, const char *text)
{
    struct buffer line = {0};
    buffer_append_text(&line, text);
    buffer_append_byte(&line, '\n');
    size_t size = line.size, sent = 0;
    for (ssize_t step;
         sent < size && (step = send(socket, line.bytes + sent, size - sent, MSG_NOSIGNAL)) > 0;)
        sent += (size_t)step;
    buffer_free(&line);
    return sent == size ? 0 : -1;
}

int control_send(int socket, const json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT);
    int result = send_line(socket, text ? text : "");
    free(text);
    return result;
}

bool control_receive_line(int socket, struct buffer *line)
{
    enum {
        STEP = 1 << 16
    };
    ssize_t got;
    while (line->size < MOST_LINE_BYTES && (got = read(socket, buffer_reserve(line, STEP), STEP)) > 0)
        if (line->bytes[(line->size += (size_t)got) - 1] == '\n') {
            line->size--;
            return true;
        }
    return false;
}

json_t *control_receive(int socket)
{
    struct buffer line = {0};
    control_receive_line(socket, &line);
    json_t *message = json_loads(buffer_text(&line), 0, NULL);
    buffer_free(&line);
    return message;
}

int control_open(struct control *control, const struct scratch *scratch, struct error *error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/" CONTROL_SOCKET, scratch->path);
    *control = (struct control){.listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
    if (control->listener < 0 || bind(control->listener, (struct sockaddr *)&address, sizeof address) ||
        listen(control->listener, SOMAXCONN))
        return error_system(error, STATUS_FAILED, "cannot listen on %s", address.sun_path);
    return 0;
}

/* Forked children may hold the socket too, so only shutdown() tells the client that the reply has ended. */
static void hang_up(int socket)
{
    shutdown(socket, SHUT_RDWR);
    close(socket);
}

/* Takes over `message`. */
static void reply_and_hang_up(int socket, json_t *message)
{
    control_send(socket, message);
    json_decref(message);
    hang_up(socket);
}

static json_t *refusal(const struct error *error)
{
    char message[sizeof error->message];
    return json_pack("{ss si}", "error", text_printable(error->message, message, sizeof message), "status",
                     (int)error->status);
}

static void dismiss_first_asker(struct control *control, const char *reply)
{
    send_line(control->askers.items[0].socket, reply);
    hang_up(control->askers.items[0].socket);
    json_decref(control->askers.items[0].request);
    memmove(control->askers.items, control->askers.items + 1,
            --control->askers.count * sizeof *control->askers.items);
    control->is_posted = false;
}

static void refuse_first_asker(struct control *control, const struct error *error)
{
    json_t *reply = refusal(error);
    char *text = json_dumps(reply, JSON_COMPACT);
    dismiss_first_asker(control, text ? text : "");
    free(text);
    json_decref(reply);
}

void control_close(struct control *control, const struct error *failure)
{
    for (size_t i = 0; i < control->killers.count; i++)
        reply_and_hang_up(control->killers.items[i], failure ? refusal(failure) : json_object());
    array_free(&control->killers);
    struct error stopped = {STATUS_RETRY, "the topology stopped before it could answer; ask again"};
    if (failure)
        error_format(&stopped, STATUS_RETRY, "the topology stopped before it could answer: %s",
                     failure->message);
    while (control->askers.count)
        refuse_first_asker(control, &stopped);
    array_free(&control->askers);
    if (control->listener >= 0)
        hang_up(control->listener);
    control->listener = -1;
}

static void set_paused(struct run *run, bool paused)
{
    if (run->shared->paused != paused)
        log_info(paused ? "deactivated: the spout reads nothing until `doppel activate`" : "activated");
    run->shared->paused = paused;
    wakeup_fd_signal(run->shared->spout_wakeup_fd);
}

void control_accept(struct control *control, struct run *run)
{
    for (int client; (client = accept4(control->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &CLIENT_PATIENCE, sizeof CLIENT_PATIENCE);
        setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &CLIENT_PATIENCE, sizeof CLIENT_PATIENCE);
        json_t *request = control_receive(client);
        const char *verb = json_string_value(json_object_get(request, "verb"));
        verb = verb ? verb : "status";
        if (question_is_known(verb) || !strcmp(verb, REBUILD_VERB)) {
            array_push(&control->askers, {client, request});
            continue;
        }
        if (!strcmp(verb, "activate") || !strcmp(verb, "deactivate"))
            set_paused(run, !strcmp(verb, "deactivate"));
        if (strcmp(verb, "kill"))
            reply_and_hang_up(client, status_to_json(run));
        else
            array_push(&control->killers, client);
        json_decref(request);
    }
}

const json_t *control_due_rebuild(const struct control *control)
{
    const json_t *first = control->askers.count ? control->askers.items[0].request : NULL;
    return strcmp(text_in(first, "verb"), REBUILD_VERB) ? NULL : first;
}

void control_end_rebuild(struct control *control, const struct error *mistake)
{
    if (mistake)
        refuse_first_asker(control, mistake);
    else
        dismiss_first_asker(control, "{}");
}

static void post_first_askers(struct control *control, struct run *run)
{
    struct error mistake;
    while (control->askers.count && !control_due_rebuild(control) &&
           question_draft(run, control->askers.items[0].request, &mistake))
        refuse_first_asker(control, &mistake);
    if (!control->askers.count || control_due_rebuild(control))
        return;
    for (size_t i = 1; i < control->askers.count && question_join(run, control->askers.items[i].request);)
        i++;
    question_send(run);
    control->is_posted = true;
}

int control_answer(struct control *control, struct run *run, struct error *error)
{
    if (run->is_recovering)
        return 0;
    if (control->is_posted) {
        struct text_pool replies = {0};
        bool failed = replies_collect(run, &replies, error);
        if (failed && error->status == STATUS_RETRY)
            return -1;
        /* Any other failure, such as too little room for an erasure, is that of these requests alone. */
        for (size_t i = 0; failed && i < run->shared->slot.askers; i++)
            refuse_first_asker(control, error);
        for (uint32_t i = 0; i < text_pool_count(&replies); i++)
            dismiss_first_asker(control, text_pool_get(&replies, i));
        text_pool_free(&replies);
    }
    if (!control->is_posted)
        post_first_askers(control, run);
    return 0;
}
