/* The supervisor's control socket, in its scratch folder and so for its owner alone. A client sends one line
 * of JSON and gets one back: the reply, or {"error": MESSAGE, "status": N}. The verbs are status, activate,
 * deactivate and kill, those of questions.h, and that of supervisor/live_rebuild.h. */
#pragma once

#include "runtime/supervisor/run.h"

#define CONTROL_SOCKET "control"
/* How the text of a refusal begins. */
#define CONTROL_REFUSAL "{\"error\":"

struct control {
    int listener;
    /* Questions wait here for the question slot. The first, and any that have joined it, are in it once
     * `is_posted`. */
    ARRAY(struct asker {
        int socket;
        json_t *request;
    }) askers;
    bool is_posted;
    ARRAY(int) killers; /* the sockets of those who wait to hear how the run ended */
};

/* Close it even after a failure. */
int control_open(struct control *control, const struct scratch *scratch, struct error *error);
/* `failure` is what ended the run, or NULL. */
void control_close(struct control *control, const struct error *failure);

/* Takes the requests that are waiting on `listener`. While there are `killers`, the run should drain. */
void control_accept(struct control *control, struct run *run);

/* Moves the questions along. Call it whenever the supervisor wakes. */
int control_answer(struct control *control, struct run *run, struct error *error);

/* The request to rebuild, once the questions before it have their answers; or NULL. Those after it wait until
 * control_end_rebuild, which takes the reason for a refusal, or NULL. */
const json_t *control_due_rebuild(const struct control *control);
void control_end_rebuild(struct control *control, const struct error *mistake);

/* One line of JSON, for either end. Receiving gives NULL if the other end says nothing that makes sense. */
int control_send(int socket, const json_t *message);
json_t *control_receive(int socket);
/* Fills an empty buffer with the line's text. Returns whether the line came whole. */
bool control_receive_line(int socket, struct buffer *line);
