#include "report/examples.h"

#include <math.h>

#include "redis/rows.h"

/* Keeps those with the highest scores, highest first; or with `sign` -1, the lowest. */
static void offer(struct chosen *chosen, const struct match *match, double sign)
{
    size_t at = chosen->count;
    for (; at && sign * match->score > sign * chosen->pairs[at - 1].score; at--)
        if (at < EXAMPLES_OF_A_KIND)
            chosen->pairs[at] = chosen->pairs[at - 1];
    if (at < EXAMPLES_OF_A_KIND)
        chosen->pairs[at] = *match;
    chosen->count = min_size(chosen->count + 1, EXAMPLES_OF_A_KIND);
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
    for (uint32_t record = 0; record < truth->entities.count && misses.count < EXAMPLES_OF_A_KIND; record++) {
        uint32_t entity = truth->entities.items[record];
        if (entity == firsts.count) {
            array_push(&firsts, record);
        } else if (entity < firsts.count) {
            uint32_t first = firsts.items[entity];
            if (!truth_counts_pair(truth, first, record))
                continue;
            if (clusters->count ? clusters->items[first] != clusters->items[record]
                                : !is_listed(&examples->correct, &next, first, record))
                misses.pairs[misses.count++] = (struct match){first, record, NAN, MATCH_NONE, 0};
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
        return fetch_chosen(&fetch, examples->least_certain, out, "least_certain", error);
    if (fetch_chosen(&fetch, examples->false_matches, out, "false_matches", error))
        return -1;
    return fetch_chosen(&fetch, find_misses(examples, truth, clusters), out, "misses", error);
}

void examples_free(struct examples *examples)
{
    array_free(&examples->correct);
}
