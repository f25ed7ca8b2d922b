#include "cli/commands.h"
#include "cli/stored.h"
#include "common/base/log.h"
#include "common/tuples/event.h"
#include "runtime/control/ask.h"

struct settings {
    struct stored_flags stored;
    uint64_t limit, top;
};

static int read_record(const struct text_list *operands, json_t *record, struct error *error)
{
    for (size_t i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i], *equals = strchr(operand, '=');
        if (!equals || !text_is_utf8(operand, strlen(operand)))
            return error_set(error, STATUS_USAGE,
                             "operand %zu is not COLUMN=VALUE in UTF-8; see doppel match --help", i + 1);
        json_object_setn_new(record, operand, (size_t)(equals - operand), json_string(equals + 1));
    }
    return 0;
}

static int match(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    json_t *record = json_object(),
           *request = json_pack("{ss so sI}", "verb", "match", "record", record, "limit",
                                (json_int_t)(settings->top ? settings->top : settings->limit));
    if (settings->top)
        json_object_update_new(request, json_pack("{sf sb}", "threshold", 0.0, "reasons", true));
    if (read_record(operands, record, error)) {
        json_decref(request);
        return -1;
    }
    json_t *reply = ask_question(&settings->stored, RUN_LOOK_UP, request, error);
    const json_t *matches = json_object_get(reply, "matches");

    for (size_t i = 0; i < json_array_size(matches); i++)
        event_print(json_array_get(matches, i));
    if (reply && !json_array_size(matches))
        log_info(settings->top ? "no stored record is like it"
                               : "no stored record matches; --top 10 lists the nearest");

    json_decref(reply);
    return reply ? 0 : -1;
}

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    {"limit", OPTION_INTEGER, offsetof(struct settings, limit), "20", 1, MOST_CANDIDATES_WANTED,
     .value_name = "N", .help = "the most matches to print"},
    {"top", OPTION_INTEGER, offsetof(struct settings, top), NULL, 1, MOST_CANDIDATES_WANTED,
     .value_name = "N",
     .help = "in place of that, the N best candidates with their reasons, near misses too"},
    {0},
};

const struct command match_command = {
    .name = "match",
    .summary = "look up one record in a running topology or a stored state, without adding it",
    .operands = "COLUMN=VALUE...",
    .description =
        "It prints a line of JSON for each match, the best first. Columns left out count as missing.\n"
        "A running topology answers at once; a stored state is loaded first.",
    .examples = "doppel match given_name=ana surname=paz date_of_birth=19900131\n"
                "doppel match --state registry 'name=Ana Paz' city=Natal\n"
                "doppel match --state registry --top 10 'name=Ana Pas'",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = match,
};
