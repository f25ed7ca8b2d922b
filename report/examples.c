#include "report/examples.h"

#include <math.h>

#include "redis/cluster_ids.h"
#include "redis/rows.h"

#define LARGEST_SHOWN 5
#define ROWS_SHOWN 6
#define LEAST_LARGE_SIZE 3

/* Keeps those with the highest scores, highest first; or with `sign` -1, the lowest. */
static void offer(struct chosen *chosen, const struct match *match, double sign)
{
    size_t at = chosen->count;
    for (; at && sign * match->score > sign * chosen->pairs[at - 1].score; at--)
        if (at < EXAMPLES_SHORTLISTED)
            chosen->pairs[at] = chosen->pairs[at - 1];
    if (at < EXAMPLES_SHORTLISTED)
        chosen->pairs[at] = *match;
    chosen->count = min_size(chosen->count + 1, EXAMPLES_SHORTLISTED);
}

void examples_consider(struct examples *examples, const struct truth *truth, const struct match *match)
{
    struct tally tally = {0};
    truth_tally_pair(truth, match->earlier, match->later, &tally);
    if (!truth->source)
        offer(&examples->least_certain, match, -1);
    else if (tally.correct)
        array_push(&examples->correct, pair_key(match->earlier, match->later));
    else if (tally.claimed)
        offer(&examples->false_matches, match, 1);
}

void examples_consider_near_miss(struct examples *examples, const struct match *match)
{
    offer(&examples->near_misses, match, 1);
}

/* Whether `correct` has the pair. It is sorted by later record, and the calls come in that order, so each
 * search starts from `*next`, where the last one left off. */
static bool is_listed(const u64_array *correct, size_t *next, uint32_t earlier, uint32_t later)
{
    while (*next < correct->count && correct->items[*next] >> 32 < later)
        ++*next;
    for (size_t at = *next; at < correct->count && correct->items[at] >> 32 == later; at++)
        if (correct->items[at] == pair_key(earlier, later))
            return true;
    return false;
}

/* Compares each record with the first of its entity, which finds every entity that clusters have split. */
static struct chosen find_misses(const struct examples *examples, const struct truth *truth,
                                 const u32_array *clusters)
{
    struct chosen misses = {0};
    u32_array firsts = {0};
    size_t next = 0;
    for (uint32_t record = 0; record < truth->entities.count && misses.count < EXAMPLES_SHORTLISTED;
         record++) {
        uint32_t entity = truth->entities.items[record];
        if (entity == firsts.count) {
            array_push(&firsts, record);
        } else if (entity < firsts.count) {
            uint32_t first = firsts.items[entity];
            if (!truth_counts_pair(truth, first, record))
                continue;
            if (clusters->count ? clusters->items[first] != clusters->items[record]
                                : !is_listed(&examples->correct, &next, first, record))
                misses.pairs[misses.count++] = (struct match){first, record, NAN, .kind = MATCH_NONE};
        }
    }
    array_free(&firsts);
    return misses;
}

struct fetch {
    struct store *store;
    const struct schema *schema;
    json_t *cells;
};

static int take_cells(void *context, const struct record *record, struct error *error)
{
    (void)error;
    const struct fetch *fetch = context;
    json_array_append_new(fetch->cells, json_string(record->id));
    for (size_t i = 0; i < fetch->schema->evidence.count; i++)
        json_array_append_new(fetch->cells, json_string(record->fields[fetch->schema->evidence.items[i]]));
    return 0;
}

static int fetch_record(struct fetch *fetch, uint32_t record, json_t *example, const char *key,
                        struct error *error)
{
    json_object_set_new(example, key, fetch->cells = json_array());
    return rows_each_record(fetch->store, fetch->schema, record, 1, take_cells, fetch, error);
}

/* For each column: 0 if the two cells are equal, 1 if only one is empty, and otherwise 2. */
static int difference_in(const json_t *example, size_t column)
{
    const json_t *a = json_array_get(json_object_get(example, "earlier"), column),
                 *b = json_array_get(json_object_get(example, "later"), column);
    return json_equal(a, b) ? 0 : !json_string_length(a) || !json_string_length(b) ? 1 : 2;
}

