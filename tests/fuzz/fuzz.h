/* What the libFuzzer targets share. */
#pragma once

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in memory with these bytes, good until the next call. */
static inline const char *fuzz_file(const void *bytes, size_t size)
{
    static int descriptor = -1;
    static char path[32];
    if (descriptor >= 0)
        close(descriptor);
    descriptor = memfd_create("fuzz", 0);
    if (file_write_all(descriptor, bytes, size))
        __builtin_trap();
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return path;
}
