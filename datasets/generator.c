#include "datasets/generator.h"

#include "common/base/file.h"
#include "datasets/corrupt.h"
#include "datasets/extras.h"

#define WRITE_SIZE (1 << 16)

static const struct profile *const profiles[] = {[PROFILE_FEBRL] = &febrl_profile,
                                                 [PROFILE_BRAZIL] = &brazil_profile,
                                                 [PROFILE_CONTACTS] = &contacts_profile};

struct generator {
    struct generator_settings settings;
    struct profile profile;
    struct line_order line_order;
    struct vocabulary vocabularies[PROFILE_MOST_VOCABULARIES];
    uint64_t person_key, record_key;
    struct draft draft, stranger;
    struct extras extras;
};

static int read_tables(struct generator *generator, const char *folder, struct error *error)
{
    if (generator->settings.profile != PROFILE_FEBRL)
        return error_set(error, STATUS_USAGE, "--tables goes with --profile febrl only; drop one of the two");
    int result = 0;
    for (size_t i = 0; !result && i < generator->profile.recipe_count; i++) {
        char *path = memory_format("%s/%s", folder, generator->profile.recipes[i].table);
        result = vocabulary_read(&generator->vocabularies[i], path, error);
        free(path);
    }
    return result ? error_wrap(error, "--tables") : 0;
}

struct generator *generator_new(const struct generator_settings *settings, struct error *error)
{
    struct generator *generator = memory_zeroed(1, sizeof *generator);
    struct profile *profile = &generator->profile;
    struct random keys = {settings->seed};
    generator->settings = *settings;
    *profile = *profiles[settings->profile];
    if (settings->profile == PROFILE_FEBRL && !settings->with_cpf)
        profile->column_count--;
    generator->person_key = random_next(&keys);
    generator->record_key = random_next(&keys);
    generator->draft = (struct draft){.vocabularies = generator->vocabularies, .cpf_key = random_next(&keys)};
    generator->stranger = generator->draft;
    if (line_order_plan(&generator->line_order, settings, &keys, error) ||
        extras_open(&generator->extras, &settings->extra, random_next(&keys), error) ||
        (settings->tables && read_tables(generator, settings->tables, error))) {
        generator_free(generator);
        return NULL;
    }
    if (!settings->tables)
        vocabularies_invent(generator->vocabularies, profile->recipes, profile->recipe_count,
                            profile->grammar);
    return generator;
}

void generator_free(struct generator *generator)
{
    for (size_t i = 0; i < PROFILE_MOST_VOCABULARIES; i++)
        vocabulary_free(&generator->vocabularies[i]);
    for (size_t i = 0; i < PROFILE_MOST_COLUMNS; i++) {
        buffer_free(&generator->draft.cells[i]);
        buffer_free(&generator->stranger.cells[i]);
    }
    extras_close(&generator->extras);
    free(generator);
}

static void describe(const struct generator *generator, struct draft *draft, struct identity identity)
{
    const struct profile *profile = &generator->profile;
    draft->identity = identity;
    draft->first_sibling = identity.person;
    draft->person.state = mix_u64(generator->person_key + identity.person);
    draft->record.state = mix_u64(generator->record_key + ((uint64_t)identity.copy << 32 | identity.person));
    for (size_t i = 0; i < PROFILE_MOST_COLUMNS; i++)
        draft->cells[i].size = 0;
    /* The missing values get their own random stream, seeded before `describe` runs. That may draw more
     * numbers for one of a person's records than for another, and all must lack the same values. */
    struct random gaps = {random_next(&draft->person)};
    profile->describe(draft);
    for (size_t i = 0; i < profile->column_count; i++)
        if (chance(&gaps, profile->columns[i].missing_percent))
            draft->cells[i].size = 0;
}

static void append_id(struct buffer *out, struct identity identity)
{
    buffer_append_text(out, "rec-");
    buffer_append_number(out, identity.person);
    buffer_append_text(out, identity.copy ? "-dup-" : "-org");
    if (identity.copy)
        buffer_append_number(out, identity.copy - 1);
}

static void append_header(const struct generator *generator, struct buffer *out)
{
    buffer_append_text(out, "rec_id");
    for (size_t i = 0; i < generator->profile.column_count; i++)
        buffer_format(out, ", %s", generator->profile.columns[i].name);
    extras_append_header(&generator->extras, out);
    buffer_append_byte(out, '\n');
}

void generator_append_record(struct generator *generator, uint32_t number, struct buffer *out)
{
    struct draft *draft = &generator->draft;
    describe(generator, draft, line_order_at(&generator->line_order, number));
    if (draft->identity.copy) {
        describe(generator, &generator->stranger,
                 (struct identity){.person = random_below(&draft->record, PROFILE_MOST_PEOPLE)});
        corrupt_draft(draft, &generator->stranger, &generator->profile, &generator->settings);
    }
    if (generator->profile.restyle)
        generator->profile.restyle(draft);
    append_id(out, draft->identity);
    for (size_t i = 0; i < generator->profile.column_count; i++) {
        buffer_append_text(out, ", ");
        buffer_append(out, draft->cells[i].bytes, draft->cells[i].size);
    }
    extras_append_cells(&generator->extras, draft, out);
    buffer_append_byte(out, '\n');
}

static int write_stream(struct generator *generator, FILE *stream, const char *name, struct error *error)
{
    uint32_t count = generator->line_order.lines.size;
    struct buffer lines = {0};
    int result = 0;
    append_header(generator, &lines);
    for (uint32_t next = 0; next < count && !result; lines.size = 0) {
        do
            generator_append_record(generator, next++, &lines);
        while (next < count && lines.size < WRITE_SIZE);
        if (fwrite(lines.bytes, 1, lines.size, stream) != lines.size || fflush(stream))
            result = error_system(error, STATUS_FAILED, "cannot write to %s", name);
    }
    buffer_free(&lines);
    return result;
}

static int write_file(struct generator *generator, const char *path, struct error *error)
{
    struct new_file file;
    if (new_file_open(&file, path, 0666, error))
        return -1;
    if (!write_stream(generator, file.stream, path, error))
        return new_file_commit(&file, error);
    new_file_discard(&file);
    return -1;
}

int generator_write(const struct generator_settings *settings, struct error *error)
{
    struct generator *generator = generator_new(settings, error);
    if (!generator)
        return -1;
    int result = settings->out && strcmp(settings->out, "-")
                     ? write_file(generator, settings->out, error)
                     : write_stream(generator, stdout, "standard output", error);
    generator_free(generator);
    return result;
}