/* Two examples tell the same story if they share a record, or differ in the same columns in the same way. */
static bool are_alike(const json_t *a, const json_t *b)
{
    static const char *const sides[] = {"earlier", "later"};
    for (size_t i = 0; i < 4; i++)
        if (json_equal(json_object_get(a, sides[i / 2]), json_object_get(b, sides[i % 2])))
            return true;
    for (size_t column = 1; column < json_array_size(json_object_get(a, "earlier")); column++)
        if (difference_in(a, column) != difference_in(b, column))
            return false;
    return true;
}

/* Cuts the list to size. Those that are like an earlier one go first, and then the last. */
static void keep_varied(json_t *list)
{
    for (size_t later = json_array_size(list); later-- > 1 && json_array_size(list) > EXAMPLES_OF_A_KIND;)
        for (size_t earlier = 0; earlier < later; earlier++)
            if (are_alike(json_array_get(list, earlier), json_array_get(list, later))) {
                json_array_remove(list, later);
                break;
            }
    while (json_array_size(list) > EXAMPLES_OF_A_KIND)
        json_array_remove(list, json_array_size(list) - 1);
}

static int fetch_chosen(struct fetch *fetch, struct chosen chosen, json_t *out, const char *kind,
                        struct error *error)
{
    json_t *list = json_array();
    json_object_set_new(out, kind, list);
    for (const struct match *pair = chosen.pairs; pair < chosen.pairs + chosen.count; pair++) {
        json_t *example = isnan(pair->score) ? json_object() : json_pack("{sf}", "score", pair->score);
        json_array_append_new(list, example);
        if (fetch_record(fetch, pair->earlier, example, "earlier", error) ||
            fetch_record(fetch, pair->later, example, "later", error))
            return -1;
    }
    keep_varied(list);
    return 0;
}

int examples_fetch(const struct examples *examples, const struct truth *truth, const u32_array *clusters,
                   struct store *store, const struct schema *schema, json_t *out, struct error *error)
{
    json_t *columns = json_pack("[s]", schema->id_name ? schema->id_name : "row");
    for (size_t i = 0; i < schema->evidence.count; i++)
        json_array_append_new(columns, json_string(schema->names.items[schema->evidence.items[i]]));
    json_object_set_new(out, "columns", columns);
    struct fetch fetch = {store, schema, NULL};
    if (!truth->source)
        return fetch_chosen(&fetch, examples->least_certain, out, "least_certain", error)
                   ? -1
                   : fetch_chosen(&fetch, examples->near_misses, out, "near_misses", error);
    if (fetch_chosen(&fetch, examples->false_matches, out, "false_matches", error))
        return -1;
    return fetch_chosen(&fetch, find_misses(examples, truth, clusters), out, "misses", error);
}

int examples_fetch_largest(const u32_array *clusters, const u32_array *sizes, const struct text_pool *ids,
                           const u64_array *stable_ids, struct store *store, const struct schema *schema,
                           json_t *out, struct error *error)
{
    struct chosen largest = {0}; /* each as a pair of its first record with itself, scored by its size */
    for (uint32_t record = 0; record < sizes->count; record++)
        if (sizes->items[record] >= LEAST_LARGE_SIZE)
            offer(&largest, &(struct match){record, record, sizes->items[record], .kind = MATCH_NONE}, 1);
    json_t *list = json_array();
    json_object_set_new(out, "largest", list);
    struct fetch fetch = {store, schema, NULL};
    for (size_t i = 0; i < min_size(largest.count, LARGEST_SHOWN); i++) {
        uint32_t cluster = largest.pairs[i].earlier;
        json_t *rows = json_array();
        json_array_append_new(list,
                              json_pack("{ss sI so}", "id",
                                        stable_ids->count ? cluster_id_format(stable_ids->items[cluster]).text
                                                          : text_pool_get(ids, cluster),
                                        "size", (json_int_t)sizes->items[cluster], "rows", rows));
        for (uint32_t record = 0; record < clusters->count && json_array_size(rows) < ROWS_SHOWN; record++) {
            if (clusters->items[record] != cluster || !*text_pool_get(ids, record))
                continue;
            json_array_append_new(rows, fetch.cells = json_array());
            if (rows_each_record(store, schema, record, 1, take_cells, &fetch, error))
                return -1;
        }
    }
    return 0;
}

void examples_free(struct examples *examples)
{
    array_free(&examples->correct);
}
