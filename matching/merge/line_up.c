#include "matching/merge/line_up.h"

#include <stdio.h>

#include "common/containers/hash.h"
#include "matching/facts/catalogue.h"
#include "matching/facts/layout.h"
#include "matching/merge/name_parts.h"
#include "matching/values/date.h"

/* The inputs that fill both columns may hold one in this many of the rarer column's values. A client that
 * stores a merged record through the API is such an input. */
#define TOGETHER_ONE_IN 10

static const struct profile *profile_of(const struct line_up *line_up)
{
    return line_up->normalizer->profile;
}

static const struct role *role_of(const struct line_up *line_up, uint32_t column)
{
    return profile_of(line_up)->columns[column].role;
}

static uint32_t field_of(const struct line_up *line_up, uint32_t column)
{
    return profile_of(line_up)->schema->evidence.items[column];
}

/* An address's parts are left out: its lines hold a house number or a town in one input and not in another.
 */
static bool may_line_up(const struct line_up *line_up, uint32_t a, uint32_t b)
{
    const struct column *columns = profile_of(line_up)->columns;
    return a != b && columns[a].subject == SUBJECT_ENTITY && columns[b].subject == SUBJECT_ENTITY &&
           (columns[a].role == columns[b].role || role_has(columns[a].role, ROLE_OF_NAME)) &&
           facts_compare_columns(line_up->normalizer->facts, profile_of(line_up), a, b);
}

void line_up_open(struct line_up *line_up, struct normalizer *normalizer)
{
    *line_up = (struct line_up){.normalizer = normalizer, .whole = SCHEMA_NONE};
    uint32_t count = facts_count(normalizer->facts) ? normalizer->profile->column_count : 0;
    for (uint32_t column = 0; column < count; column++) {
        uint32_t other = 0;
        while (other < count && !may_line_up(line_up, column, other))
            other++;
        if (other < count)
            array_push(&line_up->candidates, column);
    }
}

void line_up_close(struct line_up *line_up)
{
    array_free(&line_up->candidates);
    array_free(&line_up->filled);
    array_free(&line_up->leaders);
    array_free(&line_up->parts);
    line_up_clear(line_up);
}

static bool is_empty(const struct line_up *line_up, const char *const *fields, uint32_t column)
{
    return schema_is_missing(profile_of(line_up)->schema, fields[field_of(line_up, column)]);
}

void line_up_study(struct line_up *line_up, const char *const *fields, uint32_t input)
{
    size_t count = line_up->candidates.count;
    while (line_up->filled.count < (input + 1) * count)
        array_push(&line_up->filled, 0);
    for (size_t i = 0; i < count; i++)
        line_up->filled.items[input * count + i] += !is_empty(line_up, fields, line_up->candidates.items[i]);
}

/* Takes two places among the candidates. */
static bool are_lined_up(const struct line_up *line_up, size_t a, size_t b)
{
    uint64_t in_a = 0, in_b = 0, together = 0;
    for (size_t at = 0; at < line_up->filled.count; at += line_up->candidates.count) {
        const uint32_t *filled = line_up->filled.items + at;
        in_a += filled[a];
        in_b += filled[b];
        together += min_u32(filled[a], filled[b]);
    }
    return in_a && in_b && together * TOGETHER_ONE_IN <= min_size(in_a, in_b) &&
           may_line_up(line_up, line_up->candidates.items[a], line_up->candidates.items[b]);
}

/* Whether the candidate is lined up with all the earlier ones that have this leader. */
static bool can_follow(const struct line_up *line_up, size_t place, uint32_t leader)
{
    bool can = role_of(line_up, leader) == role_of(line_up, line_up->candidates.items[place]);
    for (size_t earlier = 0; can && earlier < place; earlier++)
        can = line_up->leaders.items[earlier] != leader || are_lined_up(line_up, earlier, place);
    return can;
}

static void add_to_digest(struct line_up *line_up, uint32_t a, uint32_t b)
{
    line_up->digest = mix_u64(line_up->digest + ((uint64_t)(a + 1) << 32 | b));
}

