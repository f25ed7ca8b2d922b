/* The audit's sample and its estimate, on clusters whose truth is known. */
#include <math.h>

#include "common/base/random.h"
#include "matching/review/estimate.h"
#include "tests/support/test.h"

struct world {
    struct population population;
    u32_array entities;
    match_array pairs;
    struct ledger decisions;
    struct audit audit;
};

/* Adds two records with a scored pair between them, which share a cluster from a score of 0.5. */
static void add_two(struct world *world, double score, bool is_same)
{
    uint32_t first = (uint32_t)world->entities.count;
    array_push(&world->entities, first);
    array_push(&world->entities, first + !is_same);
    array_push(&world->population.clusters, first);
    array_push(&world->population.clusters, first + (score < 0.5));
    array_push(&world->pairs, {first, first + 1, score, .kind = score < 0.5 ? MATCH_NONE : MATCH_LINK});
}

/* Draws, answers from the truth, and merges or splits each two as the cluster bolt would. */
static struct estimate audit_twos(struct world *world, size_t count, uint64_t seed)
{
    audit_free(&world->audit);
    audit_draw(&world->audit, &world->population, &world->decisions, &world->pairs, seed);
    for (; world->audit.handed_out < min_size(count, world->audit.draws.count); world->audit.handed_out++) {
        struct draw draw = world->audit.draws.items[world->audit.handed_out];
        bool is_same = world->entities.items[draw.earlier] == world->entities.items[draw.later];
        ledger_set(&world->decisions,
                   &(struct decision){draw.earlier, draw.later, is_same ? ANSWER_SAME : ANSWER_DIFFERENT,
                                      .purpose = PURPOSE_AUDIT});
        world->population.clusters.items[draw.later] = is_same ? draw.earlier : draw.later;
    }
    struct estimate estimate;
    ck_assert(estimate_make(&estimate, &world->audit, &world->population, &world->decisions, 0.5));
    return estimate;
}

static void world_free(struct world *world)
{
    population_free(&world->population);
    array_free(&world->entities);
    array_free(&world->pairs);
    ledger_free(&world->decisions);
    audit_free(&world->audit);
}

TEST(the_interval_of_a_share_is_the_published_one)
{
    /* Newcombe, "Two-sided confidence intervals for the single proportion" (1998), table I, method 6. */
    static const struct {
        uint32_t hits, count;
        double low, high;
    } cases[] = {
        {81, 263, 0.2544, 0.3658}, {15, 148, 0.0601, 0.1581}, {0, 20, 0, 0.1391}, {1, 29, 0.0017, 0.1585}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct interval interval = estimate_share(cases[i].hits, cases[i].count);
        ck_assert_double_eq_tol(interval.low, cases[i].low, 0.0001);
        ck_assert_double_eq_tol(interval.high, cases[i].high, 0.0001);
    }
}

TEST(the_intervals_hold_the_truth_about_95_times_in_100)
{
    enum {
        TRIALS = 200
    };
    int precision_held = 0, recall_held = 0;
    double width = 0, recall_error = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct world world = {0};
        struct random random = {seed};
        for (int i = 0; i < 2000; i++) {
            uint32_t percent = random_below(&random, 100);
            add_two(&world, percent / 100.0, random_below(&random, 100) < percent);
        }
        struct estimate estimate = audit_twos(&world, 150, seed);
        double claimed = 0, real = 0, both = 0;
        for (uint32_t first = 0; first < world.entities.count; first += 2) {
            bool is_claimed = population_unites(&world.population, first, first + 1),
                 is_real = world.entities.items[first + 1] == first;
            claimed += is_claimed, real += is_real, both += is_claimed && is_real;
        }
        precision_held +=
            estimate.precision.low <= both / claimed && both / claimed <= estimate.precision.high;
        recall_held += estimate.recall.low <= both / real && both / real <= estimate.recall.high;
        width += (estimate.precision.high - estimate.precision.low) / TRIALS;
        recall_error += (estimate.recall.value - both / real) / TRIALS;
        world_free(&world);
    }
    ck_assert_int_ge(precision_held, 0.92 * TRIALS);
    ck_assert_int_ge(recall_held, 0.92 * TRIALS);
    ck_assert_double_lt(width, 0.16);
    ck_assert_double_lt(fabs(recall_error), 0.02);
}

/* Splits the cluster of two records that differ: the later one's entity leaves it. */
static void part(struct world *world, uint32_t later)
{
    uint32_t *clusters = world->population.clusters.items, former = clusters[later],
             oldest[2] = {NO_CLUSTER, NO_CLUSTER};
    for (uint32_t record = 0; record < world->entities.count; record++) {
        uint32_t *own = &oldest[world->entities.items[record] == world->entities.items[later]];
        if (clusters[record] == former)
            clusters[record] = *own = min_u32(*own, record);
    }
}

static double real_precision(const struct world *world)
{
    double claimed = 0, right = 0;
    for (uint32_t b = 0; b < world->entities.count; b++)
        for (uint32_t a = world->population.clusters.items[b]; a < b; a++) {
            bool is_claimed = population_unites(&world->population, a, b);
            claimed += is_claimed;
            right += is_claimed && world->entities.items[a] == world->entities.items[b];
        }
    return right / claimed;
}

