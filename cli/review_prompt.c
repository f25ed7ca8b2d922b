#include "cli/review_prompt.h"

#include <ctype.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#include "cli/side_by_side.h"
#include "common/containers/dictionary.h"
#include "report/summary.h"

#define USUAL_WIDTH 80
#define END_OF_INPUT 4 /* Ctrl-D */

/* The terminal, switched to give each key as it is pressed. Meanwhile a signal such as Ctrl-C ends only the
 * prompt and not the process, so that the answers so far can be stored. */
struct keyboard {
    struct termios before;
    sigset_t blocked_before;
    int signals;
};

static void keyboard_open(struct keyboard *keyboard)
{
    sigset_t heard;
    sigemptyset(&heard);
    sigaddset(&heard, SIGINT);
    sigaddset(&heard, SIGTERM);
    sigaddset(&heard, SIGHUP);
    sigprocmask(SIG_BLOCK, &heard, &keyboard->blocked_before);
    keyboard->signals = signalfd(-1, &heard, SFD_CLOEXEC | SFD_NONBLOCK);
    tcgetattr(STDIN_FILENO, &keyboard->before);
    struct termios keys = keyboard->before;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_cc[VMIN] = 1;
    keys.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &keys);
}

static void keyboard_close(struct keyboard *keyboard)
{
    tcsetattr(STDIN_FILENO, TCSANOW, &keyboard->before);
    signal(SIGHUP, SIG_IGN); /* a closed terminal may send another while the answers are being stored */
    for (struct signalfd_siginfo heard; read(keyboard->signals, &heard, sizeof heard) > 0;)
        continue;
    close(keyboard->signals);
    sigprocmask(SIG_SETMASK, &keyboard->blocked_before, NULL);
}

/* Waits for one of the keys in the prompt. Whatever ends the input is a "q". */
static int keyboard_read(const struct keyboard *keyboard)
{
    fflush(stdout);
    for (unsigned char key;;) {
        struct pollfd awaited[] = {{STDIN_FILENO, POLLIN, 0}, {keyboard->signals, POLLIN, 0}};
        if (poll(awaited, 2, -1) < 0)
            continue;
        if (!awaited[0].revents || read(STDIN_FILENO, &key, 1) != 1 || key == END_OF_INPUT)
            return 'q';
        if (key && strchr("ynubq", tolower(key)))
            return tolower(key);
    }
}

struct review_prompt {
    struct reviewer *reviewer;
    const json_t *fixed;
    json_t *answered; /* the questions, each with its "decision" */
};

/* The next question of the fixed list that is still open, or NULL. A question is skipped if its answer
 * follows from earlier ones: once A is the same as B and B as C, an answer about A and C could only repeat or
 * contradict that. */
static json_t *next_fixed(struct review_prompt *prompt)
{
    struct dictionary ids = {0};
    struct ledger ledger = {0};
    json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(prompt->fixed) && !found; i++) {
        json_t *question = json_array_get(prompt->fixed, i);
        const char *id_a = text_in(question, "id_a"), *id_b = text_in(question, "id_b");
        uint32_t a = dictionary_add(&ids, id_a, strlen(id_a)), b = dictionary_add(&ids, id_b, strlen(id_b));
        enum answer answer;
        if (answer_parse(text_in(question, "decision"), &answer))
            ledger_set(&ledger, &(struct decision){min_u32(a, b), max_u32(a, b), .answer = answer});
        else if (ledger_implies(&ledger, a, b, NULL) == ANSWER_NONE)
            found = json_incref(question);
    }
    dictionary_free(&ids);
    ledger_free(&ledger);
    return found;
}

static json_t *next_question(struct review_prompt *prompt)
{
    return prompt->reviewer ? reviewer_next_detached(prompt->reviewer) : next_fixed(prompt);
}

static void show(const struct review_prompt *prompt, const json_t *question)
{
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    printf("\nQuestion %zu", json_array_size(prompt->answered) + 1);
    if (prompt->reviewer) {
        json_t *effect = reviewer_effect(prompt->reviewer);
        printf(". Learning from the answers would link %s more pairs, and unlink %s.\n\n",
               GROUPED_IN(effect, "linked"), GROUPED_IN(effect, "unlinked"));
        json_decref(effect);
    } else {
        printf(" of at most %zu\n\n", json_array_size(prompt->fixed));
    }
    side_by_side_print(question, window.ws_col ? window.ws_col : USUAL_WIDTH, !getenv("NO_COLOR"), stdout);
    fputs("\nThe same? [y]es, [n]o, [u]nsure, [b]ack, [q]uit and save: ", stdout);
}

static void note(struct review_prompt *prompt, json_t *question, enum answer answer)
{
    if (answer == ANSWER_NONE)
        json_object_del(question, "decision");
    else
        json_object_set_new(question, "decision", json_string(answer_names[answer]));
    if (prompt->reviewer)
        reviewer_note(prompt->reviewer, text_in(question, "id_a"), text_in(question, "id_b"), answer);
}

/* Acts on one key. It takes ownership of `question`, and returns the question to show next, or NULL at the
 * end. */
static json_t *take_key(struct review_prompt *prompt, json_t *question, int key)
{
    size_t count = json_array_size(prompt->answered);
    enum answer answer = key == 'y' ? ANSWER_SAME : key == 'n' ? ANSWER_DIFFERENT : ANSWER_UNSURE;
    puts(key == 'q' ? "quit" : key == 'b' ? "back" : answer_names[answer]);
    if (key != 'q' && key != 'b') {
        note(prompt, question, answer);
        json_array_append_new(prompt->answered, question);
        return next_question(prompt);
    }
    if (key == 'b' && !count)
        return question;
    json_decref(question);
    if (key == 'q')
        return NULL;
    json_t *last = json_incref(json_array_get(prompt->answered, count - 1));
    json_array_remove(prompt->answered, count - 1);
    note(prompt, last, ANSWER_NONE);
    return last;
}

json_t *review_prompt_run(struct reviewer *reviewer, const json_t *fixed)
{
    struct review_prompt prompt = {reviewer, fixed, json_array()};
    struct keyboard keyboard;
    keyboard_open(&keyboard);
    int key = 0;
    for (json_t *question = next_question(&prompt); question; question = take_key(&prompt, question, key)) {
        show(&prompt, question);
        key = keyboard_read(&keyboard);
    }
    keyboard_close(&keyboard);
    if (key != 'q')
        puts("There are no more questions.");
    for (size_t i = 0; i < json_array_size(prompt.answered); i++) {
        json_object_del(json_array_get(prompt.answered, i), "values_a");
        json_object_del(json_array_get(prompt.answered, i), "values_b");
    }
    return prompt.answered;
}
