#include "cli/labelled.h"

struct labelling {
    struct labelled *records;
    batch_visitor *visit;
    void *context;
    struct record record;
};

static void take_batch(void *context, const struct batch *batch)
{
    struct labelling *labelling = context;
    struct labelled *records = labelling->records;
    struct record *record = &labelling->record;
    for (struct record_cursor at = batch_records(batch, records->schema.names.count);
         record_next(&at, record);) {
        text_pool_add(&records->ids, record->id, strlen(record->id));
        truth_add(&records->truth, &records->schema, record);
    }
    if (labelling->visit)
        labelling->visit(labelling->context, batch);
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
    struct labelling labelling = {.records = records, .visit = visit, .context = context};
    int result = whole_each_batch(paths, &settings, visit ? PART_BIT(PART_TERMS) : 0, &records->schema,
                                  take_batch, &labelling, error);
    options_free(file_spout.options, &defaults);
    return result;
}

void labelled_free(struct labelled *records)
{
    schema_free(&records->schema);
    text_pool_free(&records->ids);
    truth_free(&records->truth);
}
