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
        truth_add(&records->truth, &records->schema, record, batch->header.input);
    }
    if (labelling->visit)
        labelling->visit(labelling->context, batch);
}

int labelled_settings(const struct topology_flags *flags, struct spout_settings *settings,
                      struct error *error)
{
    options_preset(file_spout.options, settings);
    for (size_t i = 0; i < flags->sets.count; i++) {
        const char *set = flags->sets.items[i] + strlen("spout."), *equals = strchr(set, '=');
        char *key = memory_copy_text(set, (size_t)(equals - set));
        const struct option *option = options_find(file_spout.options, key);
        free(key);
        if (option_parse(option, settings, equals + 1, error))
            return error_wrap(error, "%s", option->name);
    }
    return 0;
}

int labelled_read(struct labelled *records, const struct text_list *paths,
                  const struct spout_settings *settings, batch_visitor *visit, void *context,
                  struct error *error)
{
    struct labelling labelling = {.records = records, .visit = visit, .context = context};
    return whole_each_batch(paths, settings, visit ? PART_BIT(PART_TERMS) : 0, &records->schema, take_batch,
                            &labelling, error);
}

void labelled_free(struct labelled *records)
{
    schema_free(&records->schema);
    text_pool_free(&records->ids);
    truth_free(&records->truth);
}
