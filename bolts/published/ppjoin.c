/* Terms are renumbered rarest first, and the records are taken shortest first. Each record looks up its
 * prefix in the index, and is then added to the index under a shorter prefix. That is enough because every
 * later record is at least as long.
 *
 * The shared terms that a look-up counts for a candidate are always the pair's first shared terms, because
 * once the position filter fails for one term, it fails for all later ones. So verification can go on from
 * the last term counted. */
#include "bolts/published/ppjoin.h"

#include "common/base/prefetch.h"
#include "common/tuples/filters.h"
#include "common/tuples/record.h"

#define FETCH_LEAD 16

struct posting {
    uint32_t set;
    uint16_t size, rest; /* the set's terms: in all, and after this one */
};

/* A term's postings, shortest set first. Those before `start` are too short for any probe to come. */
struct list {
    uint64_t start, end;
};

struct candidate {
    uint32_t set;
    uint16_t size, overlap;
    uint16_t rest, probe_rest; /* terms after the last one counted */
};

/* Sets are the records that have terms, numbered by size. Those of one size lie side by side in `keys`. */
struct size_class {
    uint64_t first_key;
    uint32_t first_set;
    uint32_t needed; /* the overlap with the set that is probing */
};

struct join {
    struct ratio threshold;
    ARRAY(term_key) keys;
    u32_array records; /* by set */
    struct size_class classes[RECORD_MOST_TERMS + 2];
    ARRAY(struct list) lists;
    ARRAY(struct posting) postings;
    ARRAY(struct candidate) candidates;
    uint32_t *places; /* by set: its place among the candidates, from 1, or 0 */
    struct ppjoin_counts counts;
};

void collection_add(struct collection *collection, const char *lines, size_t count)
{
    for (; count--; lines++) {
        struct {
            const char *text;
            size_t length;
            uint64_t hash;
        } run[FETCH_LEAD];
        while (*lines != '\n') {
            size_t filled = 0;
            for (; filled < FETCH_LEAD && *lines != '\n'; lines += run[filled++].length + 1) {
                run[filled].text = lines;
                run[filled].length = strcspn(lines, " \t");
                run[filled].hash = hash_bytes(lines, run[filled].length);
                dictionary_prefetch(&collection->dictionary, run[filled].hash);
            }
            for (size_t i = 0; i < filled; i++)
                array_push(&collection->terms, dictionary_add_hashed(&collection->dictionary, run[i].text,
                                                                     run[i].length, run[i].hash));
        }
        array_push(&collection->ends, collection->terms.count);
    }
}

void collection_free(struct collection *collection)
{
    dictionary_free(&collection->dictionary);
    array_free(&collection->terms);
    array_free(&collection->ends);
}

/* Each term's rank, rarest first, by a counting sort. For the caller to free. */
static uint32_t *rank_terms(const struct collection *collection)
{
    uint32_t term_count = dictionary_count(&collection->dictionary), most = 0;
    uint32_t *ranks = memory_zeroed(term_count, sizeof *ranks); /* the frequencies, at first */
    for (size_t i = 0; i < collection->terms.count; i++)
        most = max_u32(most, ++ranks[collection->terms.items[i]]);
    uint32_t *next_rank = memory_zeroed(most + 2, sizeof *next_rank);
    for (uint32_t term = 0; term < term_count; term++)
        next_rank[ranks[term] + 1]++;
    for (uint32_t frequency = 1; frequency <= most; frequency++)
        next_rank[frequency] += next_rank[frequency - 1];
    for (uint32_t term = 0; term < term_count; term++)
        ranks[term] = next_rank[ranks[term]]++;
    free(next_rank);
    return ranks;
}

static uint32_t *terms_of(const struct collection *collection, size_t record)
{
    return collection->terms.items + (record ? collection->ends.items[record - 1] : 0);
}

