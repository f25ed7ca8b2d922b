/* Growable arrays of any type. A zeroed array is empty and ready. Growth moves the items, so a pointer
 * into an array lives until the next push, extend or reserve. The macros read `array` more than once. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "common/base/memory.h"

#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

typedef ARRAY(uint32_t) u32_array;
typedef ARRAY(uint64_t) u64_array;

/* For the macros: returns `items` moved to a region with room for `needed` of them. */
void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) NEVER_NULL;

/* Makes room for `more` items past the last, and yields a pointer to that room. */
#define array_reserve(array, more)                                                                           \
    __extension__({                                                                                          \
        size_t needed_ = (array)->count + (more);                                                            \
        if (needed_ > (array)->capacity || !(array)->items) {                                                \
            size_t capacity_ = (array)->capacity;                                                            \
            (array)->items = array_grow((array)->items, &capacity_, needed_, sizeof *(array)->items);        \
            (array)->capacity = capacity_;                                                                   \
        }                                                                                                    \
        (array)->items + (array)->count;                                                                     \
    })

/* Adds `more` undefined items, and yields a pointer to the first. */
#define array_extend(array, more)                                                                            \
    __extension__({                                                                                          \
        size_t more_ = (more);                                                                               \
        __auto_type room_ = array_reserve(array, more_);                                                     \
        (array)->count += more_;                                                                             \
        room_;                                                                                               \
    })

#define array_push(array, ...)                                                                               \
    do {                                                                                                     \
        __typeof__(*(array)->items) item_ = __VA_ARGS__;                                                     \
        *array_extend(array, 1) = item_;                                                                     \
    } while (0)

#define array_sort(array, compare)                                                                           \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

#define array_free(array)                                                                                    \
    do {                                                                                                     \
        region_free((array)->items, (array)->capacity * sizeof *(array)->items);                             \
        (array)->items = NULL;                                                                               \
        (array)->count = (array)->capacity = 0;                                                              \
    } while (0)

/* Ascending. Quickest on few or nearly sorted numbers. */
void sort_u32(uint32_t *numbers, size_t count);
void sort_u64(uint64_t *numbers, size_t count);

/* Moves the `wanted` least of distinct numbers to the front, in any order. */
void select_least_u64(uint64_t *numbers, size_t count, size_t wanted);

/* Drops the repeats from sorted numbers and returns how many are left. */
size_t unique_u32(uint32_t *numbers, size_t count);
size_t unique_u64(uint64_t *numbers, size_t count);

/* How many of the ascending numbers are less than `limit`. */
size_t count_below_u32(const uint32_t *numbers, size_t count, uint32_t limit);
size_t count_below_u64(const uint64_t *numbers, size_t count, uint64_t limit);
