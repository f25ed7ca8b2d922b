#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/heartbeat.h"
#include "common/base/numbers.h"
#include "common/containers/hash.h"
#include "common/text/text.h"
#include "cpf/bits.h"
#include "cpf/block.h"
#include "cpf/format.h"
#include "cpf/set_file.h"

/* Checking all of a file this small takes no time that anyone would notice. */
#define SMALL_FILE_BYTES ((size_t)4 << 20)

static int damaged(const struct cpf_file *file, struct error *error)
{
    return error_set(error, STATUS_USAGE, "%s is cut short or damaged; copy it again from where it was made",
                     file->path);
}

static int not_ours(const struct cpf_file *file, struct error *error)
{
    return error_set(error, STATUS_USAGE, "%s is not a CPF file; `doppel cpf build` makes one from a list",
                     file->path);
}

static int map_descriptor(struct cpf_file *file, int descriptor, struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode))
        return not_ours(file, error);
    if (!status.st_size)
        return damaged(file, error);
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (bytes == MAP_FAILED)
        return error_system(error, STATUS_FAILED, "cannot read %s", file->path);
    file->bytes = bytes;
    file->size = (size_t)status.st_size;
    return 0;
}

static int find_index(struct cpf_file *file, struct error *error)
{
    if (memcmp(file->bytes, FORMAT_MAGIC, min_size(file->size, 8)))
        return not_ours(file, error);
    if (file->size < FORMAT_START_BYTES + INDEX_FIELD_COUNT * 8 + FORMAT_END_BYTES)
        return damaged(file, error);
    uint64_t version = bits_word(file->bytes + 8);
    if (version != FORMAT_VERSION)
        return error_set(error, STATUS_USAGE,
                         "%s has format %" PRIu64
                         ", and this doppel reads format %d; it needs a newer doppel, "
                         "or is damaged",
                         file->path, version, FORMAT_VERSION);
    size_t end = file->size - FORMAT_END_BYTES;
    uint64_t start = bits_word(file->bytes + end);
    if (start < FORMAT_START_BYTES || start > end - INDEX_FIELD_COUNT * 8 ||
        hash_bytes(file->bytes + start, end - start) != bits_word(file->bytes + end + 8))
        return damaged(file, error);
    file->index_start = start;
    return 0;
}

static bool fields_make_sense(const uint64_t *field, size_t index_size)
{
    bool exact = !field[INDEX_HASHES], by_dose = field[INDEX_FLAGS] & INDEX_BY_DOSE;
    return field[INDEX_FLAGS] <= (INDEX_BY_DOSE | INDEX_IS_DELTA) && field[INDEX_CAPACITY] &&
           field[INDEX_BITS] && field[INDEX_BITS] <= CPF_SET_MOST_BITS &&
           (!exact || field[INDEX_BITS] == CPF_BASES) && field[INDEX_HASHES] <= BLOOM_MOST_HASHES &&
           field[INDEX_DAY] <= UINT32_MAX && field[INDEX_LAYERS] <= (by_dose ? CPF_SET_MOST_DOSES : 1) &&
           field[INDEX_EDITIONS] && field[INDEX_EDITIONS] <= index_size &&
           field[INDEX_BLOCKS] <= index_size &&
           index_size ==
               field[INDEX_LAYERS] * FORMAT_LAYER_BYTES +
                   (INDEX_FIELD_COUNT + field[INDEX_EDITIONS] + field[INDEX_BLOCKS] * ENTRY_FIELD_COUNT) * 8;
}

static uint64_t entry_field(const struct cpf_file *file, size_t entry, enum entry_field field)
{
    return bits_word(file->entries + (entry * ENTRY_FIELD_COUNT + field) * 8);
}

static uint64_t entry_end(const struct cpf_file *file, size_t entry)
{
    return entry + 1 < file->block_count ? entry_field(file, entry + 1, ENTRY_START) : file->index_start;
}

static bool entries_make_sense(const struct cpf_file *file)
{
    size_t blocks_in_layer = cpf_set_layer_bytes(&file->about) / BLOCK_BYTES;
    for (size_t entry = 0; entry < file->block_count; entry++) {
        uint64_t address = entry_field(file, entry, ENTRY_ADDRESS);
        if (address >> 32 >= file->about.layer_count || (uint32_t)address >= blocks_in_layer ||
            (entry && address <= entry_field(file, entry - 1, ENTRY_ADDRESS)) ||
            entry_field(file, entry, ENTRY_START) >= entry_end(file, entry))
            return false;
    }
    return true;
}

static bool read_layer(struct cpf_set *about, const uint8_t *at)
{
    struct cpf_layer *layer = &about->layers[about->layer_count++];
    memcpy(layer->dose, at, DOSE_NAME_BYTES);
    layer->ones = bits_word(at + DOSE_NAME_BYTES);
    return !layer->dose[DOSE_NAME_BYTES - 1] && text_is_utf8(layer->dose, strlen(layer->dose)) &&
           about->by_dose == (*layer->dose != '\0') &&
           (layer == about->layers || strcmp(layer[-1].dose, layer->dose) < 0);
}

