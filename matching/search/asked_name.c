#include "matching/search/asked_name.h"

#include <ctype.h>

#include "matching/compare/spelling.h"

static bool is_of_name(const struct model *model, const struct fact *fact)
{
    return !(fact->traits & (FACT_DERIVED | FACT_OF_ROW)) &&
           column_reading(&model->profile.columns[*fact->columns.items])->traits & ROLE_NAMES;
}

void asked_name_open(struct asked_name *name, const struct model *model, packed_record record)
{
    uint32_t count = facts_count(&model->facts), filled = 0;
    *name = (struct asked_name){model, .cells = memory_zeroed(count + 1, sizeof *name->cells)};
    packed_cells(record, count, name->cells);
    for (uint32_t number = 0; number < count; number++) {
        const struct fact *fact = &model->facts.list.items[number];
        filled += name->cells[number].length > 0;
        if (!is_of_name(model, fact))
            name->cells[number] = NO_CELL;
        if (name->cells[number].length && fact->type->add_keys)
            array_push(&name->parts, number);
    }
    name->is_one_word = filled == 1 && name->parts.count == 1;
}

void asked_name_close(struct asked_name *name)
{
    free(name->cells);
    array_free(&name->parts);
}

uint32_t fact_of_other_names(const struct facts *facts, uint32_t fact)
{
    const uint32_t *uses = facts->list.items[fact].uses;
    for (size_t i = 0; i < FACT_MOST_USES; i++)
        if (uses[i] != NO_FACT && fact_has(facts, uses[i], FACT_DERIVED) &&
            facts_type(facts, uses[i])->add_keys)
            return uses[i];
    return NO_FACT;
}

struct cell names_find_like(struct cell names, struct cell word, bool or_equal)
{
    for (uint32_t first = 0, end; first < names.length; first = end + 1) {
        for (end = first; end < names.length && (names.text[end] & 0x80 || isalnum(names.text[end]));)
            end++;
        struct cell other = {names.text + first, end - first};
        if (cells_identical(word, other) ? or_equal
                                         : max_u32(word.length, other.length) >= SHORTEST_WITH_TYPO &&
                                               cells_one_edit_apart(word, other))
            return other;
    }
    return NO_CELL;
}

static bool have_a_like_word(struct cell stored, struct cell asked)
{
    while (asked.length)
        if (names_find_like(stored, cell_take_word(&asked), true).length)
            return true;
    return false;
}

enum resemblance asked_name_compare(const struct asked_name *name, packed_record stored)
{
    const struct facts *facts = &name->model->facts;
    bool has_part = false;
    size_t differences = 0;
    for (size_t i = 0; i < name->parts.count; i++) {
        uint32_t fact = name->parts.items[i];
        struct cell asked = name->cells[fact], own = packed_cell(stored, facts_count(facts), fact);
        has_part |= own.length > 0;
        if (cells_identical(own, asked))
            continue;
        differences++;
        if (!own.length || have_a_like_word(own, asked))
            continue;
        uint32_t others = fact_of_other_names(facts, fact);
        if (others == NO_FACT || !have_a_like_word(packed_cell(stored, facts_count(facts), others), asked))
            return RESEMBLANCE_NONE;
    }
    if (!has_part)
        return RESEMBLANCE_NONE;
    return differences > 1 ? RESEMBLANCE_LOOSE : differences ? RESEMBLANCE_NEAR : RESEMBLANCE_EQUAL;
}
