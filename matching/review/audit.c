#include "matching/review/audit.h"

#include <math.h>

#include "common/base/random.h"

#define GOLDEN 0.6180339887498949
#define SHUFFLE_ROUNDS 8
#define RECALL_EVERY 6                     /* one draw in this many */
#define MOST_TRIES (50 * AUDIT_MOST_DRAWS) /* for pairs within clusters, where nearly all are decided */

const double audit_thresholds[] = {0.999, 0.99, 0.95, 0.9, 0.8, 0.7,  0.6,
                                   0.5,   0.4,  0.3,  0.2, 0.1, 0.05, 0.01};

void population_free(struct population *population)
{
    array_free(&population->clusters);
    array_free(&population->inputs);
}

/* The records of each cluster side by side, and within that, those of each input. */
struct lineup {
    const struct population *population;
    u64_array members; /* each record below its input */
    u32_array starts;  /* in `members`, by a cluster's oldest record; the next one's start is its end */
};

/* Of the first `records` records. */
static void lineup_open(struct lineup *lineup, const struct population *population, uint32_t records)
{
    size_t all = population->clusters.count;
    const uint32_t *clusters = population->clusters.items;
    *lineup = (struct lineup){.population = population};
    uint32_t *starts = memset(array_extend(&lineup->starts, all + 1), 0, (all + 1) * sizeof *starts);
    for (uint32_t record = 0; record < records; record++)
        if (clusters[record] != NO_CLUSTER)
            starts[clusters[record]]++;
    for (uint32_t cluster = 0; cluster < all; cluster++)
        starts[cluster + 1] += starts[cluster];
    uint64_t *members = array_extend(&lineup->members, starts[all]);
    for (uint32_t record = records; record--;)
        if (clusters[record] != NO_CLUSTER) /* where all pairs count, each record is an input of its own */
            members[--starts[clusters[record]]] =
                pair_key(record, population->inputs.count ? population->inputs.items[record] : record);
    for (uint32_t cluster = 0; cluster < all; cluster++)
        sort_u64(members + starts[cluster], starts[cluster + 1] - starts[cluster]);
}

static void lineup_close(struct lineup *lineup)
{
    array_free(&lineup->members);
    array_free(&lineup->starts);
}

static uint32_t size_of(const struct lineup *lineup, uint32_t cluster)
{
    return lineup->starts.items[cluster + 1] - lineup->starts.items[cluster];
}

/* Counts the cluster's pairs, each member's with those of earlier inputs. It stops at the pair with the
 * number `wanted`, if there is one, and puts that in `draw`. */
static uint64_t walk_pairs(const struct lineup *lineup, uint32_t cluster, uint64_t wanted, struct draw *draw)
{
    const uint64_t *members = lineup->members.items + lineup->starts.items[cluster];
    uint64_t count = 0;
    for (uint32_t i = 0, partners = 0; i < size_of(lineup, cluster); i++, count += partners) {
        if (i && members[i] >> 32 != members[i - 1] >> 32)
            partners = i;
        if (wanted < count + partners) {
            uint32_t a = (uint32_t)members[wanted - count], b = (uint32_t)members[i];
            *draw = (struct draw){.earlier = min_u32(a, b), .later = max_u32(a, b)};
            break;
        }
    }
    return count;
}

static uint64_t count_pairs(const struct lineup *lineup, uint32_t cluster)
{
    return walk_pairs(lineup, cluster, UINT64_MAX, &(struct draw){0});
}

uint64_t population_count_pairs(const struct population *population, uint32_t records)
{
    struct lineup lineup;
    lineup_open(&lineup, population, records);
    uint64_t count = 0;
    for (uint32_t cluster = 0; cluster < population->clusters.count; cluster++)
        count += count_pairs(&lineup, cluster);
    lineup_close(&lineup);
    return count;
}

static uint32_t find_root(uint32_t *parents, uint32_t record)
{
    while (parents[record] != record)
        record = parents[record] = parents[parents[record]];
    return record;
}

void population_of_decided(struct population *decided, const struct population *population,
                           const struct ledger *decisions)
{
    *decided = (struct population){0};
    for (size_t record = 0; record < population->inputs.count; record++)
        array_push(&decided->inputs, population->inputs.items[record]);
    for (uint32_t record = 0; record < population->clusters.count; record++)
        array_push(&decided->clusters,
                   population->clusters.items[record] == NO_CLUSTER ? NO_CLUSTER : record);
    uint32_t *parents = decided->clusters.items;
    for (size_t i = 0; i < decisions->decisions.count; i++) {
        const struct decision *decision = &decisions->decisions.items[i];
        if (decision->answer != ANSWER_SAME ||
            !population_unites(population, decision->earlier, decision->later))
            continue;
        uint32_t a = find_root(parents, decision->earlier), b = find_root(parents, decision->later);
        parents[max_u32(a, b)] = min_u32(a, b);
    }
    for (uint32_t record = 0; record < decided->clusters.count; record++)
        if (parents[record] != NO_CLUSTER)
            parents[record] = find_root(parents, record);
}

