#include "tests/support/rig.h"

#include "tests/support/test.h"

void rig_open(struct rig *rig, const struct bolt_type *type, struct ratio threshold, const char *option,
              const char *value)
{
    rig_open_with(rig, type, (struct bolt_context){.threshold = threshold}, option, value);
}

void rig_open_with(struct rig *rig, const struct bolt_type *type, struct bolt_context context,
                   const char *option, const char *value)
{
    *rig = (struct rig){type, context, memory_zeroed(1, type->settings_size), .counters = {0}};
    options_preset(type->options, rig->settings);
    if (option)
        assert_ok(option_parse(options_find(type->options, option), rig->settings, value, &test_error));
    rig->bolt = (struct bolt){&rig->context, rig->settings, rig->counters, NULL};
    if (type->open)
        assert_ok(type->open(&rig->bolt, &test_error));
}

void rig_close(struct rig *rig)
{
    if (rig->type->close)
        rig->type->close(&rig->bolt);
    options_free(rig->type->options, rig->settings);
    free(rig->settings);
    batch_free(&rig->output);
}

const struct batch *rig_execute(struct rig *rig, const struct batch *input)
{
    batch_clear(&rig->output);
    rig->output.header = input->header;
    if (rig->type->execute(&rig->bolt, input, &rig->output, &test_error))
        ck_abort_msg("%s failed: %s", rig->type->name, test_error.message);
    return &rig->output;
}

const struct batch *rig_flush(struct rig *rig)
{
    batch_clear(&rig->output);
    assert_ok(rig->type->flush(&rig->bolt, &rig->output, &test_error));
    return &rig->output;
}

uint64_t rig_counter(const struct rig *rig, const char *name)
{
    for (size_t i = 0; i < BOLT_MOST_COUNTERS && rig->type->counters[i]; i++)
        if (!strcmp(rig->type->counters[i], name))
            return rig->counters[i];
    ck_abort_msg("%s has no counter %s", rig->type->name, name);
    return 0;
}

struct batch terms_batch(uint32_t first_record, const char *lines)
{
    struct batch batch = {
        .header = {.first_record = first_record, .record_count = (uint32_t)count_lines(lines)}};
    buffer_append_text(&batch.parts[PART_TERMS], lines);
    return batch;
}
