#include "spout/labelled.h"

struct labelling {
    struct schema schema;
    struct text_pool *ids;
    struct truth *truth;
    batch_visitor *visit;
    void *context;
    struct record record;
};

static void take_batch(void *context, const struct batch *batch)
{
    struct labelling *labelling = context;
    struct record *record = &labelling->record;
    for (struct record_cursor at = batch_records(batch, labelling->schema.names.count);
         record_next(&at, record);) {
        text_pool_add(labelling->ids, record->id, strlen(record->id));
        truth_add(labelling->truth, &labelling->schema, record, batch->header.input);
    }
    if (labelling->visit)
        labelling->visit(labelling->context, batch);
}

int labelled_read(const struct text_list *paths, const struct spout_settings *settings, struct text_pool *ids,
                  struct truth *truth, batch_visitor *visit, void *context, struct error *error)
{
    struct labelling labelling = {.ids = ids, .truth = truth, .visit = visit, .context = context};
    int result = whole_each_batch(paths, settings, visit ? PART_BIT(PART_TERMS) : 0, &labelling.schema,
                                  take_batch, &labelling, error);
    schema_free(&labelling.schema);
    return result;
}
