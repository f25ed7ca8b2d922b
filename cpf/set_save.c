#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/numbers.h"
#include "common/containers/hash.h"
#include "cpf/bits.h"
#include "cpf/block.h"
#include "cpf/format.h"
#include "cpf/set_file.h"

struct writer {
    FILE *stream;
    uint64_t written;
    uint64_t edition; /* so far */
    struct buffer entries;
};

static void append_word(struct buffer *out, uint64_t word)
{
    bits_put_word(buffer_extend(out, sizeof word), word);
}

static void put(struct writer *writer, const struct buffer *bytes)
{
    fwrite(bytes->bytes, 1, bytes->size, writer->stream);
    writer->written += bytes->size;
}

static void put_blocks(struct writer *writer, struct cpf_set *set, uint32_t number)
{
    struct cpf_layer *layer = &set->layers[number];
    struct buffer stored = {0};
    uint64_t dose = hash_bytes(layer->dose, strlen(layer->dose));
    layer->ones = 0;
    for (size_t block = 0; block < cpf_set_layer_bytes(set) / BLOCK_BYTES; block++) {
        uint64_t ones = bits_count(layer->bits + block * BLOCK_BYTES, BLOCK_BYTES);
        if (!ones)
            continue;
        layer->ones += ones;
        block_encode(layer->bits + block * BLOCK_BYTES, ones, &stored);
        uint64_t checksum = hash_bytes(stored.bytes, stored.size);
        append_word(&writer->entries, format_address(number, block));
        append_word(&writer->entries, writer->written);
        append_word(&writer->entries, checksum);
        writer->edition += mix_u64(mix_u64(dose + block) ^ checksum);
        put(writer, &stored);
    }
    buffer_free(&stored);
}

static void put_index(struct writer *writer, const struct cpf_set *set)
{
    const uint64_t fields[INDEX_FIELD_COUNT] = {
        [INDEX_FLAGS] = (set->by_dose ? INDEX_BY_DOSE : 0u) | (set->is_delta ? INDEX_IS_DELTA : 0u),
        [INDEX_CAPACITY] = set->shape.capacity,
        [INDEX_BITS] = set->shape.bits,
        [INDEX_HASHES] = set->shape.hashes,
        [INDEX_DAY] = set->day,
        [INDEX_LAYERS] = set->layer_count,
        [INDEX_EDITIONS] = set->editions.count,
        [INDEX_BLOCKS] = writer->entries.size / 8 / ENTRY_FIELD_COUNT,
    };
    struct buffer index = {0};
    for (size_t i = 0; i < INDEX_FIELD_COUNT; i++)
        append_word(&index, fields[i]);
    for (uint32_t i = 0; i < set->layer_count; i++) {
        buffer_append(&index, set->layers[i].dose, DOSE_NAME_BYTES);
        append_word(&index, set->layers[i].ones);
    }
    for (size_t i = 0; i < set->editions.count; i++)
        append_word(&index, set->editions.items[i]);
    buffer_append(&index, writer->entries.bytes, writer->entries.size);
    uint64_t checksum = hash_bytes(index.bytes, index.size);
    append_word(&index, writer->written);
    append_word(&index, checksum);
    put(writer, &index);
    buffer_free(&index);
}

static int compare_doses(const void *a, const void *b)
{
    return strcmp(((const struct cpf_layer *)a)->dose, ((const struct cpf_layer *)b)->dose);
}

static void put_set(struct cpf_set *set, FILE *stream)
{
    struct writer writer = {.stream = stream, .edition = mix_u64(set->shape.bits)};
    struct buffer start = {0};
    buffer_append_text(&start, FORMAT_MAGIC);
    append_word(&start, FORMAT_VERSION);
    put(&writer, &start);
    qsort(set->layers, set->layer_count, sizeof *set->layers, compare_doses);
    for (uint32_t i = 0; i < set->layer_count; i++)
        put_blocks(&writer, set, i);
    if (!set->is_delta)
        cpf_set_note_edition(set, writer.edition);
    put_index(&writer, set);
    buffer_free(&start);
    buffer_free(&writer.entries);
}

int cpf_set_save(struct cpf_set *set, const char *path, struct error *error)
{
    struct new_file file;
    if (new_file_open(&file, path, 0600, error))
        return -1;
    struct stat earlier;
    if (!stat(path, &earlier))
        fchmod(fileno(file.stream), earlier.st_mode & 0666);
    put_set(set, file.stream);
    /* Devices lose power: the content must be on the disk before the name points to it. */
    if (fflush(file.stream) || fsync(fileno(file.stream))) {
        error_format_errno(error, STATUS_FAILED, "cannot write %s", path);
        new_file_discard(&file);
        return -1;
    }
    return new_file_commit(&file, error);
}
