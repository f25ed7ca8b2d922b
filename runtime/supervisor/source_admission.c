#include "runtime/supervisor/source_admission.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "spout/id_guess.h"
#include "spout/named_sources.h"
#include "spout/put.h"

#define MOST_MODEL_BYTES (64 << 20)

/* The first time column to be named is the state's, and those of later sources are lined up with it. */
static void offer_time_column(struct config *config, const char *name)
{
    if (!config->merge.newest && name && *name)
        config->merge.newest = memory_format("%s", name);
}

static int recall(const struct run_request *request, struct error *error)
{
    struct topology stored;
    int result = topology_from_json(&stored, request->state->topology, error);
    const struct spout_settings *known = stored.nodes->settings;
    if (!result && known->next) {
        named_sources_recall(request->topology->nodes->settings, known);
        offer_time_column(&request->topology->config, stored.config.merge.newest);
    }
    topology_free(&stored);
    return result;
}

static bool has_records_of(const struct state *state, const struct spout_settings *source)
{
    for (size_t i = 0; i < state->origins.count; i++) {
        const char *input = state->origins.items[i].input_name;
        if (!source->name || !strcmp(input, source->name) || named_source_prefixes(source, input))
            return true;
    }
    return false;
}

/* Whether every record that an input has given is of a named source, and there are some. */
static bool has_only_named_records(const struct state *state, const struct spout_settings *spout)
{
    bool has_any = false;
    for (size_t i = 0; i < state->origins.count; i++) {
        const struct origin *origin = &state->origins.items[i];
        if (origin->is_reference || !strcmp(origin->input_name, PUT_INPUT_NAME))
            continue;
        if (!named_source_find(spout, origin->input_name) &&
            named_source_of_id(spout, origin->input_name) == spout)
            return false;
        has_any = true;
    }
    return has_any;
}

/* Where --source is left out or mistyped, a system's rows would be stored again under other ids. */
static int check_source_name(const struct run_request *request, const struct input *input,
                             struct error *error)
{
    const struct spout_settings *spout = request->topology->nodes->settings;
    struct buffer known = {0};
    bool is_deliberate = false; /* a topology file may have sources beside an input of the spout's own */
    for (const struct spout_settings *source = spout->next; source; source = source->next) {
        is_deliberate |= source->is_declared && !request->topology->is_stored;
        if (has_records_of(request->state, source))
            buffer_format(&known, "%s%s", known.size ? ", " : "", source->name);
    }
    int result = 0;
    if (known.size && input->source->name && input->is_of_new_source)
        log_info("%s: the source %s is new to the state, which has %s", input->table.name,
                 input->source->name, buffer_text(&known));
    else if (!input->source->name && !is_deliberate && has_only_named_records(request->state, spout))
        result = error_set(
            error, STATUS_USAGE,
            "%s: the state's records come from named sources (%s); say which this is, or name a new "
            "one, with --source NAME",
            input->table.name, buffer_text(&known));
    buffer_free(&known);
    return result;
}

/* A column that a given model compares is not meant for the id. The score bolt reports an unreadable file. */
static void add_model_to_text(struct topology *topology)
{
    const struct node *score = topology_find(topology, "score");
    struct spout_settings *spout = topology->nodes->settings;
    struct buffer path = {0}, text = {0};
    if (score)
        option_format(options_find(score->type->options, "model"), score->settings, &path);
    if (path.size && !file_read(buffer_text(&path), MOST_MODEL_BYTES, &text, &(struct error){0})) {
        char *longer =
            memory_format("%s%s", spout->topology_text ? spout->topology_text : "", buffer_text(&text));
        free(spout->topology_text);
        spout->topology_text = longer;
    }
    buffer_free(&path);
    buffer_free(&text);
}

int source_admission_settle(const struct run_request *request, struct error *error)
{
    struct config *config = &request->topology->config;
    if (request->state->records && recall(request, error))
        return -1;
    for (size_t i = 0; i < request->input_count; i++)
        offer_time_column(config, request->inputs[i].source->newest);
    for (size_t i = 0; i < request->input_count; i++) {
        struct input *input = &request->inputs[i];
        input->context.newest = config->merge.newest;
        input->is_of_new_source = !has_records_of(request->state, input->source);
        if (!input->is_reference && check_source_name(request, input, error))
            return -1;
    }
    if (request->input_count)
        add_model_to_text(request->topology);
    for (struct spout_settings *source = request->topology->nodes->settings; source; source = source->next)
        if (!source->id && !has_records_of(request->state, source)) {
            source->id = id_guess(source, request->inputs, request->input_count);
            source->is_id_recognised = source->id;
        }
    return 0;
}

void source_admission_drop_recognised_id(const struct run_request *request)
{
    struct spout_settings *spout = request->topology->nodes->settings;
    if (!spout->is_id_recognised || spout->next) /* among sources, the schema's id has a name of its own */
        return;
    free(spout->id);
    spout->id = NULL;
}
