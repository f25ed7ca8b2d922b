#include "server/outcomes.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bolts/cluster/trial.h"
#include "common/base/file.h"
#include "common/base/json_members.h"
#include "common/text/csv.h"

/* Takes off the apostrophe that csv_append_inert_cell puts before a formula. */
static const char *take_id(const char **cell)
{
    const char *text = *cell;
    *cell += strlen(text) + 1;
    struct buffer inert = {0};
    if (*text == '\'')
        csv_append_inert_cell(&inert, text + 1);
    const char *written = buffer_text(&inert);
    bool was_added = *text == '\'' && text[1] != '\'' && written[*written == '"'] == '\'';
    buffer_free(&inert);
    return text + was_added;
}

static size_t row_length(const char *row)
{
    size_t length = 0;
    for (bool is_quoted = false; row[length] && (is_quoted || row[length] != '\n'); length++)
        is_quoted ^= row[length] == '"';
    return length;
}

/* `csv` is what differences_find has written. */
static json_t *read_outcome(const char *csv)
{
    json_t *records = json_array(), *merged = json_object(), *split = json_object();
    struct buffer cells = {0};
    for (const char *row = csv + row_length(csv); *row && *++row; row += row_length(row)) {
        cells.size = 0;
        if (csv_unpack_row(&cells, row, row_length(row)) != 4)
            continue;
        const char *cell = cells.bytes, *id = take_id(&cell), *change = take_id(&cell),
                   *before = take_id(&cell), *after = take_id(&cell);
        if (!*before || !*after) /* an input has added or deleted it meanwhile */
            continue;
        json_array_append_new(records, json_pack("{ss ss ss}", "id", id, "before", before, "after", after));
        if (strcmp(change, "split"))
            json_object_set_new(merged, before, json_true());
        if (strcmp(change, "merged"))
            json_object_set_new(split, before, json_true());
    }
    json_t *outcome = json_pack("{sI sI so}", "merged", (json_int_t)json_object_size(merged), "split",
                                (json_int_t)json_object_size(split), "records", records);
    json_decref(merged);
    json_decref(split);
    buffer_free(&cells);
    return outcome;
}

json_t *outcome_between(const struct clustering *before, const struct clustering *after)
{
    char *csv = NULL;
    size_t size;
    FILE *out = open_memstream(&csv, &size);
    if (!out)
        abort();
    json_decref(differences_find(before, after, out).records);
    fclose(out);
    json_t *outcome = read_outcome(csv);
    free(csv);
    return outcome;
}

json_t *outcome_of_decisions(struct call *call, const json_t *decisions)
{
    struct cluster_trial trial;
    json_t *outcome =
        cluster_trial_run(&trial, topology_find(call->service->run->topology, "cluster")->settings,
                          call->lane->store, &call->lane->state, decisions, &call->error)
            ? NULL
            : outcome_between(&(struct clustering){.ids = trial.ids, .clusters = trial.before},
                              &(struct clustering){.ids = trial.ids, .clusters = trial.after});
    cluster_trial_free(&trial);
    return outcome;
}

/* A password goes in the environment, since anyone can read a command line. */
static void name_state(const struct run *run, struct text_list *words, struct text_list *environment)
{
    struct redis_address address = run->backend.address;
    struct buffer url = {0};
    if (*address.password)
        array_push(environment, memory_format(PASSWORD_VARIABLE "=%s", address.password));
    for (char **variable = environ; *variable; variable++)
        text_list_add(environment, *variable);
    *address.password = '\0';
    redis_address_url(&address, &url);
    array_push(words, run->backend.folder ? memory_format("--state=%s", run->backend.folder)
                                          : memory_format("--redis=%s", buffer_text(&url)));
    array_push(words, memory_format("--name=%s", run->topology->name));
    buffer_free(&url);
}

/* Runs this program, which ends with the server. Both lists end with NULL. Returns as waitpid's status, or
 * -1.
 */
static int run_program(char *const *words, char *const *environment, int out, int messages)
{
    pid_t pid = fork();
    if (!pid) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (dup2(out, STDOUT_FILENO) >= 0 && dup2(messages, STDERR_FILENO) >= 0) {
            closefrom(STDERR_FILENO + 1);
            execve("/proc/self/exe", words, environment);
        }
        _exit(STATUS_FAILED);
    }
    int status;
    return pid > 0 && waitpid(pid, &status, 0) > 0 ? status : -1;
}

static int read_back(int file, struct buffer *text, struct error *error)
{
    char *path = memory_format("/proc/self/fd/%d", file);
    int result = file_read(path, SIZE_MAX / 2, text, error);
    free(path);
    return result;
}

/* The command's last line says why it failed. */
static void explain_failure(struct call *call, int status, struct buffer *messages)
{
    messages->size -= messages->size > 0;
    const char *text = buffer_text(messages), *last = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    last += strncmp(last, "doppel: ", strlen("doppel: ")) ? 0 : strlen("doppel: ");
    bool is_refused = status > 0 && WIFEXITED(status) && WEXITSTATUS(status) == STATUS_USAGE;
    call_fail(call, is_refused ? CODE_CONFLICT : CODE_FAILED, "the change cannot be tried: %s",
              *last ? last : "its process has died");
}

json_t *outcome_of_dry_run(struct call *call, const struct text_list *words)
{
    struct text_list command = {0}, environment = {0};
    text_list_add(&command, "doppel");
    for (size_t i = 0; i < words->count; i++)
        text_list_add(&command, words->items[i]);
    text_list_add(&command, "--dry-run");
    name_state(call->service->run, &command, &environment);
    array_push(&command, NULL);
    array_push(&environment, NULL);
    int out = memfd_create("changes", MFD_CLOEXEC), messages = memfd_create("messages", MFD_CLOEXEC);
    int status = run_program(command.items, environment.items, out, messages);
    struct buffer text = {0};
    json_t *outcome = NULL;
    if (!read_back(status ? messages : out, &text, &call->error)) {
        if (status)
            explain_failure(call, status, &text);
        else
            outcome = read_outcome(buffer_text(&text));
    }
    close(out);
    close(messages);
    buffer_free(&text);
    text_list_free(&command);
    text_list_free(&environment);
    return outcome;
}
