#include "report/members.h"

#include "common/text/csv.h"

enum place {
    PLACE_FIRST = 1,
    PLACE_LAST = 2,
    PLACE_SEEN = 4, /* at a cluster's oldest record, while the other two are being found */
};

struct waiting_row {
    struct waiting_row *previous;
    struct member_row row;
    char text[];
};

struct member_row member_row_of(const struct stored_row *stored, const struct schema *schema)
{
    struct member_row row = {
        *stored,
        schema->names.count && csv_row_is_plain(stored->text, stored->length, schema->names.count + 1), 0};
    while (row.is_plain && stored->text[row.id_length] != ',')
        row.id_length++;
    return row;
}

void members_open(struct members *members, const u32_array *oldest, const struct ages *ages)
{
    *members = (struct members){oldest, ages, .places = memory_zeroed(oldest->count, 1)};
    uint8_t *places = members->places;
    for (size_t record = 0; record < oldest->count; record++)
        if (!(places[oldest->items[record]] & PLACE_SEEN)) {
            places[oldest->items[record]] |= PLACE_SEEN;
            places[record] |= PLACE_FIRST;
        }
    for (size_t record = oldest->count; record--;)
        if (places[oldest->items[record]] & PLACE_SEEN) {
            places[oldest->items[record]] ^= PLACE_SEEN;
            places[record] |= PLACE_LAST;
        }
}

static void free_list(struct waiting_row **list)
{
    while (*list) {
        struct waiting_row *previous = (*list)->previous;
        free(*list);
        *list = previous;
    }
}

void members_close(struct members *members)
{
    free(members->places);
    tag_table_free(&members->table);
    for (size_t i = 0; i < members->lists.count; i++)
        free_list(&members->lists.items[i]);
    array_free(&members->lists);
    free_list(&members->given);
    array_free(&members->rows);
    *members = (struct members){0};
}

/* Multiplying by an odd number spreads the clusters over the table, and gives no two the same tag. */
static struct waiting_row **list_of(struct members *members, uint32_t cluster)
{
    uint32_t tag = cluster * 0x9e3779b1u;
    tag_table_reserve(&members->table, 1);
    struct tag_slot *slot = tag_table_seek(&members->table, tag_table_home(&members->table, tag), tag);
    if (!slot->value) {
        array_push(&members->lists, NULL);
        tag_table_fill(&members->table, slot, tag, (uint32_t)members->lists.count);
    }
    return &members->lists.items[slot->value - 1];
}

static void keep_copy(struct waiting_row **list, const struct member_row *row)
{
    struct waiting_row *copy = memory_zeroed(1, sizeof *copy + row->stored.length);
    copy->previous = *list;
    copy->row = *row;
    copy->row.stored.text = memcpy(copy->text, row->stored.text, row->stored.length);
    *list = copy;
}

static int by_age(const void *a, const void *b, void *ages)
{
    return ages_is_older(ages, ((const struct member_row *)a)->stored.number,
                         ((const struct member_row *)b)->stored.number)
               ? -1
               : 1;
}

const struct member_row *members_add(struct members *members, const struct member_row *row, size_t *count)
{
    bool is_live = row->stored.length;
    unsigned place = members->places[row->stored.number];
    *count = is_live && place & PLACE_LAST;
    if (place == (PLACE_FIRST | PLACE_LAST))
        return row;
    struct waiting_row **list = list_of(members, members->oldest->items[row->stored.number]);
    if (!(place & PLACE_LAST)) {
        if (is_live)
            keep_copy(list, row);
        return NULL;
    }
    free_list(&members->given);
    members->given = *list;
    *list = NULL;
    members->rows.count = 0;
    if (is_live)
        array_push(&members->rows, *row);
    for (const struct waiting_row *waiting = members->given; waiting; waiting = waiting->previous)
        array_push(&members->rows, waiting->row);
    if ((*count = members->rows.count) > 1)
        qsort_r(members->rows.items, *count, sizeof *row, by_age, (void *)members->ages);
    return members->rows.items;
}
