#include "matching/review/estimate.h"

#include <math.h>

#include "common/base/numbers.h"

#define TAIL 0.025
#define TAIL_DEVIATIONS 1.959964
/* Another threshold is suggested only if it mends this many more of the answered pairs than it spoils, and
 * raises their F1 by this much. */
#define LEAST_MENDED 3
#define LEAST_GAIN 0.01

/* The chance of fewer hits, and half that of as many. */
static double mid_tail(uint32_t hits, uint32_t count, double share)
{
    double sum = 0, logarithm = count * log1p(-share);
    for (uint32_t i = 0; i < hits; i++) {
        sum += exp(logarithm);
        logarithm += log((double)(count - i) / (i + 1) * share / (1 - share));
    }
    return sum + exp(logarithm) / 2;
}

static double share_with_tail(uint32_t hits, uint32_t count, double tail)
{
    double low = 0, high = 1;
    for (int step = 0; step < 40; step++)
        *(mid_tail(hits, count, (low + high) / 2) > tail ? &low : &high) = (low + high) / 2;
    return (low + high) / 2;
}

struct interval estimate_share(uint32_t hits, uint32_t count)
{
    return (struct interval){count ? (double)hits / count : NAN,
                             hits ? share_with_tail(hits, count, 1 - TAIL) : 0,
                             hits < count ? share_with_tail(hits, count, TAIL) : 1, count};
}

struct answered {
    struct draw draw;
    bool is_same;
    bool stands; /* but for its own answer, the pair would be as it was when it was drawn, and unknown */
    bool is_one_of_two; /* of the wrong pairs that have parted its two clusters */
};

typedef ARRAY(struct answered) answered_array;

static uint64_t clusters_of(const struct population *population, uint32_t a, uint32_t b)
{
    const uint32_t *clusters = population->clusters.items;
    return pair_key(min_u32(clusters[a], clusters[b]), max_u32(clusters[a], clusters[b]));
}

/* How many decisions about other records keep the two clusters apart. */
static uint32_t count_other_partings(const struct draw *draw, const struct population *population,
                                     const struct ledger *ledger)
{
    uint32_t count = 0;
    for (size_t i = 0; i < ledger->decisions.count; i++) {
        const struct decision *other = &ledger->decisions.items[i];
        count += other->answer == ANSWER_DIFFERENT &&
                 (other->earlier != draw->earlier || other->later != draw->later) &&
                 clusters_of(population, other->earlier, other->later) ==
                     clusters_of(population, draw->earlier, draw->later);
    }
    return count;
}

/* Whether another missed pair has been found in what is now its cluster, which would have mended it too. */
static bool is_joined_anyway(const struct answered *missed, const answered_array *answers,
                             const struct population *population)
{
    for (const struct answered *other = answers->items; other < answers->items + answers->count; other++)
        if (other != missed && !other->draw.is_inside && other->is_same &&
            population_unites(population, other->draw.earlier, missed->draw.earlier))
            return true;
    return false;
}

static const struct decision *find_own_answer(const struct ledger *ledger, const struct draw *draw)
{
    const struct decision *decision = ledger_find(ledger, draw->earlier, draw->later);
    return decision && decision->purpose == PURPOSE_AUDIT ? decision : NULL;
}

/* How far the questions have been gone through: to just after the last that has an answer. */
static size_t find_end(const struct audit *audit, const struct ledger *ledger)
{
    size_t end = 0;
    for (size_t i = 0; i < audit->handed_out; i++)
        if (find_own_answer(ledger, &audit->draws.items[i]) && !audit_is_repeat(audit, i))
            end = i + 1;
    return end;
}

/* Takes the draws whose answers are known, be it from their own question or from others. It counts the
 * questions too, each of which is either answered or not. */
static void gather_answers(struct estimate *estimate, const struct audit *audit,
                           const struct population *population, struct ledger *ledger,
                           answered_array *answers)
{
    size_t end = find_end(audit, ledger);
    for (size_t i = 0; i < end; i++) {
        const struct draw *draw = &audit->draws.items[i];
        if (!population_has(population, draw->earlier, draw->later))
            continue;
        const struct decision *own = find_own_answer(ledger, draw);
        bool is_answered = own && decision_binds(own);
        enum answer answer = ledger_implies(ledger, draw->earlier, draw->later, NULL);
        if (!audit_is_repeat(audit, i)) {
            (draw->is_inside ? &estimate->precision : &estimate->recall)->answers += is_answered;
            estimate->unanswered += own ? !is_answered : answer == ANSWER_NONE;
        }
        if (answer != ANSWER_NONE)
            array_push(answers, {*draw, answer == ANSWER_SAME, .stands = is_answered});
    }
}

