#include "spout/named_sources.h"

#include "common/base/numbers.h"

static const char *const shared_with_spout[] = {
    "inputs",   "map",       "id_column", "on_repeated_id", "delete_when", "full",    "max_deletes", "format",
    "encoding", "separator", "quoting",   "header_line",    "no_header",   "columns", "pad_rows",
};

const struct option *named_source_options(void)
{
    static struct option options[COUNT_OF(shared_with_spout) + 2];
    if (options->name)
        return options;
    for (size_t i = 0; i < COUNT_OF(shared_with_spout); i++)
        options[i] = *options_find(file_spout.options, shared_with_spout[i]);
    options[COUNT_OF(shared_with_spout)] =
        (struct option){"newest", OPTION_TEXT, offsetof(struct spout_settings, newest),
                        .help = "the source's column that says when a row was written"};
    return options;
}

static void copy_option(const struct option *option, const struct spout_settings *from,
                        struct spout_settings *to)
{
    const struct option table[] = {*option, {0}};
    json_t *value = options_to_json(table, (void *)from);
    if (json_object_size(value)) /* it cannot fail, since `from` has taken that value */
        (void)options_from_json(table, to, value, &(struct error){0});
    json_decref(value);
}

struct spout_settings *named_source_add(struct spout_settings *spout, const char *name, bool inherits)
{
    struct spout_settings *source = memory_zeroed(1, sizeof *source), *last = spout;
    options_preset(named_source_options(), source);
    for (const struct option *option = named_source_options(); inherits && option->name; option++)
        copy_option(option, spout, source);
    text_list_free(&source->inputs);
    source->name = memory_format("%s", name);
    while (last->next)
        last = last->next;
    return last->next = source;
}

struct spout_settings *named_source_find(const struct spout_settings *spout, const char *name)
{
    struct spout_settings *source = spout->next;
    while (source && strcmp(source->name, name))
        source = source->next;
    return source;
}

void named_sources_free(struct spout_settings *spout)
{
    for (struct spout_settings *source; (source = spout->next);) {
        spout->next = source->next;
        options_free(named_source_options(), source);
        text_list_free(&source->overrides);
        free(source->name);
        free(source);
    }
}

const struct spout_settings *named_source_in_use(const struct spout_settings *spout)
{
    const struct spout_settings *source = spout->source ? named_source_find(spout, spout->source) : NULL;
    return source ? source : spout;
}

bool named_source_prefixes(const struct spout_settings *source, const char *text)
{
    size_t length = strlen(source->name);
    return !strncmp(text, source->name, length) && text[length] == ':';
}

const struct spout_settings *named_source_of_id(const struct spout_settings *spout, const char *id)
{
    for (const struct spout_settings *source = spout->next; source; source = source->next)
        if (named_source_prefixes(source, id))
            return source;
    return spout;
}

void named_sources_recall(struct spout_settings *spout, const struct spout_settings *stored)
{
    for (const struct spout_settings *known = stored->next; known; known = known->next) {
        struct spout_settings *source = named_source_find(spout, known->name);
        source = source ? source : named_source_add(spout, known->name, false);
        for (const struct option *option = named_source_options(); !source->is_declared && option->name;
             option++)
            if (!option->is_local && !text_list_has(&source->overrides, option->name))
                copy_option(option, known, source);
        if (!source->id && known->id) /* it was recognised when the source was new */
            source->id = memory_format("%s", known->id);
    }
}

void named_sources_replace_inputs(struct spout_settings *spout, char *const *paths, size_t count)
{
    for (struct spout_settings *source = spout; count && source; source = source->next)
        text_list_free(&source->inputs);
    for (size_t i = 0; i < count; i++)
        text_list_add(&spout->inputs, paths[i]);
}

bool named_source_is_read(const struct spout_settings *spout, const struct spout_settings *source)
{
    return source == spout || named_source_in_use(spout) == spout || named_source_in_use(spout) == source;
}

void named_sources_list_inputs(const struct spout_settings *spout, struct text_list *paths)
{
    for (const struct spout_settings *source = spout->next; source; source = source->next)
        for (size_t i = 0; named_source_is_read(spout, source) && i < source->inputs.count; i++)
            text_list_add(paths, source->inputs.items[i]);
    for (size_t i = 0; i < spout->inputs.count; i++)
        text_list_add(paths, spout->inputs.items[i]);
}
