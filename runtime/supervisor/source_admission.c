#include "runtime/supervisor/source_admission.h"

#include "common/base/file.h"
#include "spout/id_guess.h"
#include "spout/named_sources.h"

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
    }
    if (request->input_count)
        add_model_to_text(request->topology);
    for (struct spout_settings *source = request->topology->nodes->settings; source; source = source->next)
        if (!source->id && !has_records_of(request->state, source))
            source->id = id_guess(source, request->inputs, request->input_count);
    return 0;
}
