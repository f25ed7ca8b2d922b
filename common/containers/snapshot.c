#include "common/containers/snapshot.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

#include "common/base/heartbeat.h"

/* Bytes are hashed in pieces that are still in the processor's cache. */
#define PIECE ((size_t)256 << 10)
/* A snapshot only saves time, so it must never take the room that Redis needs for its own files. */
#define LEAST_FREE_BYTES ((uint64_t)256 << 20)

bool snapshot_is_sealed(const char *path, uint64_t seal)
{
    uint64_t found = 0;
    FILE *file = fopen(path, "re");
    bool is_sealed = file && fread(&found, sizeof found, 1, file) == 1 && found == seal;
    if (file)
        fclose(file);
    return is_sealed;
}

void snapshot_begin_saving(struct snapshot *snapshot, const char *path, uint64_t seal)
{
    *snapshot = (struct snapshot){.hash = running_hash_new()};
    snapshot->has_failed = new_file_open(&snapshot->saved, path, 0600, &(struct error){0});
    snapshot_value(snapshot, &seal);
}

void snapshot_begin_loading(struct snapshot *snapshot, const char *path, uint64_t seal, bool is_mapped)
{
    *snapshot = (struct snapshot){
        .is_loading = true, .is_mapped = is_mapped, .loaded = fopen(path, "re"), .hash = running_hash_new()};
    struct stat status;
    if (snapshot->loaded && !fstat(fileno(snapshot->loaded), &status) && status.st_size > (off_t)sizeof seal)
        snapshot->left = (uint64_t)status.st_size - sizeof(uint64_t);
    uint64_t found = 0;
    snapshot_value(snapshot, &found);
    snapshot->has_failed |= found != seal;
}

/* It leaves as much free as it has taken. */
static bool has_room(FILE *file, size_t more)
{
    struct statvfs disk;
    return !fstatvfs(fileno(file), &disk) &&
           (uint64_t)disk.f_bavail * disk.f_frsize > LEAST_FREE_BYTES + (uint64_t)ftello(file) + 2 * more;
}

void snapshot_bytes(struct snapshot *snapshot, void *bytes, size_t size)
{
    if (snapshot->has_failed)
        return;
    snapshot->has_failed = snapshot->is_loading ? size > snapshot->left
                                                : size >= PIECE && !has_room(snapshot->saved.stream, size);
    snapshot->left -= snapshot->is_loading ? size : 0;
    for (size_t done = 0, piece; done < size && !snapshot->has_failed; done += piece) {
        char *at = (char *)bytes + done;
        piece = min_size(PIECE, size - done);
        snapshot->has_failed = piece != (snapshot->is_loading ? fread(at, 1, piece, snapshot->loaded)
                                                              : fwrite(at, 1, piece, snapshot->saved.stream));
        running_hash_add(snapshot->hash, at, piece);
        heartbeat();
    }
}

/* Returns how many of the bytes it has mapped, checked and passed. */
static size_t map_region(struct snapshot *snapshot, char *region, size_t size)
{
    off_t offset = ftello(snapshot->loaded);
    size_t mapped = region_map_file(region, size, fileno(snapshot->loaded), offset);
    for (size_t done = 0; done < mapped; done += PIECE) {
        running_hash_add(snapshot->hash, region + done, min_size(PIECE, mapped - done));
        heartbeat();
    }
    snapshot->left -= mapped;
    snapshot->has_failed = fseeko(snapshot->loaded, offset + (off_t)mapped, SEEK_SET) != 0;
    return mapped;
}

/* A large one starts on a page of the file, so that it can be mapped. */
void snapshot_region(struct snapshot *snapshot, void *region, size_t size)
{
    if (size < HUGE_PAGE || snapshot->has_failed) {
        snapshot_bytes(snapshot, region, size);
        return;
    }
    char padding[LARGEST_PAGE] = {0};
    size_t offset = (size_t)ftello(snapshot->is_loading ? snapshot->loaded : snapshot->saved.stream);
    snapshot_bytes(snapshot, padding, -offset % LARGEST_PAGE);
    bool can_map = snapshot->is_mapped && !snapshot->has_failed && size <= snapshot->left;
    size_t mapped = can_map ? map_region(snapshot, region, size) : 0;
    snapshot_bytes(snapshot, (char *)region + mapped, size - mapped);
}

