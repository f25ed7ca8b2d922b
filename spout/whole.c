#include "spout/whole.h"

#include "common/base/log.h"
#include "spout/columns.h"
#include "spout/intake.h"

#define BATCH_RECORDS 1024

struct gathering {
    struct input input;
    struct intake intake;
    struct state state;
    struct batch batch;
    bool prefixes_ids;
    uint64_t first_rejected_line;
    batch_visitor *visit;
    void *context;
};

static void hand_over(struct gathering *gathering)
{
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
    intake_row(&gathering->intake, &gathering->input, row,
               gathering->prefixes_ids ? gathering->input.table.name : NULL);
    if (intake_check_refusal(&gathering->intake, &gathering->input, row, error))
        return -1;
    if (gathering->batch.header.record_count == BATCH_RECORDS)
        hand_over(gathering);
    return 0;
}

static int gather_input(struct gathering *gathering, const struct text_list *paths, struct schema *schema,
                        struct error *error)
{
    const struct spout_settings *settings = gathering->intake.settings;
    struct input *input = &gathering->input;
    bool compares = gathering->intake.parts & PART_BIT(PART_TERMS);
    if (!schema->names.count && !schema->id_name &&
        (compares ? columns_make_schema : columns_assign_roles)(&input->table, settings, schema, error))
        return -1;
    if (columns_bind(input, schema, paths->items[0], error))
        return -1;
    dialect_announce(&input->table.dialect, input->table.name);
    gathering->state.schema = *schema;
    gathering->prefixes_ids = settings->prefix_ids || (!schema->id_name && paths->count > 1);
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
    struct gathering gathering = {.intake = {.settings = settings,
                                             .state = &gathering.state,
                                             .parts = parts,
                                             .deletion_field = SCHEMA_NONE},
                                  .visit = visit,
                                  .context = context};
    intake_begin(&gathering.intake, &gathering.batch, 0);
    int result = 0;
    for (size_t i = 0; !result && i < paths->count; i++) {
        result = table_open(&gathering.input.table, paths->items[i], &settings->reading, error) ||
                         gather_input(&gathering, paths, schema, error)
                     ? -1
                     : 0;
        table_close(&gathering.input.table);
    }
    array_free(&gathering.input.field_columns);
    intake_free(&gathering.intake);
    batch_free(&gathering.batch);
    return result;
}
