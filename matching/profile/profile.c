#include "matching/profile/profile.h"

#include "matching/facts/catalogue.h"

const char *const subject_names[] = {"entity", "companion", "occasion", NULL};
const char *const grounds_names[] = {"none", "header", "few_values", "agreement", "other_name", "user", NULL};

void profile_open(struct profile *profile, const struct schema *schema)
{
    *profile = (struct profile){.schema = schema, .column_count = (uint32_t)schema->evidence.count};
    profile->columns = memory_zeroed(profile->column_count + 1, sizeof *profile->columns);
    for (uint32_t column = 0; column < profile->column_count; column++)
        profile->columns[column] = (struct column){.role = &text_role, .joins = column, .scale = 100};
}

void profile_close(struct profile *profile)
{
    for (uint32_t column = 0; column < profile->column_count; column++)
        array_free(&profile->columns[column].fillers);
    free(profile->columns);
    *profile = (struct profile){0};
}

int profile_find_column(const struct profile *profile, const char *name, uint32_t *column,
                        struct error *error)
{
    uint32_t field;
    if (schema_require(profile->schema, name, &field, error))
        return -1;
    for (*column = 0; *column < profile->column_count; ++*column)
        if (profile->schema->evidence.items[*column] == field)
            return 0;
    return error_set(error, STATUS_USAGE, "column \"%s\" is not compared: it is ignored, or is the truth",
                     name);
}

const struct role *column_reading(const struct column *column)
{
    const struct role *role = column->role;
    if (column->subject == SUBJECT_ENTITY || !role->read)
        return role;
    if (column->subject == SUBJECT_OCCASION)
        return &none_role;
    if (role->traits & ROLE_PLAIN || role == &category_role || role == &number_role)
        return role;
    return role->traits & ROLE_HAS_DATES                         ? &date_role
           : role->fact && role->fact->swap_group == SWAP_DIGITS ? &code_role
                                                                 : &text_role;
}

int column_subject_parse(const char *name, enum column_subject *subject, struct error *error)
{
    for (*subject = 0; *subject < SUBJECT_COUNT; ++*subject)
        if (!strcmp(name, subject_names[*subject]))
            return 0;
    return error_set(error, STATUS_USAGE, "\"%s\" is not a subject; give entity, companion or occasion",
                     name);
}

uint32_t profile_find_role(const struct profile *profile, const struct role *role)
{
    uint32_t column = 0;
    while (column < profile->column_count && column_reading(&profile->columns[column]) != role)
        column++;
    return column;
}

/* FNV-1a, mixed. */
uint32_t filler_hash(struct cell folded)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (uint32_t i = 0; i < folded.length; i++)
        hash = folded.text[i] == ' ' ? hash : (hash ^ (unsigned char)folded.text[i]) * 0x100000001b3;
    return (uint32_t)mix_u64(hash);
}

void column_add_filler(struct column *column, uint32_t hash)
{
    array_push(&column->fillers, hash);
    sort_u32(column->fillers.items, column->fillers.count);
    column->fillers.count = unique_u32(column->fillers.items, column->fillers.count);
}

bool column_has_filler(const struct column *column, struct cell folded)
{
    uint32_t hash = column->fillers.count ? filler_hash(folded) : 0;
    for (size_t i = 0; i < column->fillers.count; i++)
        if (column->fillers.items[i] == hash)
            return true;
    return false;
}

uint64_t profile_digest(const struct profile *profile)
{
    uint64_t digest = profile->entity;
    for (const struct column *column = profile->columns; column < profile->columns + profile->column_count;
         column++) {
        digest =
            mix_u64(digest + ((uint64_t)column->joined_rules << 32 | (uint64_t)column->joins << 16 |
                              role_place(column_reading(column)) << 3 | column->subject << 14 |
                              (column->scale ? 4 : 0) | (column->decisive ? 2 : 0) | column->month_first));
        for (size_t i = 0; i < column->fillers.count; i++)
            digest = mix_u64(digest + column->fillers.items[i]);
    }
    return digest;
}
