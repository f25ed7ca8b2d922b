/* Allocation that does not fail: a process that runs out of memory says so and exits with status 1.
 * Nothing is lost by that, since only committed work counts. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

#include "common/base/error.h"

#define NEVER_NULL __attribute__((returns_nonnull))
#define HUGE_PAGE ((size_t)2 << 20)
/* The largest ordinary page size of any processor. A multiple of it is page-aligned everywhere. */
#define LARGEST_PAGE ((size_t)64 << 10)

/* Prints the out-of-memory message in the log's format. While it is NULL, the message goes plainly to
 * standard error. */
extern void (*memory_log)(const char *format, ...);

/* Release the results of these with free(). */
void *memory_zeroed(size_t count, size_t size) NEVER_NULL;
char *memory_copy_text(const char *text, size_t length) NEVER_NULL;
char *memory_format(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;

/* Zeroed memory that child processes share. Release it with munmap(). */
void *memory_shared(size_t size) NEVER_NULL;

/* Regions hold tables that grow large and are read at random. From 2 MB on they grow without a copy, and
 * from 8 MB on they sit on huge pages. The caller remembers the size; a region of size 0 is NULL. */
void *region_zeroed(size_t size) NEVER_NULL;
/* The added bytes are undefined. */
void *region_grow(void *region, size_t size, size_t new_size) NEVER_NULL;
/* The added bytes are zero, provided that the region has only been made and grown by the _zeroed
 * functions. */
void *region_grow_zeroed(void *region, size_t size, size_t new_size) NEVER_NULL;
/* Maps the file from `offset` over the start of the region, copy-on-write, so that those bytes need not be
 * read. It maps a little less than `size` bytes and returns how many, or 0 if it cannot; the caller reads the
 * rest. `size` is at least HUGE_PAGE, and `offset` a multiple of LARGEST_PAGE. The next time that the region
 * grows, it is copied. */
size_t region_map_file(void *region, size_t size, int file, off_t offset);
void region_free(void *region, size_t size);