/* Hands out more questions than it answers, as a sitting that is cut short does. */
static void audit_clusters(struct world *world, size_t count, uint64_t seed)
{
    audit_free(&world->audit);
    audit_draw(&world->audit, &world->population, &world->decisions, &world->pairs, seed);
    world->audit.handed_out = world->audit.draws.count;
    struct estimate estimate;
    ck_assert(!estimate_make(&estimate, &world->audit, &world->population, &world->decisions, 0.5));
    for (const struct draw *draw = world->audit.draws.items; count; draw++) {
        if (ledger_implies(&world->decisions, draw->earlier, draw->later, NULL) != ANSWER_NONE)
            continue;
        bool is_same = world->entities.items[draw->earlier] == world->entities.items[draw->later];
        ledger_set(&world->decisions,
                   &(struct decision){draw->earlier, draw->later, is_same ? ANSWER_SAME : ANSWER_DIFFERENT,
                                      .purpose = PURPOSE_AUDIT});
        if (!is_same && population_unites(&world->population, draw->earlier, draw->later))
            part(world, draw->later);
        count--;
    }
}

TEST(each_of_several_audits_holds_the_truth_about_95_times_in_100)
{
    enum {
        TRIALS = 400,
        AUDITS = 3
    };
    int held[AUDITS] = {0};
    double errors[AUDITS] = {0};
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct world world = {0};
        struct random random = {seed};
        for (int cluster = 0; cluster < 250; cluster++) { /* half of them have two entities */
            uint32_t first = (uint32_t)world.entities.count, size = 2 + random_below(&random, 5),
                     of_first = random_below(&random, 2) ? size : 1 + random_below(&random, size - 1);
            for (uint32_t i = 0; i < size; i++) {
                array_push(&world.entities, first + (i >= of_first));
                array_push(&world.population.clusters, first);
            }
        }
        for (int round = 0; round < AUDITS; round++) {
            struct estimate estimate;
            audit_clusters(&world, 100, seed * AUDITS + (uint64_t)round);
            ck_assert(estimate_make(&estimate, &world.audit, &world.population, &world.decisions, 0.5));
            ck_assert_uint_eq(estimate.precision.answers, 100);
            double real = real_precision(&world);
            held[round] += estimate.precision.low <= real && real <= estimate.precision.high;
            errors[round] += (estimate.precision.value - real) / TRIALS;
        }
        world_free(&world);
    }
    for (int round = 0; round < AUDITS; round++) {
        ck_assert_int_ge(held[round], 0.92 * TRIALS);
        ck_assert_double_lt(fabs(errors[round]), 0.01);
    }
}

static const double best_thresholds[] = {0.2, 0.5, 0.8};

TEST_EACH(the_suggested_threshold_is_where_the_truth_changes, COUNT_OF(best_thresholds))
{
    struct world world = {0};
    for (int i = 0; i < 1000; i++)
        add_two(&world, (i + 0.5) / 1000, (i + 0.5) / 1000 > best_thresholds[_i]);
    ck_assert_double_eq(audit_twos(&world, 150, 1).threshold, best_thresholds[_i]);
    world_free(&world);
}

TEST(pairs_that_came_after_the_draw_widen_the_interval)
{
    struct world world = {0};
    for (int i = 0; i < 90; i++)
        add_two(&world, 0.9, true);
    ck_assert_double_eq(audit_twos(&world, 90, 1).precision.low, 1);
    for (int i = 0; i < 10; i++)
        add_two(&world, 0.9, true);
    struct estimate estimate;
    estimate_make(&estimate, &world.audit, &world.population, &world.decisions, 0.5);
    ck_assert_uint_eq(estimate.newer, 10);
    ck_assert_double_eq_tol(estimate.precision.low, 0.9, 1e-9);
    world_free(&world);
}

TEST_EACH(a_whole_audit_draws_each_pair_that_counts_once, 20)
{
    enum {
        RECORDS = 60
    };
    struct world world = {0};
    struct random random = {(uint64_t)_i};
    bool is_linking = _i % 2, drawn[RECORDS][RECORDS] = {0};
    for (uint32_t record = 0; record < RECORDS; record++) {
        array_push(&world.population.clusters, record % 7 ? 1 + random_below(&random, 5) : NO_CLUSTER);
        if (is_linking)
            array_push(&world.population.inputs, random_below(&random, 3));
    }
    audit_draw(&world.audit, &world.population, &world.decisions, &world.pairs, (uint64_t)_i);
    ck_assert_uint_eq(world.audit.draws.count, population_count_pairs(&world.population, RECORDS));
    for (size_t i = 0; i < world.audit.draws.count; i++) {
        bool *mark = &drawn[world.audit.draws.items[i].earlier][world.audit.draws.items[i].later];
        ck_assert(!*mark);
        *mark = true;
    }
    const uint32_t *inputs = world.population.inputs.items;
    for (uint32_t b = 0; b < RECORDS; b++)
        for (uint32_t a = 0; a < b; a++)
            ck_assert_int_eq(drawn[a][b], population_unites(&world.population, a, b) &&
                                              (!is_linking || inputs[a] != inputs[b]));
    world_free(&world);
}
