#include "cli/commands.h"
#include "cli/stored.h"
#include "common/base/log.h"
#include "runtime/control/ask.h"

static int forget(void *flags, const struct text_list *operands, struct error *error)
{
    json_t *ids = json_array(), *request = json_pack("{ss so}", "verb", "forget", "ids", ids);
    for (size_t i = 0; i < operands->count; i++) {
        if (json_array_append_new(ids, json_string(operands->items[i]))) {
            json_decref(request);
            return error_set(error, STATUS_USAGE, "id %zu is not UTF-8, as every stored id is", i + 1);
        }
    }
    json_t *reply = ask_question(flags, RUN_ERASE, request, error);
    if (!reply)
        return -1;
    const json_t *unknown = json_object_get(reply, "unknown");
    size_t erased = operands->count - json_array_size(unknown);
    if (erased)
        log_info("erased %zu %s; result files and backups made before now still hold the data", erased,
                 erased == 1 ? "id" : "ids");
    for (size_t i = 0; i < json_array_size(unknown); i++)
        log_warning("no record has the id \"%s\"; in case it was deleted, rows that have it in their id "
                    "column are kept out from now on",
                    json_string_value(json_array_get(unknown, i)));
    int result =
        erased == operands->count
            ? 0
            : error_set(error, STATUS_USAGE, "not every id was found; give each as the result files show it");
    json_decref(reply);
    return result;
}

static const struct option options[] = {
    STORED_FLAGS(0),
    {0},
};

const struct command forget_command = {
    .name = "forget",
    .summary = "erase records from a running topology or a stored state",
    .operands = "ID...",
    .description =
        "Each record leaves Redis, the index, the CPF set and its cluster, and so do rejected "
        "rows with its id.\n"
        "The person is kept out if an input brings them again, even if their record was gone already.\n"
        "With --state it returns once the folder's files have been rewritten without them.",
    .examples = "doppel forget rec-7-org rec-7-dup-0 --state registry",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct stored_flags),
    .run = forget,
};