/* Leaves each record's distinct ranks, ascending, at the start of its terms. Returns how many each has. */
static uint32_t *sort_terms(struct collection *collection)
{
    uint32_t *ranks = rank_terms(collection), *sizes = memory_zeroed(collection->ends.count, sizeof *sizes);
    for (size_t i = 0; i < collection->terms.count; i++)
        collection->terms.items[i] = ranks[collection->terms.items[i]];
    free(ranks);
    for (size_t record = 0; collection->terms.count && record < collection->ends.count; record++) {
        uint32_t *terms = terms_of(collection, record);
        size_t count = (size_t)(terms_of(collection, record + 1) - terms);
        sort_u32(terms, count);
        sizes[record] = (uint32_t)unique_u32(terms, count);
    }
    return sizes;
}

static term_key *keys_of(const struct join *join, uint32_t set, uint32_t size)
{
    return join->keys.items + join->classes[size].first_key +
           (uint64_t)(set - join->classes[size].first_set) * size;
}

static void arrange_sets(struct join *join, struct collection *collection)
{
    uint32_t *sizes = sort_terms(collection),
             *members = memory_zeroed(RECORD_MOST_TERMS + 1, sizeof *members);
    for (size_t record = 0; record < collection->ends.count; record++)
        members[sizes[record]]++;
    for (uint32_t size = 1; size <= RECORD_MOST_TERMS; size++) {
        join->classes[size + 1].first_set = join->classes[size].first_set + members[size];
        join->classes[size + 1].first_key = join->classes[size].first_key + (uint64_t)members[size] * size;
        members[size] = 0;
    }
    array_extend(&join->keys, join->classes[RECORD_MOST_TERMS + 1].first_key);
    array_extend(&join->records, join->classes[RECORD_MOST_TERMS + 1].first_set);
    for (uint32_t record = 0; record < collection->ends.count; record++) {
        uint32_t size = sizes[record], set = join->classes[size].first_set + members[size]++;
        if (size)
            join->records.items[set] = record;
        for (uint32_t i = 0; i < size; i++)
            keys_of(join, set, size)[i] = terms_of(collection, record)[i];
    }
    free(members);
    free(sizes);
}

static uint32_t indexed_prefix(const struct join *join, uint32_t size)
{
    return size - jaccard_overlap_needed(join->threshold, size, size) + 1;
}

/* Gives each term's list the room that it will need, all in one array. */
static void lay_out_lists(struct join *join, uint32_t term_count)
{
    struct list *lists = memset(array_extend(&join->lists, term_count), 0, term_count * sizeof *lists);
    for (uint32_t size = 1; size <= RECORD_MOST_TERMS; size++)
        for (uint32_t set = join->classes[size].first_set; set < join->classes[size + 1].first_set; set++)
            for (uint32_t i = indexed_prefix(join, size); i--;)
                lists[keys_of(join, set, size)[i]].end++;
    uint64_t total = 0;
    for (uint32_t term = 0; term < term_count; term++) {
        uint64_t length = lists[term].end;
        lists[term] = (struct list){total, total};
        total += length;
    }
    array_extend(&join->postings, total);
}

/* `probe_rest` terms of the probing set follow the list's own. */
static void scan_list(struct join *join, struct list *list, uint32_t shortest, uint32_t probe_rest)
{
    const struct posting *postings = join->postings.items;
    while (list->start < list->end && postings[list->start].size < shortest)
        list->start++;
    array_reserve(&join->candidates, list->end - list->start);
    for (uint64_t at = list->start, end = list->end; at < end; at++) {
        struct posting posting = postings[at];
        uint32_t needed = join->classes[posting.size].needed;
        if (needed > probe_rest + 1)
            return; /* the longer sets that follow would fail too */
        if (needed > posting.rest + 1u)
            continue;
        if (at + FETCH_LEAD < end)
            prefetch(&join->places[postings[at + FETCH_LEAD].set]);
        uint32_t *place = &join->places[posting.set];
        uint16_t overlap = *place ? join->candidates.items[*place - 1].overlap : 0;
        if (!*place)
            *place = (uint32_t)++join->candidates.count;
        join->candidates.items[*place - 1] = (struct candidate){
            posting.set, posting.size, (uint16_t)(overlap + 1), posting.rest, (uint16_t)probe_rest};
    }
}

