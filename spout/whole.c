#include "spout/whole.h"

#include "common/base/log.h"
#include "spout/id_guess.h"
#include "spout/input.h"
#include "spout/intake.h"
#include "spout/layout.h"
#include "spout/named_sources.h"
#include "spout/sources/sources.h"

#define BATCH_RECORDS 1024

struct gathering {
    const struct input *input;
    uint32_t input_number;
    struct intake intake;
    struct state state;
    struct batch batch;
    char *id_prefix; /* or NULL */
    uint64_t first_rejected_line;
    batch_visitor *visit;
    void *context;
};

static void hand_over(struct gathering *gathering)
{
    gathering->batch.header.input = gathering->input_number;
    gathering->visit(gathering->context, &gathering->batch);
    batch_clear(&gathering->batch);
    gathering->batch.header.record_count = 0;
    intake_begin(&gathering->intake, &gathering->batch, (uint32_t)gathering->state.records);
}

static int take_row(void *context, const struct row *row, struct error *error)
{
    struct gathering *gathering = context;
    if (!gathering->intake.rejected)
        gathering->first_rejected_line = row->line;
    intake_row(&gathering->intake, gathering->input, row, gathering->id_prefix);
    if (intake_check_refusal(&gathering->intake, gathering->input, row, error))
        return -1;
    if (gathering->batch.header.record_count == BATCH_RECORDS)
        hand_over(gathering);
    return 0;
}

/* As a run without a lasting state would choose it. */
static char *id_prefix_of(const struct input *input, bool is_alone)
{
    const char *source = input_source_name(input);
    bool has_ids = input->id_column != SCHEMA_NONE;
    if (source)
        return memory_format("%s%s%s", source, has_ids ? "" : ":", has_ids ? "" : input->table.name);
    return input->context.settings->prefix_ids || (!has_ids && !is_alone)
               ? memory_format("%s", input->table.name)
               : NULL;
}

static int gather_input(struct gathering *gathering, struct input *input, bool is_alone, struct error *error)
{
    if (layout_bind(input, &gathering->state.schema, error))
        return -1;
    dialect_announce(&input->table.dialect, input->table.name);
    gathering->input = input;
    input->deletion_field = SCHEMA_NONE; /* a record that has been handed over cannot be taken back */
    free(gathering->id_prefix);
    gathering->id_prefix = id_prefix_of(input, is_alone);
    gathering->intake.rejected = 0;
    if (reader_each_row(&input->table, take_row, NULL, gathering, error))
        return -1;
    hand_over(gathering);
    if (gathering->intake.rejected)
        log_warning("%s: left out %s that doppel run would reject, and explain in rejects.csv; the first is "
                    "on line %llu",
                    input->table.name, gathering->intake.rejected > 1 ? "rows" : "a row",
                    (unsigned long long)gathering->first_rejected_line);
    return 0;
}

int whole_each_batch(const struct text_list *paths, const struct spout_settings *settings, unsigned parts,
                     struct schema *schema, batch_visitor *visit, void *context, struct error *error)
{
    struct gathering gathering = {.intake = {.settings = settings, .state = &gathering.state, .parts = parts},
                                  .visit = visit,
                                  .context = context};
    intake_begin(&gathering.intake, &gathering.batch, 0);
    input_array inputs = {0};
    struct spout_settings source = *named_source_in_use(settings); /* a copy, to take a guessed id */
    int result = 0;
    for (size_t i = 0; !result && i < paths->count; i++) {
        array_push(&inputs, {.type = &file_source, .context.settings = settings, .source = &source});
        result = table_open(&inputs.items[i].table, paths->items[i], &source.reading, error);
    }
    char *guessed = result || source.id ? NULL : (source.id = id_guess(&source, inputs.items, inputs.count));
    if (!result && inputs.count)
        result = layouts_unite(NULL, inputs.items, inputs.count, source.name ? settings : &source,
                               parts & PART_BIT(PART_TERMS), schema, error);
    gathering.state.schema = *schema;
    for (size_t i = 0; !result && i < inputs.count; i++, gathering.input_number++)
        result = gather_input(&gathering, &inputs.items[i], inputs.count == 1, error);
    inputs_close(&inputs);
    free(guessed);
    free(gathering.id_prefix);
    intake_free(&gathering.intake);
    batch_free(&gathering.batch);
    return result;
}
