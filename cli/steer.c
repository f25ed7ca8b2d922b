/* The commands activate, deactivate and kill. Each sends one request to a running topology. */
#include "cli/commands.h"
#include "cli/stored.h"
#include "common/base/log.h"
#include "report/summary.h"
#include "runtime/control/ask.h"

static int steer(const char *verb, const struct stored_flags *given, const struct text_list *operands,
                 struct error *error)
{
    struct stored_flags flags = *given;
    flags.name = operands->count ? operands->items[0] : flags.name;
    running_list found = {0};
    json_t *request = json_pack("{ss}", "verb", verb);
    json_t *status =
        ask_find_one(&flags, &found, error) ? NULL : running_ask(&found.items[0], request, error);
    bool ends = !strcmp(verb, "kill");
    if (status && ends)
        ask_await_end(&found.items[0]);
    if (status)
        log_info("%s %s%s", text_in(found.items[0].status, "name"), ends ? "has ended" : "is ",
                 ends ? "" : text_in(status, "status"));
    json_decref(status);
    json_decref(request);
    running_free(&found);
    return status ? 0 : -1;
}

static const struct option options[] = {
    STORED_FLAGS(0),
    {0},
};

#define STEERING_COMMAND(verb, text)                                                                         \
    static int run_##verb(void *flags, const struct text_list *operands, struct error *error)                \
    {                                                                                                        \
        return steer(#verb, flags, operands, error);                                                         \
    }                                                                                                        \
    const struct command verb##_command = {                                                                  \
        .name = #verb,                                                                                       \
        .summary = (text),                                                                                   \
        .operands = "[NAME|PID]",                                                                            \
        .description = "Where only one topology is running, it needs no name.",                              \
        .examples = "doppel " #verb " dedup",                                                                \
        .most_operands = 1,                                                                                  \
        .options = options,                                                                                  \
        .settings_size = sizeof(struct stored_flags),                                                        \
        .run = run_##verb,                                                                                   \
    }

STEERING_COMMAND(deactivate, "make a running topology stop reading; it still answers match and forget");
STEERING_COMMAND(activate, "make a deactivated topology read again");
STEERING_COMMAND(kill, "drain a running topology, write its results, and wait for it to end");
