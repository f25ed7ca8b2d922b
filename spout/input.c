#include "spout/input.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "spout/layout.h"
#include "spout/named_sources.h"
#include "spout/sources/sources.h"
#include "spout/spool.h"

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

/* So that inputs of one name in different roles each have a position of their own. */
static void qualify_key(struct input *input)
{
    char *key = input->key;
    if (!input->is_reference && !input_source_name(input))
        return;
    input->key = input->is_reference ? memory_format("reference:%s", key)
                                     : memory_format("source:%s:%s", input_source_name(input), key);
    free(key);
}

static int check_can_be_full(const struct input *input, const char *path, struct error *error)
{
    if (!input_source_name(input))
        return error_set(
            error, STATUS_USAGE,
            "--full deletes the records that a source no longer has; name it with --source NAME");
    if (!path || input->type == &followed_source)
        return error_set(
            error, STATUS_USAGE,
            "--full needs inputs that end, and a stream or a followed file does not; leave it out");
    return 0;
}

/* `draft` has the input's type, context and source, and whether it is the reference. */
static int add_input(input_array *inputs, struct input draft, const char *path, struct error *error)
{
    if (input_is_full(&draft) && check_can_be_full(&draft, path, error))
        return -1;
    struct input *input = array_extend(inputs, 1);
    *input = draft;
    input->table.descriptor = -1;
    if (input->type->open(input, path, error))
        return -1;
    qualify_key(input);
    if (path)
        dialect_announce(&input->table.dialect, input->table.name);
    if (!input->table.pipe)
        return 0;
    if ((input->type = &pipe_source)->open(input, path, error))
        return -1;
    return input_is_full(input) ? spool_fill_to_end(input->spool, error) : 0;
}

static int add_files(input_array *inputs, struct input draft, const struct text_list *listed,
                     bool follows_last, struct error *error)
{
    struct text_list paths = {0};
    drop_repeats(listed, &paths);
    int result = 0;
    for (size_t i = 0; !result && i < paths.count; i++) {
        bool is_followed = follows_last && i + 1 == paths.count && strcmp(paths.items[i], "-");
        draft.type = is_followed ? &followed_source : &file_source;
        result = add_input(inputs, draft, paths.items[i], error);
    }
    text_list_free(&paths);
    return result;
}

static int check_reference_is_no_input(const struct text_list *paths, const char *reference,
                                       struct error *error)
{
    for (size_t i = 0; reference && i < paths->count; i++)
        if (!strcmp(reference, paths->items[i]) || file_is_same(reference, paths->items[i]))
            return error_set(error, STATUS_USAGE, "%s is both an input and the reference; name it only once",
                             reference);
    return 0;
}

static int check_max_deletes(const input_array *inputs, const struct spout_settings *settings,
                             struct error *error)
{
    bool is_needless = settings->max_deletes && *settings->max_deletes;
    for (size_t i = 0; i < inputs->count; i++)
        is_needless &= !input_is_full(&inputs->items[i]);
    return is_needless ? error_set(error, STATUS_USAGE,
                                   "--max-deletes limits only what --full deletes; give both, or neither")
                       : 0;
}

/* The named sources' own files come first, since the spout's last input may never end. */
int inputs_open(input_array *inputs, const struct bolt_type *spout, struct source_context context,
                struct error *error)
{
    const struct spout_settings *settings = context.settings, *in_use = named_source_in_use(settings);
    struct text_list paths = {0};
    named_sources_list_inputs(settings, &paths);
    int result = check_reference_is_no_input(&paths, settings->reference, error);
    size_t unopened = paths.count;
    text_list_free(&paths);
    if (!result && settings->reference)
        result = add_input(inputs, (struct input){&file_source, context, in_use, .is_reference = true},
                           settings->reference, error);
    for (const struct spout_settings *source = settings->next; !result && source; source = source->next)
        if (named_source_is_read(settings, source))
            result = add_files(inputs, (struct input){.context = context, .source = source}, &source->inputs,
                               settings->follow && !(unopened -= source->inputs.count), error);
    if (!result)
        result = add_files(inputs, (struct input){.context = context, .source = in_use}, &settings->inputs,
                           settings->follow, error);
    for (size_t i = 0; !result && i < SOURCE_COUNT; i++)
        if (!strcmp(catalogue[i]->name, spout->name))
            result = add_input(inputs, (struct input){catalogue[i], context, .source = in_use}, NULL, error);
    return result ? -1 : check_max_deletes(inputs, settings, error);
}

void inputs_close(input_array *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        struct input *input = &inputs->items[i];
        if (input->type->close)
            input->type->close(input);
        table_close(&input->table);
        layout_unbind(input);
        array_free(&input->repeats);
        free(input->key);
        free(input->own);
    }
    array_free(inputs);
}
