#include "common/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SHORTAGE "out of memory: could not get %zu more bytes"

void (*memory_log)(const char *format, ...);

static void *checked(void *memory, size_t size)
{
    if (memory && memory != MAP_FAILED)
        return memory;
    if (memory_log)
        memory_log(SHORTAGE, size);
    else
        fprintf(stderr, "doppel: " SHORTAGE "\n", size);
    _exit(STATUS_FAILED);
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1), count * size);
}

char *memory_copy_text(const char *text, size_t length)
{
    return memcpy(memory_zeroed(length + 1, 1), text, length);
}

char *memory_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text, strlen(format));
}

void *memory_shared(size_t size)
{
    return checked(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), size);
}

static size_t whole_pages(size_t size)
{
    return (size + HUGE_PAGE - 1) & ~(HUGE_PAGE - 1);
}

/* Half of a region's last huge page is unused on average, which is too much of a small one. */
static void *advise(void *region, size_t size)
{
    if (size >= 4 * HUGE_PAGE)
        madvise(region, whole_pages(size), MADV_HUGEPAGE);
    return region;
}

void *region_zeroed(size_t size)
{
    if (size < HUGE_PAGE)
        return memory_zeroed(size, 1);
    void *region = mmap(NULL, whole_pages(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return advise(checked(region, size), size);
}

void *region_grow(void *region, size_t size, size_t new_size)
{
    if (new_size < HUGE_PAGE)
        return checked(realloc(region, new_size), new_size);
    void *grown = size < HUGE_PAGE ? MAP_FAILED
                                   : mremap(region, whole_pages(size), whole_pages(new_size), MREMAP_MAYMOVE);
    if (grown != MAP_FAILED)
        return advise(grown, new_size);
    grown = region_zeroed(new_size);
    if (size)
        memcpy(grown, region, size);
    region_free(region, size);
    return grown;
}

void *region_grow_zeroed(void *region, size_t size, size_t new_size)
{
    char *grown = region_grow(region, size, new_size);
    if (new_size < HUGE_PAGE) /* fresh pages are zero already */
        memset(grown + size, 0, new_size - size);
    return grown;
}

/* The end of the region is deliberately left out of the file's mapping. The region is then two mappings,
 * which mremap refuses to grow, so region_grow copies it. A single mapping would be extended, and would show
 * the file's next bytes in place of fresh memory. */
size_t region_map_file(void *region, size_t size, int file, off_t offset)
{
    size_t length = (size - 1) / LARGEST_PAGE * LARGEST_PAGE;
    void *mapped = mmap(region, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, offset);
    return mapped == MAP_FAILED ? 0 : length;
}

void region_free(void *region, size_t size)
{
    if (size < HUGE_PAGE)
        free(region);
    else
        munmap(region, whole_pages(size));
}
