#include "matching/relations/households.h"

#include "matching/model/verdict.h"

#define MOST_ALL_RELATED 8 /* clusters at an address, up to which every two of them get a relation */
#define MOST_SHARERS 12    /* of a value that is a sign of a household */
#define ODDS_OF_TWO                                                                                          \
    3.0 /* that two families, alone at an address and with nothing in common, are a household */

/* A record at a door that other clusters have too, though perhaps in other towns. */
struct sighting {
    struct address_entry entry;
    uint32_t cluster;
};

/* One cluster in one flat of the building in hand. */
struct resident {
    uint32_t cluster, flat;
    bool is_person;
    bool has_earlier_kin; /* it shares a value with an earlier resident of its flat */
    uint32_t families;    /* in its flat */
};

struct shared_clue {
    struct clue clue;
    uint32_t resident;
};

/* Two residents have the same value of a fact; or with NO_FACT, the same address. */
struct tie {
    uint32_t a, b, fact;
};

struct search {
    const struct address_book *book;
    relation_array *relations;
    ARRAY(struct sighting) sightings;
    ARRAY(struct resident) residents; /* by flat, and then by cluster */
    ARRAY(struct shared_clue) clues;
    ARRAY(struct tie) ties;
};

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_clue(const void *a, const void *b)
{
    const struct shared_clue *x = a, *y = b;
    int first = order(pair_key(x->clue.hash, x->clue.fact), pair_key(y->clue.hash, y->clue.fact));
    return first ? first : order(x->resident, y->resident);
}

static void list_residents(struct search *search, const struct sighting *first, const struct sighting *end)
{
    search->residents.count = search->clues.count = search->ties.count = 0;
    for (const struct sighting *at = first; at < end; at++) {
        if (at == first || at->cluster != at[-1].cluster || at->entry.flat != at[-1].entry.flat)
            array_push(&search->residents, {.cluster = at->cluster, .flat = at->entry.flat});
        uint32_t resident = (uint32_t)search->residents.count - 1;
        search->residents.items[resident].is_person |= at->entry.is_person;
        for (uint32_t i = 0; i < at->entry.clue_count; i++)
            array_push(&search->clues, {search->book->clues.items[at->entry.first_clue + i], resident});
    }
    array_sort(&search->clues, by_clue);
}

/* A record that names no flat may be of any. */
static void tie_sharers(struct search *search, const uint32_t *sharers, size_t count, uint32_t fact)
{
    for (size_t later = 1; later < count; later++)
        for (size_t earlier = 0; earlier < later; earlier++) {
            struct resident *a = &search->residents.items[sharers[earlier]],
                            *b = &search->residents.items[sharers[later]];
            if (a->cluster == b->cluster || (a->flat && b->flat && a->flat != b->flat))
                continue;
            b->has_earlier_kin |= a->flat == b->flat;
            array_push(&search->ties, {sharers[earlier], sharers[later], fact});
        }
}

static void tie_by_clues(struct search *search)
{
    const struct shared_clue *clues = search->clues.items;
    for (size_t first = 0, end = 0; first < search->clues.count; first = end) {
        uint32_t sharers[MOST_SHARERS + 1];
        size_t count = 0;
        for (; end < search->clues.count && !memcmp(&clues[end].clue, &clues[first].clue, sizeof clues->clue);
             end++)
            if (!count || (count <= MOST_SHARERS && sharers[count - 1] != clues[end].resident))
                sharers[count++] = clues[end].resident;
        if (count <= MOST_SHARERS)
            tie_sharers(search, sharers, count, clues[first].clue.fact);
    }
}

/* A street without a house is no shared address, but its families are counted. */
static void tie_by_flats(struct search *search, bool has_house)
{
    struct resident *residents = search->residents.items;
    for (uint32_t first = 0, end = 0; first < search->residents.count; first = end) {
        uint32_t families = 0;
        for (; end < search->residents.count && residents[end].flat == residents[first].flat; end++)
            families += residents[end].is_person && !residents[end].has_earlier_kin;
        for (uint32_t later = first; later < end; later++) {
            residents[later].families = families;
            uint32_t earlier_end = end - first <= MOST_ALL_RELATED ? later : min_u32(later, first + 1);
            for (uint32_t earlier = first; has_house && earlier < earlier_end; earlier++)
                array_push(&search->ties, {earlier, later, NO_FACT});
        }
    }
}

static int by_residents(const void *a, const void *b)
{
    const struct tie *x = a, *y = b;
    int first = order(pair_key(x->a, x->b), pair_key(y->a, y->b));
    return first ? first : order(x->fact, y->fact);
}

/* The model weighs one entity against each rival, so the difference weighs one rival against the other. */
static int weigh_shared(const struct model *model, uint32_t fact)
{
    const int16_t *against = model->of_fact[fact].weights[LEVEL_EQUAL];
    return against[RIVAL_STRANGER] > against[RIVAL_RELATIVE]
               ? against[RIVAL_STRANGER] - against[RIVAL_RELATIVE]
               : 0;
}