/* Whether other decisions, or other drawn pairs, tie the two together. `ties` has both. */
static bool is_tied_anyway(const struct draw *draw, struct ledger *ties)
{
    struct decision own =
        ledger_set(ties, &(struct decision){.earlier = draw->earlier, .later = draw->later});
    bool is_tied = ledger_implies(ties, draw->earlier, draw->later, NULL) == ANSWER_SAME;
    ledger_set(ties, &own);
    return is_tied;
}

/* Clears `stands` where the other answers would have settled the pair as well. A drawn pair that was not
 * asked about, because its answer followed from this one, would have been asked about in its place. */
static void discount_redundant(answered_array *answers, const struct population *population,
                               const struct ledger *ledger)
{
    struct ledger ties = {0};
    for (size_t i = 0; i < ledger->decisions.count; i++)
        if (ledger->decisions.items[i].answer == ANSWER_SAME)
            ledger_set(&ties, &ledger->decisions.items[i]);
    for (const struct answered *each = answers->items; each < answers->items + answers->count; each++)
        if (each->is_same)
            ledger_set(&ties,
                       &(struct decision){each->draw.earlier, each->draw.later, .answer = ANSWER_SAME});
    for (struct answered *each = answers->items; each < answers->items + answers->count; each++) {
        if (!each->stands)
            continue;
        if (!each->draw.is_inside) {
            each->stands = !each->is_same || !is_joined_anyway(each, answers, population);
        } else if (each->is_same) {
            each->stands = !is_tied_anyway(&each->draw, &ties);
        } else {
            uint32_t others = count_other_partings(&each->draw, population, ledger);
            each->stands = !others;
            each->is_one_of_two = others == 1;
        }
    }
    ledger_free(&ties);
}

/* The pairs that share a cluster. */
struct census {
    double known;        /* decisions tie them together */
    double older, newer; /* the others: those that could have been drawn, and those with a newer record */
};

static struct census take_census(struct estimate *estimate, const struct audit *audit,
                                 const struct population *population, const struct ledger *ledger)
{
    uint32_t records = (uint32_t)population->clusters.count;
    estimate->pairs = population_count_pairs(population, records);
    estimate->newer = estimate->pairs - population_count_pairs(population, audit->records);
    struct population decided;
    population_of_decided(&decided, population, ledger);
    uint64_t known = population_count_pairs(&decided, records),
             known_newer = known - population_count_pairs(&decided, audit->records);
    population_free(&decided);
    uint64_t newer = estimate->newer - known_newer;
    return (struct census){(double)known, (double)(estimate->pairs - known - newer), (double)newer};
}

/* One answer can mend many pairs, so the share that is still wrong is itself a matter of chance. It is Good
 * and Turing's share of the unseen, where a faulty cluster is a species. By Esty's formula, its variance
 * grows from the draws that hit a fault alone to those and the draws that hit one in twos. */
static struct interval widen(struct interval share, uint32_t alone, uint32_t in_twos)
{
    double factor = sqrt(1 + (double)in_twos / max_u32(alone, 1));
    if (share.answers) {
        share.low = fmax(0, share.value - factor * (share.value - share.low));
        share.high = fmin(1, share.value + factor * (share.high - share.value));
    }
    return share;
}

/* Pairs with a newer record could not be drawn, so the interval allows them to be all wrong, or all right. */
static void estimate_precision(struct interval *precision, struct census census,
                               const answered_array *answers)
{
    uint32_t count = 0, right = 0, in_twos = 0;
    for (const struct answered *each = answers->items; each < answers->items + answers->count; each++) {
        count += each->draw.is_inside && each->stands;
        right += each->draw.is_inside && each->stands && each->is_same;
        in_twos += each->is_one_of_two;
    }
    struct interval share = widen(estimate_share(right, count), count - right, in_twos);
    double unknown = census.older + census.newer, pairs = census.known + unknown;
    precision->value = (census.known + (unknown > 0 ? unknown * share.value : 0)) / pairs;
    precision->low = (census.known + census.older * share.low) / pairs;
    precision->high = (census.known + census.older * share.high + census.newer) / pairs;
}

