/* Here a family is a person's duplicates, and its size is their number.
 *
 * Imagine the records in order: all the originals, then the duplicates of the people who have one, then of
 * those who have two, and so on. The number of families of each size describes that whole list. One
 * permutation shuffles its lines, and another picks the people who get the duplicates. */
#include "datasets/line_order.h"

#include <math.h>

/* The relative number of people who have `size` duplicates. It uses only operations that IEEE 754 rounds
 * exactly, since pow and exp differ between C libraries. */
static double family_weight(const struct generator_settings *settings, uint32_t size)
{
    if (settings->distribution == DISTRIBUTION_ZIPF)
        return 1 / sqrt(size);
    double weight = 1, mean = 1 + (double)settings->duplicates / (double)settings->originals;
    for (uint32_t more = 1; settings->distribution == DISTRIBUTION_POISSON && more < size; more++)
        weight *= mean / more;
    return weight;
}

/* How many families of `size` the distribution asks for, when `duplicates` are left to share among that size
 * and the smaller ones. */
static uint32_t families_due(const struct generator_settings *settings, uint32_t size, uint32_t duplicates)
{
    double total = 0;
    for (uint32_t smaller = 1; smaller <= size; smaller++)
        total += smaller * family_weight(settings, smaller);
    return min_u32((uint32_t)lround(duplicates * family_weight(settings, size) / total), duplicates / size);
}

/* The fewest families of `size` that there must be, because `people` with smaller families could not take all
 * the `duplicates`. */
static uint32_t families_forced(uint32_t size, uint32_t duplicates, uint32_t people)
{
    uint64_t room = (uint64_t)people * (size - 1);
    return duplicates > room ? (uint32_t)(duplicates - room) : 0;
}

int line_order_plan(struct line_order *line_order, const struct generator_settings *settings,
                    struct random *keys, struct error *error)
{
    uint64_t most = settings->duplicates_per_record;
    if (settings->duplicates > settings->originals * most)
        return error_set(
            error, STATUS_USAGE,
            "%s duplicates, at most %s a record, need at least %s originals; raise --originals or "
            "--duplicates-per-record, or lower --duplicates",
            text_grouped(settings->duplicates).text, text_grouped(most).text,
            text_grouped((settings->duplicates + most - 1) / most).text);
    *line_order = (struct line_order){0};
    line_order->lines =
        (struct permutation){random_next(keys), (uint32_t)(settings->originals + settings->duplicates)};
    line_order->people = (struct permutation){random_next(keys), (uint32_t)settings->originals};
    uint32_t left = (uint32_t)settings->duplicates, people = (uint32_t)settings->originals;
    for (uint32_t size = (uint32_t)most; size && left; size--) {
        line_order->families[size] =
            max_u32(families_due(settings, size, left), families_forced(size, left, people));
        left -= size * line_order->families[size];
        people -= line_order->families[size];
    }
    return 0;
}

struct identity line_order_at(const struct line_order *line_order, uint32_t line)
{
    uint32_t place = permutation_apply(line_order->lines, line);
    if (place < line_order->people.size)
        return (struct identity){.person = place};
    place -= line_order->people.size;
    uint32_t size = 1, family = 0;
    for (; place >= size * line_order->families[size]; size++) {
        place -= size * line_order->families[size];
        family += line_order->families[size];
    }
    return (struct identity){permutation_apply(line_order->people, family + place / size), 1 + place % size};
}
