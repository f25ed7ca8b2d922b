#include "bolts/blocking/exact_index.h"

#include <math.h>

#include "common/tuples/record.h"

#define NO_TERM UINT32_MAX

/* More terms than this to a colour would make a record join too many pair blocks. */
#define MOST_TERMS_PER_COLOUR 12
#define SUCCESSOR_GROWTH 16

/* More colours mean fewer blocks to join, but leave less of α for ignoring frequent terms. A high
 * threshold has α to spare. */
static uint32_t colours_for(struct ratio threshold, uint32_t least, uint32_t most)
{
    double t = ratio_value(threshold), size = (least + most) / 2.0;
    double affordable = fmin(round(size * t * t), jaccard_smallest_partner(threshold, least) - 1);
    return (uint32_t)fmax(ceil(size / MOST_TERMS_PER_COLOUR), affordable);
}

static struct size_class *add_class(struct exact_index *index, uint32_t least, uint32_t most,
                                    uint32_t colours, uint64_t most_records)
{
    uint32_t number = (uint32_t)index->classes.count;
    bool has_term_blocks = !colours || colours >= jaccard_smallest_partner(index->threshold, least);
    array_push(&index->classes,
               {least, most, .most_records = most_records, .bit = 1U << number % 32, .colours = colours,
                .has_term_blocks = has_term_blocks, .salt = (uint32_t)mix_u64(number)});
    return &index->classes.items[number];
}

void exact_index_init(struct exact_index *index, struct ratio threshold, uint64_t class_records)
{
    *index = (struct exact_index){.threshold = threshold};
    for (uint32_t least = 1, most; least <= RECORD_MOST_TERMS; least = most + 1) {
        most = least + least / 3;
        uint32_t colours = colours_for(threshold, least, most);
        add_class(index, least, most, colours < jaccard_overlap_needed(threshold, least, least) ? colours : 0,
                  class_records);
    }
}

static struct size_class *class_with_room(struct exact_index *index, uint32_t count)
{
    size_t last = index->classes.count - 1;
    while (count < index->classes.items[last].least_terms || count > index->classes.items[last].most_terms)
        last--;
    struct size_class *class = &index->classes.items[last];
    uint32_t fewer = class->colours * 3 / 4;
    if (class->records < class->most_records || fewer * MOST_TERMS_PER_COLOUR < class->most_terms)
        return class;
    return add_class(index, class->least_terms, class->most_terms, fewer,
                     class->most_records * SUCCESSOR_GROWTH);
}

void exact_index_free(struct exact_index *index)
{
    array_free(&index->classes);
    array_free(&index->last_of_colour);
    array_free(&index->links);
    array_free(&index->offers);
    array_free(&index->head_wanted);
}

void exact_index_snapshot(struct exact_index *index, struct snapshot *snapshot)
{
    snapshot_array(snapshot, &index->classes);
}

static void begin_colouring(struct exact_index *index, const struct size_class *class, uint32_t count)
{
    memset(array_reserve(&index->last_of_colour, class->colours), 0xff, class->colours * sizeof(uint32_t));
    (void)array_reserve(&index->links, count);
}

/* Chains term `at` to the terms of its colour so far. */
static inline struct colour_link link_colour(struct exact_index *index, const struct size_class *class,
                                             const struct record_term *terms, uint32_t at)
{
    struct colour_link *links = index->links.items;
    uint32_t *last = &index->last_of_colour.items[scale_u32(terms[at].hash * 0x9e3779b1U, class->colours)];
    links[at] = (struct colour_link){*last, at, 0};
    if (*last != NO_TERM)
        links[at] = (struct colour_link){*last, links[*last].first,
                                         links[*last].earlier_count + (float)terms[*last].count};
    *last = at;
    return links[at];
}