/* A right checksum rules out accidents, but not a file made to mislead: every field is checked too. */
static bool read_index(struct cpf_file *file)
{
    const uint8_t *at = file->bytes + file->index_start;
    uint64_t field[INDEX_FIELD_COUNT];
    for (size_t i = 0; i < INDEX_FIELD_COUNT; i++, at += 8)
        field[i] = bits_word(at);
    if (!fields_make_sense(field, file->size - FORMAT_END_BYTES - file->index_start))
        return false;
    file->about = (struct cpf_set){
        .shape = {field[INDEX_CAPACITY], field[INDEX_BITS], (uint32_t)field[INDEX_HASHES]},
        .by_dose = field[INDEX_FLAGS] & INDEX_BY_DOSE,
        .is_delta = field[INDEX_FLAGS] & INDEX_IS_DELTA,
        .day = (uint32_t)field[INDEX_DAY],
    };
    for (size_t i = 0; i < field[INDEX_LAYERS]; i++, at += FORMAT_LAYER_BYTES)
        if (!read_layer(&file->about, at))
            return false;
    for (size_t i = 0; i < field[INDEX_EDITIONS]; i++, at += 8)
        array_push(&file->about.editions, bits_word(at));
    file->entries = at;
    file->block_count = field[INDEX_BLOCKS];
    return entries_make_sense(file);
}

int cpf_file_open(struct cpf_file *file, const char *path, struct error *error)
{
    *file = (struct cpf_file){.path = path};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_system(error, STATUS_USAGE, "cannot read %s", path);
    int result = map_descriptor(file, descriptor, error);
    close(descriptor);
    if (result || find_index(file, error))
        return -1;
    if (!read_index(file))
        return damaged(file, error);
    return file->size <= SMALL_FILE_BYTES ? cpf_file_verify(file, error) : 0;
}

void cpf_file_close(struct cpf_file *file)
{
    if (file->bytes)
        munmap((void *)file->bytes, file->size);
    cpf_set_free(&file->about);
    *file = (struct cpf_file){0};
}

/* Checks a block and, unless `block` is NULL, sets its bits there. */
static int read_block(const struct cpf_file *file, size_t entry, uint8_t *block, struct error *error)
{
    heartbeat();
    uint64_t start = entry_field(file, entry, ENTRY_START), size = entry_end(file, entry) - start;
    if (hash_bytes(file->bytes + start, size) != entry_field(file, entry, ENTRY_CHECKSUM) ||
        (block && !block_decode(file->bytes + start, size, block)))
        return damaged(file, error);
    return 0;
}

int cpf_file_verify(const struct cpf_file *file, struct error *error)
{
    for (size_t entry = 0; entry < file->block_count; entry++)
        if (read_block(file, entry, NULL, error))
            return -1;
    return 0;
}

static int compare_address(const void *address, const void *entry)
{
    uint64_t wanted = *(const uint64_t *)address, there = bits_word(entry);
    return (wanted > there) - (wanted < there);
}

static int read_bit(const struct cpf_file *file, uint64_t layer, uint64_t position, bool *bit,
                    struct error *error)
{
    uint8_t block[BLOCK_BYTES] = {0};
    uint64_t address = format_address(layer, position / BLOCK_BITS);
    size_t entry_bytes = ENTRY_FIELD_COUNT * 8;
    const uint8_t *entry = bsearch(&address, file->entries, file->block_count, entry_bytes, compare_address);
    if (entry && read_block(file, (size_t)(entry - file->entries) / entry_bytes, block, error))
        return -1;
    *bit = bits_get(block, position % BLOCK_BITS);
    return 0;
}

int cpf_file_has(const struct cpf_file *file, const struct cpf_layer *layer, uint32_t base, bool *found,
                 struct error *error)
{
    uint64_t positions[BLOOM_MOST_HASHES] = {base};
    if (!cpf_set_is_exact(&file->about))
        bloom_positions(file->about.shape, bloom_hash_number(base), positions);
    *found = true;
    for (uint32_t i = 0; *found && i < max_u32(file->about.shape.hashes, 1); i++)
        if (read_bit(file, (uint64_t)(layer - file->about.layers), positions[i], found, error))
            return -1;
    return 0;
}

int cpf_file_add_to(const struct cpf_file *file, struct cpf_set *set, struct error *error)
{
    for (size_t entry = 0; entry < file->block_count; entry++) {
        uint64_t address = entry_field(file, entry, ENTRY_ADDRESS);
        struct cpf_layer *layer = cpf_set_layer(set, file->about.layers[address >> 32].dose, error);
        if (!layer || read_block(file, entry, layer->bits + (uint32_t)address * BLOCK_BYTES, error))
            return -1;
    }
    return 0;
}

int cpf_file_load(const struct cpf_file *file, struct cpf_set *set, struct error *error)
{
    *set = file->about;
    set->editions = (u64_array){0};
    for (size_t i = 0; i < file->about.editions.count; i++)
        array_push(&set->editions, file->about.editions.items[i]);
    for (uint32_t i = 0; i < set->layer_count; i++)
        set->layers[i].bits = region_zeroed(cpf_set_layer_bytes(set));
    return cpf_file_add_to(file, set, error);
}