static struct span rest_of(const struct join *join, const struct candidate *candidate)
{
    return (struct span){keys_of(join, candidate->set, candidate->size) + candidate->size - candidate->rest,
                         candidate->rest};
}

/* How many terms the spans share; or, as soon as it is sure to be under `wanted`, some smaller number. */
static uint32_t count_shared(struct span x, struct span y, uint32_t wanted)
{
    uint32_t shared = 0, i = 0, j = 0;
    while (i < x.count && j < y.count && shared + min_u32(x.count - i, y.count - j) >= wanted) {
        term_key a = x.keys[i], b = y.keys[j];
        shared += a == b;
        i += a <= b;
        j += b <= a;
    }
    return shared;
}

static void verify_candidates(struct join *join, uint32_t set, struct span probe, bool filters_suffixes,
                              struct buffer *matches)
{
    const struct candidate *candidates = join->candidates.items;
    join->counts.candidates += join->candidates.count;
    for (size_t at = 0; at < join->candidates.count; at++) {
        if (at + FETCH_LEAD < join->candidates.count)
            prefetch(rest_of(join, &candidates[at + FETCH_LEAD]).keys);
        const struct candidate *candidate = &candidates[at];
        join->places[candidate->set] = 0;
        struct span x = {probe.keys + probe.count - candidate->probe_rest, candidate->probe_rest},
                    y = rest_of(join, candidate);
        uint32_t needed = join->classes[candidate->size].needed;
        uint32_t wanted = needed - min_u32(needed, candidate->overlap);
        if (filters_suffixes && !filter_spans(x, y, wanted))
            continue;
        join->counts.verified++;
        uint32_t overlap = candidate->overlap + count_shared(x, y, wanted);
        if (overlap < needed)
            continue;
        uint32_t a = join->records.items[set], b = join->records.items[candidate->set];
        struct match match = match_of_join(min_u32(a, b), max_u32(a, b),
                                           (double)overlap / (probe.count + candidate->size - overlap));
        buffer_append(matches, &match, sizeof match);
    }
    join->candidates.count = 0;
}

static void join_size(struct join *join, uint32_t size, bool filters_suffixes, struct buffer *matches)
{
    uint32_t shortest = jaccard_smallest_partner(join->threshold, size), indexed = indexed_prefix(join, size);
    for (uint32_t other = shortest; other <= size; other++)
        join->classes[other].needed = jaccard_overlap_needed(join->threshold, size, other);
    for (uint32_t set = join->classes[size].first_set; set < join->classes[size + 1].first_set; set++) {
        const term_key *keys = keys_of(join, set, size);
        for (uint32_t i = 0; i <= size - shortest; i++)
            scan_list(join, &join->lists.items[keys[i]], shortest, size - i - 1);
        verify_candidates(join, set, (struct span){keys, size}, filters_suffixes, matches);
        for (uint32_t i = 0; i < indexed; i++)
            join->postings.items[join->lists.items[keys[i]].end++] =
                (struct posting){set, (uint16_t)size, (uint16_t)(size - i - 1)};
    }
}

struct ppjoin_counts ppjoin(struct collection *collection, struct ratio threshold, bool filters_suffixes,
                            struct buffer *matches)
{
    struct join *join = memory_zeroed(1, sizeof *join);
    join->threshold = threshold;
    uint32_t term_count = dictionary_count(&collection->dictionary);
    arrange_sets(join, collection);
    collection_free(collection);
    lay_out_lists(join, term_count);
    join->places = memory_zeroed(join->records.count, sizeof *join->places);
    for (uint32_t size = 1; size <= RECORD_MOST_TERMS; size++)
        if (join->classes[size].first_set < join->classes[size + 1].first_set)
            join_size(join, size, filters_suffixes, matches);
    matches_sort(matches);

    struct ppjoin_counts counts = join->counts;
    array_free(&join->keys);
    array_free(&join->records);
    array_free(&join->lists);
    array_free(&join->postings);
    array_free(&join->candidates);
    free(join->places);
    free(join);
    return counts;
}
