#include "cli/commands.h"
#include "cli/outcome.h"
#include "cli/stored.h"
#include "cli/topology_flags.h"
#include "common/base/file.h"
#include "matching/model_file.h"

struct settings {
    struct topology_flags flags;
    struct stored_flags stored;
};

/* A model that was given with --model is one of the state's settings, where a learnt one is a result. */
static int keep_given_model(const struct stored *stored, struct topology *topology, struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(stored->store, KEY_MODEL, MODEL_FIELD, &text, error);
    json_t *model = json_loads(buffer_text(&text), 0, NULL);
    char *path = memory_format("%s/given-model.json", stored->backend.scratch.path);
    struct new_file file;
    if (json_is_true(json_object_get(model, "fixed")) &&
        !(result = new_file_open(&file, path, 0600, error))) {
        fputs(text.bytes, file.stream);
        result = new_file_commit(&file, error) ? -1 : topology_set(topology, "score.model", path, error);
    }
    free(path);
    json_decref(model);
    buffer_free(&text);
    return result;
}

static int choose_topology(const struct settings *settings, const struct stored *stored,
                           struct topology *topology, struct error *error)
{
    const char *other = settings->flags.topology;
    if (other ? topology_load(topology, other, error)
              : topology_from_json(topology, stored->state.topology, error) ||
                    keep_given_model(stored, topology, error))
        return -1;
    return topology_flags_apply(&settings->flags, topology, error)
               ? -1
               : stored_lend_home(stored, &settings->stored, topology, error);
}

static int rebuild(void *untyped, const struct text_list *operands, struct error *error)
{
    (void)operands;
    const struct settings *settings = untyped;
    struct stored stored;
    struct topology topology = {0};
    int result = stored_open_unbuilt(&stored, &settings->stored, error)
                     ? -1
                     : choose_topology(settings, &stored, &topology, error);
    if (!result)
        result = outcome_produce(RUN_REBUILD, &topology, &stored.backend, error);
    topology_free(&topology);
    stored_close(&stored);
    return result;
}

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    TOPOLOGY_FLAG,
    SETTING_FLAG("threshold", DECIDING_THRESHOLD, "T", "the least score of a pair"),
    SETTING_FLAG("truth", "spout.truth_column", "COL", "the column that says which records are one entity"),
    SETTING_FLAG("ignore", "spout.ignore", "COL,...", "columns that are no evidence"),
    SETTING_FLAG("model", "score.model", "FILE", "score with this model from doppel train"),
    SETTING_FLAG("out", "out", "DIR", "the folder for the result files (default: out)"),
    SET_FLAG,
    {0},
};

const struct command rebuild_command = {
    .name = "rebuild",
    .summary = "work out a state's results again from its records, for new settings or a new model",
    .description =
        "The state keeps its settings, and a model given with --model, but for what is given here.\n"
        "--topology replaces them all.\n"
        "If it is interrupted, run it again. Later runs on the state need the new settings.",
    .examples = "doppel rebuild --state registry --threshold 0.9\n"
                "doppel rebuild --state registry --model model.json",
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = rebuild,
};
