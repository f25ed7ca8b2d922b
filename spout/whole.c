#include "spout/whole.h"

#include <poll.h>

#include "common/base/log.h"
#include "spout/columns.h"
#include "spout/intake.h"

#define BATCH_RECORDS 1024

static int await_bytes(struct input *input, const struct reader *reader, struct error *error)
{
    spool_release(input->spool, reader->position.offset);
    return input_has_backlog(input) ||
                   poll(&(struct pollfd){.fd = input->descriptor, .events = POLLIN}, 1, -1) > 0
               ? input_pump(input, error)
               : 0;
}

int whole_each_row(struct input *input, row_visitor *visit, void *context, struct error *error)
{
    struct reader reader;
    reader_open(&reader, input);
    int result = reader_skip_header(&reader, error);
    for (enum read_result read; !result && (read = reader_peek(&reader, error)) != READ_END;) {
        if (read == READ_ROW) {
            result = visit(context, &reader, error);
            reader_advance(&reader);
        } else {
            result = read == READ_WAIT ? await_bytes(input, &reader, error) : -1;
        }
    }
    reader_close(&reader);
    return result;
}

struct gathering {
    struct intake intake;
    struct state state;
    struct batch batch;
    bool prefixes_ids;
    uint64_t rejected, first_rejected_line;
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

static int take_row(void *context, const struct reader *reader, struct error *error)
{
    struct gathering *gathering = context;
    uint64_t settled = gathering->state.records + gathering->state.repeated;
    intake_row(&gathering->intake, reader, gathering->prefixes_ids ? reader->input->name : NULL);
    if (intake_check_refusal(&gathering->intake, reader, error))
        return -1;
    if (gathering->state.records + gathering->state.repeated == settled && !gathering->rejected++)
        gathering->first_rejected_line = reader->position.line;
    if (gathering->batch.header.record_count == BATCH_RECORDS)
        hand_over(gathering);
    return 0;
}

static int gather_input(struct gathering *gathering, struct input *input, const struct text_list *paths,
                        struct schema *schema, struct error *error)
{
    const struct spout_settings *settings = gathering->intake.settings;
    bool compares = gathering->intake.parts & PART_BIT(PART_TERMS);
    if (!schema->names.count && !schema->id_name &&
        (compares ? columns_make_schema : columns_assign_roles)(input, settings, schema, error))
        return -1;
    if (columns_bind(input, schema, paths->items[0], error))
        return -1;
    form_announce(&input->form, input->name);
    gathering->state.schema = *schema;
    gathering->prefixes_ids = settings->prefix_ids || (!schema->id_name && paths->count > 1);
    gathering->rejected = 0;
    if (whole_each_row(input, take_row, gathering, error))
        return -1;
    hand_over(gathering);
    if (gathering->rejected)
        log_warning("%s: left out %s that doppel run would reject, and explain in rejects.csv; the first is "
                    "on line %llu",
                    input->name, gathering->rejected > 1 ? "rows" : "a row",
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
        struct input input;
        result = input_open(&input, paths->items[i], &settings->reading, error) ||
                         gather_input(&gathering, &input, paths, schema, error)
                     ? -1
                     : 0;
        input_close(&input);
    }
    intake_free(&gathering.intake);
    batch_free(&gathering.batch);
    return result;
}
