#include "cli/labelled.h"

struct reading {
    struct labelled *records;
    batch_visitor *visit;
    void *context;
    struct record record;
};

static void take_batch(void *context, const struct batch *batch)
{
    struct reading *reading = context;
    struct labelled *records = reading->records;
    struct record *record = &reading->record;
    for (struct record_cursor at = batch_records(batch, records->schema.names.count);
         record_next(&at, record);) {
        text_pool_add(&records->ids, record->id, strlen(record->id));
        truth_add(&records->truth, &records->schema, record);
    }
    if (reading->visit)
        reading->visit(reading->context, batch);
}

int labelled_read(struct labelled *records, const struct text_list *paths, const struct column_flags *flags,
                  batch_visitor *visit, void *context, struct error *error)
{
    struct spout_settings defaults = {0};
    options_preset(file_spout.options, &defaults);
    struct spout_settings settings = defaults;
    settings.id = flags->id;
    settings.truth = flags->truth;
    settings.ignore = flags->ignore;
    settings.prefix_ids = flags->prefix_ids;
    struct reading reading = {.records = records, .visit = visit, .context = context};
    int result = whole_each_batch(paths, &settings, visit ? PART_BIT(PART_TERMS) : 0, &records->schema,
                                  take_batch, &reading, error);
    truth_finish(&records->truth);
    options_free(file_spout.options, &defaults);
    return result;
}

void labelled_free(struct labelled *records)
{
    schema_free(&records->schema);
    text_pool_free(&records->ids);
    truth_free(&records->truth);
}
