#include "common/containers/array.h"

#include "common/base/numbers.h"

/* Up to this many numbers, insertion sort is the quickest. */
#define FEW 24

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = max_size(max_size(needed, 2 * *capacity), 16);
    items = region_grow(items, *capacity * item_size, grown * item_size);
    *capacity = grown;
    return items;
}

/* Quicksort, with a partition that has no branch to mispredict. That is several times as fast as qsort, which
 * takes over where the pivots turn out badly, as they do among many equal numbers. */
#define DEFINE_SORT(bits)                                                                                    \
    static int compare_u##bits(const void *a, const void *b)                                                 \
    {                                                                                                        \
        uint##bits##_t x = *(const uint##bits##_t *)a, y = *(const uint##bits##_t *)b;                       \
        return (x > y) - (x < y);                                                                            \
    }                                                                                                        \
    /* Puts the number at `pivot` in its sorted place, with the lesser ones before it, and returns the       \
     * place. */                                                                                             \
    static size_t partition_u##bits(uint##bits##_t *numbers, size_t count, size_t pivot)                     \
    {                                                                                                        \
        uint##bits##_t bound = numbers[pivot];                                                               \
        size_t less = 0;                                                                                     \
        numbers[pivot] = numbers[count - 1];                                                                 \
        for (size_t i = 0; i + 1 < count; i++) {                                                             \
            uint##bits##_t number = numbers[i];                                                              \
            numbers[i] = numbers[less];                                                                      \
            numbers[less] = number;                                                                          \
            less += number < bound;                                                                          \
        }                                                                                                    \
        numbers[count - 1] = numbers[less];                                                                  \
        numbers[less] = bound;                                                                               \
        return less;                                                                                         \
    }                                                                                                        \
    static void quicksort_u##bits(uint##bits##_t *numbers, size_t count, uint32_t depth_left)                \
    {                                                                                                        \
        if (count > FEW && !depth_left) {                                                                    \
            qsort(numbers, count, sizeof *numbers, compare_u##bits);                                         \
        } else if (count > FEW) {                                                                            \
            size_t less = partition_u##bits(numbers, count, count / 2);                                      \
            quicksort_u##bits(numbers, less, depth_left - 1);                                                \
            quicksort_u##bits(numbers + less + 1, count - less - 1, depth_left - 1);                         \
        }                                                                                                    \
        for (size_t i = 1; count <= FEW && i < count; i++) {                                                 \
            uint##bits##_t number = numbers[i];                                                              \
            size_t at = i;                                                                                   \
            for (; at && numbers[at - 1] > number; at--)                                                     \
                numbers[at] = numbers[at - 1];                                                               \
            numbers[at] = number;                                                                            \
        }                                                                                                    \
    }                                                                                                        \
    void sort_u##bits(uint##bits##_t *numbers, size_t count)                                                 \
    {                                                                                                        \
        quicksort_u##bits(numbers, count, 2 * floor_log2(count | 1));                                        \
    }

DEFINE_SORT(32)
DEFINE_SORT(64)

/* Hoare's selection. */
void select_least_u64(uint64_t *numbers, size_t count, size_t wanted)
{
    while (wanted && wanted < count) {
        size_t less = partition_u64(numbers, count, wanted);
        if (less >= wanted) {
            count = less;
        } else {
            numbers += less + 1;
            count -= less + 1;
            wanted -= less + 1;
        }
    }
}

#define DEFINE_SEARCHES(bits)                                                                                \
    size_t unique_u##bits(uint##bits##_t *numbers, size_t count)                                             \
    {                                                                                                        \
        size_t kept = 0;                                                                                     \
        for (size_t i = 0; i < count; i++)                                                                   \
            if (!kept || numbers[i] != numbers[kept - 1])                                                    \
                numbers[kept++] = numbers[i];                                                                \
        return kept;                                                                                         \
    }                                                                                                        \
    size_t count_below_u##bits(const uint##bits##_t *numbers, size_t count, uint##bits##_t limit)            \
    {                                                                                                        \
        size_t low = 0;                                                                                      \
        while (low < count) {                                                                                \
            size_t middle = low + (count - low) / 2;                                                         \
            if (numbers[middle] < limit)                                                                     \
                low = middle + 1;                                                                            \
            else                                                                                             \
                count = middle;                                                                              \
        }                                                                                                    \
        return low;                                                                                          \
    }

DEFINE_SEARCHES(32)
DEFINE_SEARCHES(64)
