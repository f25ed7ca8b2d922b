#include "spout/input.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "spout/layout.h"
#include "spout/sources/sources.h"

// clang-format off
static const struct source_type *const catalogue[] = {
    &redis_stream_source,
    &kafka_source,
};
// clang-format on

#define SOURCE_COUNT (sizeof catalogue / sizeof(const struct source_type *))

/* A named source's spout is the file spout, with the source's options in front of its own. */
static struct bolt_type spout_of(const struct source_type *source)
{
    ARRAY(struct option) options = {0};
    for (const struct option *option = source->options; option && option->name; option++)
        array_push(&options, *option);
    for (const struct option *option = file_spout.options; option->name; option++)
        array_push(&options, *option);
    array_push(&options, {0});
    struct bolt_type spout = file_spout;
    spout.name = source->name;
    spout.summary = source->summary;
    spout.options = options.items;
    spout.settings_size = source->settings_size;
    return spout;
}

const struct bolt_type *const *spout_types(void)
{
    static struct bolt_type named[SOURCE_COUNT];
    static const struct bolt_type *types[SOURCE_COUNT + 2] = {&file_spout};
    for (size_t i = 0; i < SOURCE_COUNT && !types[i + 1]; i++) {
        named[i] = spout_of(catalogue[i]);
        types[i + 1] = &named[i];
    }
    return types;
}

const struct bolt_type *spout_type_reading(const char *option, size_t length)
{
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (strlen(catalogue[i]->options->name) == length &&
            !memcmp(catalogue[i]->options->name, option, length))
            return spout_types()[i + 1];
    return NULL;
}

/* Adds each path but those that name the same file as an earlier one. */
static void drop_repeats(const struct text_list *paths, struct text_list *distinct)
{
    struct text_list seen = {0};
    for (size_t i = 0; i < paths->count; i++) {
        char *real = strcmp(paths->items[i], "-") ? realpath(paths->items[i], NULL) : NULL;
        if (text_list_has(&seen, real ? real : paths->items[i]))
            log_warning("%s is named twice, and is read once", paths->items[i]);
        else
            text_list_add(distinct, paths->items[i]);
        text_list_add(&seen, real ? real : paths->items[i]);
        free(real);
    }
    text_list_free(&seen);
}

static int add_input(input_array *inputs, const struct source_type *type, struct source_context context,
                     const char *path, bool is_reference, struct error *error)
{
    struct input *input = array_extend(inputs, 1);
    *input = (struct input){type, context, .table.descriptor = -1, .is_reference = is_reference};
    if (type->open(input, path, error))
        return -1;
    if (path)
        dialect_announce(&input->table.dialect, input->table.name);
    return input->table.pipe ? (input->type = &pipe_source)->open(input, path, error) : 0;
}

/* It has a position of its own, so that a file which came before as an ordinary input is not passed over. */
static int add_reference(input_array *inputs, struct source_context context, struct error *error)
{
    const char *path = context.settings->reference;
    const struct text_list *others = &context.settings->inputs;
    for (size_t i = 0; i < others->count; i++)
        if (!strcmp(path, others->items[i]) || file_is_same(path, others->items[i]))
            return error_set(error, STATUS_USAGE, "%s is both an input and the reference; name it only once",
                             path);
    if (add_input(inputs, &file_source, context, path, true, error))
        return -1;
    char *key = inputs->items->key;
    inputs->items->key = memory_format("reference:%s", key);
    free(key);
    return 0;
}

int inputs_open(input_array *inputs, const struct bolt_type *spout, struct source_context context,
                struct error *error)
{
    struct text_list paths = {0};
    drop_repeats(&context.settings->inputs, &paths);
    int result = context.settings->reference ? add_reference(inputs, context, error) : 0;
    for (size_t i = 0; !result && i < paths.count; i++) {
        bool is_followed = context.settings->follow && i + 1 == paths.count && strcmp(paths.items[i], "-");
        result = add_input(inputs, is_followed ? &followed_source : &file_source, context, paths.items[i],
                           false, error);
    }
    text_list_free(&paths);
    for (size_t i = 0; !result && i < SOURCE_COUNT; i++)
        if (!strcmp(catalogue[i]->name, spout->name))
            result = add_input(inputs, catalogue[i], context, NULL, false, error);
    return result;
}

void inputs_close(input_array *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        struct input *input = &inputs->items[i];
        if (input->type->close)
            input->type->close(input);
        table_close(&input->table);
        layout_unbind(input);
        free(input->key);
        free(input->own);
    }
    array_free(inputs);
}
