#include "common/containers/array.h"

#include "common/base/numbers.h"

/* Up to this many numbers, insertion sort beats qsort's calls through a pointer. */
#define FEW 48

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = max_size(max_size(needed, 2 * *capacity), 16);
    items = region_grow(items, *capacity * item_size, grown * item_size);
    *capacity = grown;
    return items;
}

#define DEFINE_SORT(bits)                                                                                    \
    static int compare_u##bits(const void *a, const void *b)                                                 \
    {                                                                                                        \
        uint##bits##_t x = *(const uint##bits##_t *)a, y = *(const uint##bits##_t *)b;                       \
        return (x > y) - (x < y);                                                                            \
    }                                                                                                        \
    void sort_u##bits(uint##bits##_t *numbers, size_t count)                                                 \
    {                                                                                                        \
        if (count > FEW) {                                                                                   \
            qsort(numbers, count, sizeof *numbers, compare_u##bits);                                         \
            return;                                                                                          \
        }                                                                                                    \
        for (size_t i = 1; i < count; i++) {                                                                 \
            uint##bits##_t number = numbers[i];                                                              \
            size_t at = i;                                                                                   \
            for (; at && numbers[at - 1] > number; at--)                                                     \
                numbers[at] = numbers[at - 1];                                                               \
            numbers[at] = number;                                                                            \
        }                                                                                                    \
    }

DEFINE_SORT(32)
DEFINE_SORT(64)

/* Hoare's selection, with a partition that has no branch to mispredict. */
void select_least_u64(uint64_t *numbers, size_t count, size_t wanted)
{
    while (wanted && wanted < count) {
        uint64_t pivot = numbers[wanted];
        size_t less = 0;
        numbers[wanted] = numbers[count - 1];
        for (size_t i = 0; i + 1 < count; i++) {
            uint64_t number = numbers[i];
            numbers[i] = numbers[less];
            numbers[less] = number;
            less += number < pivot;
        }
        numbers[count - 1] = numbers[less];
        numbers[less] = pivot;
        if (less >= wanted) {
            count = less;
        } else {
            numbers += less + 1;
            count -= less + 1;
            wanted -= less + 1;
        }
    }
}

size_t unique_u32(uint32_t *numbers, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || numbers[i] != numbers[kept - 1])
            numbers[kept++] = numbers[i];
    return kept;
}

size_t count_below_u32(const uint32_t *numbers, size_t count, uint32_t limit)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (numbers[middle] < limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