static void end_loading(struct snapshot *snapshot)
{
    char unwanted[4096];
    while (snapshot->left && !snapshot->has_failed)
        snapshot_bytes(snapshot, unwanted, min_size(sizeof unwanted, snapshot->left));
    uint64_t checksum;
    snapshot->has_failed = snapshot->has_failed ||
                           fread(&checksum, sizeof checksum, 1, snapshot->loaded) != 1 ||
                           checksum != running_hash_value(snapshot->hash);
    if (snapshot->loaded)
        fclose(snapshot->loaded);
}

static void end_saving(struct snapshot *snapshot)
{
    uint64_t checksum = running_hash_value(snapshot->hash);
    snapshot_value(snapshot, &checksum);
    snapshot->has_failed = snapshot->has_failed || new_file_commit(&snapshot->saved, &(struct error){0});
    new_file_discard(&snapshot->saved);
}

bool snapshot_end(struct snapshot *snapshot)
{
    if (!snapshot->has_ended) {
        (snapshot->is_loading ? end_loading : end_saving)(snapshot);
        running_hash_free(snapshot->hash);
    }
    snapshot->has_ended = true;
    return !snapshot->has_failed;
}

size_t snapshot_count(struct snapshot *snapshot, size_t count, size_t item_size)
{
    snapshot_value(snapshot, &count);
    if (!snapshot->is_loading)
        return count;
    snapshot->has_failed |= count > snapshot->left / item_size;
    return snapshot->has_failed ? 0 : count;
}

void snapshot_buffer(struct snapshot *snapshot, struct buffer *buffer)
{
    size_t size = snapshot_count(snapshot, buffer->size, 1);
    if (snapshot->is_loading) {
        buffer->size = 0;
        (void)buffer_reserve(buffer, 2 * size);
        (void)buffer_extend(buffer, size);
    }
    snapshot_region(snapshot, buffer->bytes, size);
}

void snapshot_offsets(struct snapshot *snapshot, struct offsets *offsets)
{
    snapshot_array(snapshot, &offsets->lows);
    snapshot_array(snapshot, &offsets->carries);
}

void snapshot_text_pool(struct snapshot *snapshot, struct text_pool *pool)
{
    snapshot_buffer(snapshot, &pool->text);
    snapshot_offsets(snapshot, &pool->ends);
}

void snapshot_tag_table(struct snapshot *snapshot, struct tag_table *table)
{
    uint32_t capacity = (uint32_t)snapshot_count(snapshot, table->capacity, sizeof *table->slots);
    if (snapshot->is_loading) {
        tag_table_free(table);
        table->slots = capacity ? region_zeroed(capacity * sizeof *table->slots) : NULL;
        table->capacity = capacity;
    }
    snapshot_value(snapshot, &table->count);
    snapshot_region(snapshot, table->slots, capacity * sizeof *table->slots);
}

void snapshot_block_table(struct snapshot *snapshot, struct block_table *table)
{
    size_t buckets =
        snapshot_count(snapshot, block_table_bytes(table) / sizeof *table->buckets, sizeof *table->buckets);
    if (snapshot->is_loading)
        block_table_free(table);
    snapshot_value(snapshot, &table->limit);
    snapshot_value(snapshot, &table->ignored_bits);
    if (snapshot->is_loading) {
        if (table->ignored_bits >= 32 || block_table_bytes(table) != buckets * sizeof *table->buckets) {
            snapshot->has_failed = true;
            *table = (struct block_table){0};
        }
        table->buckets = table->limit ? region_zeroed(block_table_bytes(table)) : NULL;
    }
    snapshot_value(snapshot, &table->span);
    snapshot_value(snapshot, &table->span_inverse);
    snapshot_value(snapshot, &table->entry_count);
    snapshot_region(snapshot, table->buckets, table->buckets ? buckets * sizeof *table->buckets : 0);
    snapshot_tag_table(snapshot, &table->lists.keys);
    snapshot_array(snapshot, &table->lists.arena);
    snapshot_value(snapshot, &table->lists.vacant);
}

void snapshot_dictionary(struct snapshot *snapshot, struct dictionary *dictionary)
{
    snapshot_tag_table(snapshot, &dictionary->table);
    snapshot_text_pool(snapshot, &dictionary->entries);
}
