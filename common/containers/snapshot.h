/* A bolt's memory in a file, to spare a restart most of the replay.
 *
 * The large tables are flat and hold no pointers, so they are copied as they lie. One function for each
 * structure names its members, and serves to save them and to load them. The file is a seal, each member in
 * turn (an array's count comes before its items), and a checksum. Only the build that wrote it can read it.
 *
 * What has been loaded may be nonsense until snapshot_end has passed it, and is only safe to free. */
#pragma once

#include <limits.h>

#include "common/base/file.h"
#include "common/containers/block_table.h"
#include "common/containers/dictionary.h"

struct snapshot {
    bool is_loading, has_failed, has_ended;
    bool is_mapped;
    struct new_file saved;
    FILE *loaded;
    uint64_t left; /* bytes before the checksum, while loading */
    struct running_hash *hash;
};

/* One that can be loaded. Its path is empty if there is none. */
struct snapshot_file {
    char path[PATH_MAX];
    uint64_t seal;
};

/* Whether the file is there and begins with the seal. */
bool snapshot_is_sealed(const char *path, uint64_t seal);

/* Neither fails, but snapshot_end does. */
void snapshot_begin_saving(struct snapshot *snapshot, const char *path, uint64_t seal);
/* Mapping the large tables is quicker than copying them, and takes no fresh memory. But it keeps the file's
 * text on the disk after its removal, so it is only for a brief process that removes nothing. */
void snapshot_begin_loading(struct snapshot *snapshot, const char *path, uint64_t seal, bool is_mapped);
/* Returns whether the file is whole. It passes over what has not been loaded, and may be called again. */
bool snapshot_end(struct snapshot *snapshot);

void snapshot_bytes(struct snapshot *snapshot, void *bytes, size_t size);
#define snapshot_value(snapshot, value) snapshot_bytes(snapshot, value, sizeof *(value))

/* The first bytes of a region. */
void snapshot_region(struct snapshot *snapshot, void *region, size_t size);

/* Saves `count`, or returns the saved one; or 0, if the file has no room for so many items. */
size_t snapshot_count(struct snapshot *snapshot, size_t count, size_t item_size);

#define snapshot_array(snapshot, array)                                                                      \
    do {                                                                                                     \
        size_t count_ = snapshot_count(snapshot, (array)->count, sizeof *(array)->items);                    \
        (array)->count = 0;                                                                                  \
        if ((snapshot)->is_loading) /* with room to grow in place */                                         \
            (void)array_reserve(array, 2 * count_);                                                          \
        snapshot_region(snapshot, array_extend(array, count_), count_ * sizeof *(array)->items);             \
    } while (0)

void snapshot_offsets(struct snapshot *snapshot, struct offsets *offsets);
void snapshot_text_pool(struct snapshot *snapshot, struct text_pool *pool);
void snapshot_buffer(struct snapshot *snapshot, struct buffer *buffer);
void snapshot_tag_table(struct snapshot *snapshot, struct tag_table *table);
void snapshot_block_table(struct snapshot *snapshot, struct block_table *table);
void snapshot_dictionary(struct snapshot *snapshot, struct dictionary *dictionary);