/* Where the draws come from. */
struct drawing {
    struct lineup lineup;
    struct ledger *decisions;
    struct population decided;
    const match_array *pairs;
    struct random random;
};

/* Pairs that are drawn from as one: those within a cluster, or those between two. */
struct stretch_of_pairs {
    uint32_t a, b; /* the clusters */
    double score;  /* of the best candidate between the two */
    double end;    /* the sum of the sizes, or of the chances, of this one and all before it */
};

typedef ARRAY(struct stretch_of_pairs) frame;

static int by_score(const void *a, const void *b)
{
    const struct stretch_of_pairs *x = a, *y = b;
    if (x->score != y->score)
        return x->score < y->score ? -1 : 1;
    return pair_key(x->a, x->b) < pair_key(y->a, y->b) ? -1 : 1;
}

static int by_clusters_then_best(const void *a, const void *b)
{
    const struct stretch_of_pairs *x = a, *y = b;
    if (x->a != y->a || x->b != y->b)
        return pair_key(x->a, x->b) < pair_key(y->a, y->b) ? -1 : 1;
    return (x->score < y->score) - (x->score > y->score);
}

static const struct stretch_of_pairs *stretch_at(const frame *stretches, double place)
{
    size_t low = 0, high = stretches->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (stretches->items[middle].end <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return &stretches->items[low];
}

/* The item at this place in a random order of the numbers below `total`. Each step maps the numbers of as
 * many bits one to one, and a result that is too large is mapped again. */
static uint64_t shuffled(uint64_t place, uint64_t total, uint64_t key)
{
    uint32_t bits = floor_log2(total) + 1;
    uint64_t mask = UINT64_MAX >> (64 - bits);
    do {
        for (uint64_t round = 0; round < SHUFFLE_ROUNDS; round++) {
            uint64_t secret = mix_u64(key + round);
            place = (place * (secret | 1) + (secret >> 32)) & mask;
            place ^= place >> (bits / 2 + 1);
        }
    } while (place >= total);
    return place;
}

/* The weight of a draw allows for the share of the tries that were passed over. */
static void allow_for_tries(struct audit *audit, size_t tries)
{
    for (size_t i = 0; i < audit->draws.count; i++)
        audit->draws.items[i].weight *= (double)audit->draws.count / (double)tries;
}

static void draw_inside(struct audit *audit, struct drawing *drawing)
{
    const struct lineup *lineup = &drawing->lineup;
    frame stretches = {0};
    uint64_t total = 0, key = random_next(&drawing->random);
    for (uint32_t cluster = 0; cluster < audit->records; cluster++)
        if (size_of(lineup, cluster) > 1)
            array_push(&stretches, {cluster, cluster, 0, (double)(total += count_pairs(lineup, cluster))});
    size_t tries = 0;
    for (; tries < min_size(total, MOST_TRIES) && audit->draws.count < AUDIT_MOST_DRAWS; tries++) {
        uint64_t place = shuffled(tries, total, key);
        const struct stretch_of_pairs *stretch = stretch_at(&stretches, (double)place);
        struct draw draw = {0};
        walk_pairs(lineup, stretch->a, (uint64_t)stretch->end - 1 - place, &draw);
        if (!population_unites(&drawing->decided, draw.earlier, draw.later) &&
            !ledger_find(drawing->decisions, draw.earlier, draw.later))
            array_push(&audit->draws, {draw.earlier, draw.later, true, (double)total, 0});
    }
    allow_for_tries(audit, tries);
    array_free(&stretches);
}

/* Far flatter than the score, which may be wrong: no draw weighs more than ten times another. */
static double chance_of(double score)
{
    return cbrt(score);
}

static uint32_t draw_member(const struct lineup *lineup, uint32_t cluster, struct random *random)
{
    uint32_t place = lineup->starts.items[cluster] + random_below(random, size_of(lineup, cluster));
    return (uint32_t)lineup->members.items[place];
}

static void find_neighbours(const struct lineup *lineup, const match_array *pairs, frame *stretches)
{
    const struct population *population = lineup->population;
    for (const struct match *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        uint32_t a = population->clusters.items[pair->earlier], b = population->clusters.items[pair->later];
        if (population_has(population, pair->earlier, pair->later) && a != b &&
            pair->score >= AUDIT_LEAST_SCORE)
            array_push(stretches, {min_u32(a, b), max_u32(a, b), pair->score, 0});
    }
    array_sort(stretches, by_clusters_then_best);
    size_t count = 0;
    struct stretch_of_pairs *all = stretches->items;
    for (size_t i = 0; i < stretches->count; i++)
        if (!count || all[i].a != all[count - 1].a || all[i].b != all[count - 1].b)
            all[count++] = all[i];
    stretches->count = count;
    array_sort(stretches, by_score);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        all[i].end = total += chance_of(all[i].score) * size_of(lineup, all[i].a) * size_of(lineup, all[i].b);
}

/* A pair may be drawn twice. One that is decided is passed over, and so is one within an input, where those
 * do not count. */
static void draw_outside(struct audit *audit, struct drawing *drawing)
{
    const struct lineup *lineup = &drawing->lineup;
    struct random *random = &drawing->random;
    const u32_array *inputs = &lineup->population->inputs;
    frame stretches = {0};
    find_neighbours(lineup, drawing->pairs, &stretches);
    size_t tries = stretches.count ? AUDIT_MOST_DRAWS / RECALL_EVERY : 0;
    double start = (double)random_next(random) * 0x1p-64;
    for (size_t i = 0; i < tries; i++) {
        double total = stretches.items[stretches.count - 1].end;
        const struct stretch_of_pairs *stretch =
            stretch_at(&stretches, total * fmod(start + GOLDEN * (double)i, 1));
        uint32_t a = draw_member(lineup, stretch->a, random), b = draw_member(lineup, stretch->b, random);
        if ((!inputs->count || inputs->items[a] != inputs->items[b]) &&
            !ledger_find(drawing->decisions, a, b) &&
            ledger_implies(drawing->decisions, a, b, NULL) == ANSWER_NONE)
            array_push(&audit->draws,
                       {min_u32(a, b), max_u32(a, b), false, total / chance_of(stretch->score), 0});
    }
    allow_for_tries(audit, tries);
    array_free(&stretches);
}

static int best_first(const void *a, const void *b)
{
    const struct match *x = a, *y = b;
    return (x->score < y->score) - (x->score > y->score);
}

/* Joins the pairs best first, and notes at which threshold each draw's two come together. A link between two
 * clusters has been refused, and is left out. */
static void measure_strengths(struct audit *audit, const struct population *population, match_array *pairs)
{
    u32_array parents = {0};
    for (uint32_t record = 0; record < audit->records; record++)
        array_push(&parents, record);
    array_sort(pairs, best_first);
    const struct match *pair = pairs->items;
    for (size_t i = 0; i < COUNT_OF(audit_thresholds) && parents.count; i++) {
        for (; pair < pairs->items + pairs->count && pair->score >= audit_thresholds[i]; pair++)
            if (match_is_link(pair) ? population_unites(population, pair->earlier, pair->later)
                                    : population_has(population, pair->earlier, pair->later))
                parents.items[find_root(parents.items, pair->later)] =
                    find_root(parents.items, pair->earlier);
        for (struct draw *draw = audit->draws.items; draw < audit->draws.items + audit->draws.count; draw++)
            if (find_root(parents.items, draw->earlier) == find_root(parents.items, draw->later))
                draw->strength = fmax(draw->strength, audit_thresholds[i]);
    }
    array_free(&parents);
}

void audit_draw(struct audit *audit, const struct population *population, struct ledger *decisions,
                match_array *pairs, uint64_t seed)
{
    audit->records = (uint32_t)population->clusters.count;
    struct audit inside = *audit, outside = *audit;
    struct drawing drawing = {.decisions = decisions, .pairs = pairs, .random = {seed}};
    lineup_open(&drawing.lineup, population, audit->records);
    population_of_decided(&drawing.decided, population, decisions);
    draw_inside(&inside, &drawing);
    draw_outside(&outside, &drawing);
    lineup_close(&drawing.lineup);
    population_free(&drawing.decided);
    for (size_t in = 0, out = 0;
         in + out < min_size(inside.draws.count + outside.draws.count, AUDIT_MOST_DRAWS);) {
        bool is_outside = in == inside.draws.count ||
                          (out < outside.draws.count && (in + out) % RECALL_EVERY == RECALL_EVERY - 1);
        array_push(&audit->draws, is_outside ? outside.draws.items[out++] : inside.draws.items[in++]);
    }
    audit_free(&inside);
    audit_free(&outside);
    measure_strengths(audit, population, pairs);
}