/* Plans a visit to the block of term `at` with each earlier term of its colour. */
static inline void plan_pair_blocks(const struct exact_index *index, const struct size_class *class,
                                    const struct record_term *terms, uint32_t at, struct plan *plan,
                                    block_visit_array *visits)
{
    const struct colour_link *links = index->links.items;
    for (uint32_t other = links[at].earlier; other != NO_TERM; other = links[other].earlier)
        plan_visit(plan, visits, class->salt + pair_block_key(terms[at].hash, terms[other].hash));
}

/* A key that sorts by price, since positive floats sort as their bits do. */
static inline uint64_t offer_of(float price, uint32_t at)
{
    uint32_t bits;
    memcpy(&bits, &price, sizeof bits);
    return (uint64_t)bits << 32 | at;
}

/* Reads the blocks of the cheapest terms, until so many are covered that a partner must share one. If terms
 * are independent, the size of a pair block goes with the product of their counts. The first term of a
 * colour covers nothing; if it stays alone it is in effect ignored, and its head is not read. */
static void probe_class(struct exact_index *index, const struct lexicon *lexicon, struct size_class *class,
                        const struct record_term *terms, uint32_t count, uint32_t overlap, struct plan *plan)
{
    bool by_pairs = class->colours && class->colours < overlap;
    bool *head_wanted = index->head_wanted.items;
    uint64_t *offers = array_reserve(&index->offers, count);
    uint32_t offer_count = 0, to_cover = count - overlap + 1;
    begin_colouring(index, class, count);
    for (uint32_t at = 0; at < count && to_cover; at++) {
        if (terms[at].count <= TERM_HEAD || !(lexicon_term(lexicon, &terms[at])->classes & class->bit)) {
            head_wanted[at] = true;
            to_cover--;
            continue;
        }
        float partners = by_pairs ? link_colour(index, class, terms, at).earlier_count : 1;
        offers[offer_count] = offer_of(partners * (float)terms[at].count, at);
        offer_count += partners > 0;
    }
    select_least_u64(offers, offer_count, to_cover);
    for (uint32_t i = 0; i < to_cover; i++) {
        uint32_t at = (uint32_t)offers[i];
        head_wanted[at] = true;
        if (by_pairs) {
            head_wanted[index->links.items[at].first] = true;
            plan_pair_blocks(index, class, terms, at, plan, &plan->reads);
        } else {
            plan_visit(plan, &plan->reads, class->salt + terms[at].hash);
        }
    }
}

void exact_index_plan_probe(struct exact_index *index, const struct lexicon *lexicon,
                            const struct record_term *terms, uint32_t count, struct plan *plan)
{
    memset(array_reserve(&index->head_wanted, count), 0, count * sizeof(bool));
    uint32_t shortest = jaccard_smallest_partner(index->threshold, count);
    for (size_t i = 0; i < index->classes.count; i++) {
        struct size_class *class = &index->classes.items[i];
        if (class->largest < shortest || !ratio_at_least(count, class->smallest, index->threshold))
            continue;
        uint32_t overlap =
            jaccard_overlap_needed(index->threshold, count, max_u32(class->smallest, shortest));
        probe_class(index, lexicon, class, terms, count, overlap, plan);
    }
    for (uint32_t at = 0; at < count; at++)
        if (index->head_wanted.items[at])
            plan_read_head(plan, lexicon, &terms[at]);
}

void exact_index_plan_entry(struct exact_index *index, struct lexicon *lexicon,
                            const struct record_term *terms, uint32_t count, struct plan *plan)
{
    struct size_class *class = class_with_room(index, count);
    class->records++;
    class->smallest = class->smallest ? min_u32(class->smallest, count) : count;
    class->largest = max_u32(class->largest, count);

    begin_colouring(index, class, count);
    for (uint32_t at = 0; at < count; at++) {
        if (terms[at].count < TERM_HEAD)
            continue;
        lexicon_term(lexicon, &terms[at])->classes |= class->bit;
        if (class->colours) {
            link_colour(index, class, terms, at);
            plan_pair_blocks(index, class, terms, at, plan, &plan->joins);
        }
        if (class->has_term_blocks)
            plan_visit(plan, &plan->joins, class->salt + terms[at].hash);
    }
}