/* Takes a place among the candidates. Each fact that the column writes gets the first column that has it. */
static void find_parts(struct line_up *line_up, size_t whole)
{
    const struct destinations *destinations = line_up->normalizer->facts->destinations;
    const uint32_t *candidates = line_up->candidates.items, *leaders = line_up->leaders.items;
    for (size_t write = 0; write < ROLE_MOST_WRITES; write++)
        for (size_t place = 0; place < line_up->candidates.count; place++) {
            const struct role *role = role_of(line_up, candidates[place]);
            if (role->part_of != role_of(line_up, candidates[whole]) || !role_has(role, ROLE_IDENTIFIES) ||
                destinations[candidates[place]].own != destinations[candidates[whole]].writes[write] ||
                !are_lined_up(line_up, place, whole))
                continue;
            line_up->whole = leaders[whole];
            array_push(&line_up->parts, leaders[place]);
            add_to_digest(line_up, leaders[place], leaders[whole]);
            break;
        }
}

uint64_t line_up_digest(struct line_up *line_up)
{
    if (line_up->is_settled)
        return line_up->digest;
    line_up->is_settled = true;
    for (size_t place = 0; place < line_up->candidates.count; place++) {
        size_t earlier = 0;
        while (earlier < place && !can_follow(line_up, place, line_up->leaders.items[earlier]))
            earlier++;
        uint32_t column = line_up->candidates.items[place];
        array_push(&line_up->leaders, earlier < place ? line_up->leaders.items[earlier] : column);
        if (earlier < place)
            add_to_digest(line_up, column, line_up->leaders.items[place]);
    }
    for (size_t place = 0; place < line_up->candidates.count && !line_up->parts.count; place++)
        find_parts(line_up, place);
    return line_up->digest;
}

static const char *keep(struct line_up *line_up, const char *text)
{
    text_list_add(&line_up->made, text);
    return line_up->made.items[line_up->made.count - 1];
}

/* 03/04/1980 would be another day in a column that has the month in the other place. */
static void copy_value(struct line_up *line_up, const char **fields, uint32_t from, uint32_t to)
{
    if (from == to || is_empty(line_up, fields, from) || !is_empty(line_up, fields, to))
        return;
    const struct column *columns = profile_of(line_up)->columns;
    const char *value = fields[field_of(line_up, from)];
    struct date date;
    char iso[40];
    if (role_has(columns[from].role, ROLE_HAS_DATES) &&
        columns[from].month_first != columns[to].month_first &&
        date_is_whole(date_read(value, columns[from].month_first, &date))) {
        snprintf(iso, sizeof iso, "%04u-%02u-%02u", date.year, date.month, date.day);
        value = keep(line_up, iso);
    }
    fields[field_of(line_up, to)] = value;
}

static void complete_name(struct line_up *line_up, const char **fields)
{
    const u32_array *parts = &line_up->parts;
    const char **whole = &fields[field_of(line_up, line_up->whole)];
    struct buffer texts[ROLE_MOST_WRITES] = {0};
    for (size_t i = 0; i < parts->count; i++)
        if (!is_empty(line_up, fields, parts->items[i]))
            cell_append(texts, cell_of_text(fields[field_of(line_up, parts->items[i])]));
    if (is_empty(line_up, fields, line_up->whole))
        *whole = texts->size ? keep(line_up, buffer_text(texts)) : *whole;
    else if (!texts->size && name_parts_split(line_up->normalizer, line_up->whole, *whole, parts, texts))
        for (size_t i = 0; i < parts->count; i++)
            fields[field_of(line_up, parts->items[i])] = keep(line_up, buffer_text(&texts[i]));
    for (size_t i = 0; i < parts->count; i++)
        buffer_free(&texts[i]);
}

void line_up_complete(struct line_up *line_up, const char **fields)
{
    const uint32_t *candidates = line_up->candidates.items, *leaders = line_up->leaders.items;
    for (size_t i = 0; i < line_up->leaders.count; i++)
        copy_value(line_up, fields, candidates[i], leaders[i]);
    if (line_up->parts.count)
        complete_name(line_up, fields);
    for (size_t i = 0; i < line_up->leaders.count; i++)
        copy_value(line_up, fields, leaders[i], candidates[i]);
}

void line_up_clear(struct line_up *line_up)
{
    text_list_free(&line_up->made);
}

uint32_t line_up_leader(const struct line_up *line_up, uint32_t field)
{
    for (size_t i = 0; i < line_up->leaders.count; i++)
        if (field_of(line_up, line_up->candidates.items[i]) == field)
            return field_of(line_up, line_up->leaders.items[i]);
    return field;
}