/* A bound of a gamma distribution with this mean and variance, after Wilson and Hilferty. */
static double gamma_bound(double mean, double variance, double deviations)
{
    double spread = mean > 0 ? variance / (9 * mean * mean) : 0;
    return mean * pow(fmax(0, 1 - spread + deviations * sqrt(spread)), 3);
}

/* The missed pairs are a weighted count of rare events, so their interval is Fay and Feuer's: its upper bound
 * allows for one more of the heaviest. */
static void estimate_recall(struct estimate *estimate, const answered_array *answers)
{
    uint32_t count = 0;
    for (size_t i = 0; i < answers->count; i++)
        count += !answers->items[i].draw.is_inside;
    double missed = 0, variance = 0, heaviest = 0;
    for (const struct answered *each = answers->items; each < answers->items + answers->count; each++) {
        double weight = each->draw.is_inside ? 0 : each->draw.weight / count;
        missed += (each->is_same && each->stands) * weight;
        variance += (each->is_same && each->stands) * weight * weight;
        heaviest = fmax(heaviest, weight);
    }
    const struct interval *precision = &estimate->precision;
    double pairs = (double)estimate->pairs, fewest = gamma_bound(missed, variance, -TAIL_DEVIATIONS),
           most = gamma_bound(missed + heaviest, variance + heaviest * heaviest, TAIL_DEVIATIONS);
    estimate->recall =
        (struct interval){count ? precision->value / (precision->value + missed / pairs) : NAN,
                          precision->low / (precision->low + most / pairs),
                          precision->high / (precision->high + fewest / pairs), estimate->recall.answers};
}

struct trial {
    double f1;
    int right; /* answers that the threshold agrees with */
};

static struct trial try_threshold(const answered_array *answers, double threshold, double present)
{
    uint32_t counts[2] = {0};
    for (size_t i = 0; i < answers->count; i++)
        counts[answers->items[i].draw.is_inside]++;
    double claimed = 0, real = 0, both = 0;
    int right = 0;
    for (const struct answered *each = answers->items; each < answers->items + answers->count; each++) {
        const struct draw *draw = &each->draw;
        bool is_joined = draw->is_inside ? threshold <= present || draw->strength >= threshold
                                         : threshold < present && draw->strength >= threshold;
        double weight = draw->weight / counts[draw->is_inside];
        claimed += is_joined * weight;
        real += each->is_same * weight;
        both += (is_joined && each->is_same) * weight;
        right += is_joined == each->is_same;
    }
    return (struct trial){both > 0 ? 2 * both / (claimed + real) : 0, right};
}

static double choose_threshold(const answered_array *answers, double present)
{
    struct trial now = try_threshold(answers, present, present);
    double best = present, best_f1 = now.f1 + LEAST_GAIN;
    for (size_t i = 0; i < COUNT_OF(audit_thresholds); i++) {
        double threshold = audit_thresholds[i];
        struct trial trial = try_threshold(answers, threshold, present);
        bool is_nearer = fabs(threshold - present) < fabs(best - present);
        if (trial.right >= now.right + LEAST_MENDED &&
            (is_nearer ? trial.f1 >= best_f1 : trial.f1 > best_f1)) {
            best = threshold;
            best_f1 = trial.f1;
        }
    }
    return best;
}

bool estimate_make(struct estimate *estimate, const struct audit *audit, const struct population *population,
                   struct ledger *decisions, double threshold)
{
    answered_array answers = {0};
    *estimate = (struct estimate){0};
    gather_answers(estimate, audit, population, decisions, &answers);
    bool has_answers = estimate->precision.answers + estimate->recall.answers;
    if (has_answers) {
        discount_redundant(&answers, population, decisions);
        estimate_precision(&estimate->precision, take_census(estimate, audit, population, decisions),
                           &answers);
        estimate_recall(estimate, &answers);
        estimate->threshold = choose_threshold(&answers, threshold);
    }
    array_free(&answers);
    return has_answers;
}