static void weigh_ties(struct search *search)
{
    array_sort(&search->ties, by_residents);
    const struct tie *ties = search->ties.items;
    for (size_t first = 0, end = 0; first < search->ties.count; first = end) {
        const struct resident *a = &search->residents.items[ties[first].a],
                              *b = &search->residents.items[ties[first].b];
        int weight = weight_of_odds(ODDS_OF_TWO / (max_u32(max_u32(a->families, b->families), 2) - 1));
        for (; end < search->ties.count && ties[end].a == ties[first].a && ties[end].b == ties[first].b;
             end++)
            if (ties[end].fact != NO_FACT && (end == first || ties[end].fact != ties[end - 1].fact))
                weight += weigh_shared(search->book->model, ties[end].fact);
        if (a->is_person && b->is_person && weight > 0)
            relations_add(search->relations, a->cluster, b->cluster, RELATION_HOUSEHOLD,
                          verdict_probability(weight));
        else if (ties[end - 1].fact == NO_FACT)
            relations_add(search->relations, a->cluster, b->cluster, RELATION_SAME_ADDRESS, 1);
    }
}

static const struct address_entry *entry_of(const void *sighting)
{
    return &((const struct sighting *)sighting)->entry;
}

/* Within a town, those with a postcode come before those without. */
static int by_town(const void *a, const void *b)
{
    const struct address_entry *x = entry_of(a), *y = entry_of(b);
    return order(pair_key(~x->postcode, x->areas), pair_key(~y->postcode, y->areas));
}

/* A building is a door in one postcode; or failing that, in one town. This is 0 for a record with neither. */
static uint64_t building_of(const struct sighting *sighting)
{
    return sighting->entry.postcode ? sighting->entry.postcode : (uint64_t)sighting->entry.areas << 32;
}

static int by_resident(const void *a, const void *b)
{
    const struct sighting *x = a, *y = b;
    int first = order(building_of(x), building_of(y));
    return first ? first : order(pair_key(x->cluster, x->entry.flat), pair_key(y->cluster, y->entry.flat));
}

/* A record without a postcode takes that of another in its town. One without a town too is of the only
 * building that has this door. Returns false if there are several, so that it is of none. */
static bool place_sightings(struct search *search)
{
    struct sighting *first = search->sightings.items, *end = first + search->sightings.count;
    const struct sighting *placed = NULL;
    array_sort(&search->sightings, by_town);
    for (struct sighting *at = first + 1; at < end; at++)
        if (!at->entry.postcode && at->entry.areas && at->entry.areas == at[-1].entry.areas)
            at->entry.postcode = at[-1].entry.postcode;
    for (const struct sighting *at = first; at < end; at++) {
        if (placed && building_of(at) && building_of(at) != building_of(placed))
            return false;
        placed = building_of(at) ? at : placed;
    }
    for (struct sighting *at = first; placed && at < end; at++) {
        at->entry.postcode = placed->entry.postcode;
        at->entry.areas = placed->entry.areas;
    }
    return true;
}

static void search_door(struct search *search)
{
    bool are_all_placed = place_sightings(search);
    array_sort(&search->sightings, by_resident);
    const struct sighting *first = search->sightings.items, *all_end = first + search->sightings.count;
    for (const struct sighting *end = first; first < all_end; first = end) {
        bool has_several = false;
        for (; end < all_end && building_of(end) == building_of(first); end++)
            has_several |= end->cluster != first->cluster;
        if (!has_several || !(are_all_placed || building_of(first)))
            continue;
        list_residents(search, first, end);
        tie_by_clues(search);
        tie_by_flats(search, first->entry.has_house);
        weigh_ties(search);
    }
}

/* Searches each door among some entries whose doors have the same short hash, and uses up the list. */
static void search_doors(struct search *search, uint64_t *first, const uint64_t *end,
                         const u32_array *clusters)
{
    const struct address_entry *entries = search->book->entries.items;
    while (first < end) {
        uint64_t door = entries[(uint32_t)*first].door;
        bool has_several = false;
        search->sightings.count = 0;
        for (uint64_t *at = first; at < end; at++) {
            const struct address_entry *entry = &entries[(uint32_t)*at];
            if (entry->door != door)
                continue;
            array_push(&search->sightings, {*entry, clusters->items[entry->record]});
            has_several |= clusters->items[entry->record] != search->sightings.items->cluster;
            *at = *first++;
        }
        if (has_several)
            search_door(search);
    }
}

void households_find(const struct address_book *book, const u32_array *clusters, relation_array *relations)
{
    const struct address_entry *entries = book->entries.items;
    u64_array doors = {0}; /* 32 bits of a door, above its entry */
    for (uint32_t i = 0; i < book->entries.count; i++)
        if (entries[i].record < clusters->count && clusters->items[entries[i].record] != NO_RECORD)
            array_push(&doors, mix_u64(entries[i].door) << 32 | i);
    sort_u64(doors.items, doors.count);
    struct search search = {.book = book, .relations = relations};
    for (size_t first = 0, end = 0; first < doors.count; first = end) {
        while (end < doors.count && doors.items[end] >> 32 == doors.items[first] >> 32)
            end++;
        if (end - first > 1)
            search_doors(&search, doors.items + first, doors.items + end, clusters);
    }
    array_free(&doors);
    array_free(&search.sightings);
    array_free(&search.residents);
    array_free(&search.clues);
    array_free(&search.ties);
}
