/* CPF files and their blocks. The index gets its checksum mended, or no change to it would be looked at. */
#include "common/containers/hash.h"
#include "cpf/block.h"
#include "cpf/format.h"
#include "cpf/set_file.h"
#include "tests/fuzz/fuzz.h"

#define MOST_BITS_LOADED ((uint64_t)1 << 20)

static void mend_index_checksum(struct buffer *file)
{
    if (file->size < FORMAT_END_BYTES)
        return;
    uint64_t end = file->size - FORMAT_END_BYTES, start;
    memcpy(&start, file->bytes + end, sizeof start);
    uint64_t checksum = start < end ? hash_bytes(file->bytes + start, end - start) : 0;
    memcpy(file->bytes + end + sizeof start, &checksum, sizeof checksum);
}

static void question(const struct cpf_file *file)
{
    struct error error;
    bool found;
    for (uint32_t layer = 0; layer < file->about.layer_count; layer++)
        for (uint32_t base = 0; base < CPF_BASES; base += CPF_BASES / 3)
            cpf_file_has(file, &file->about.layers[layer], base, &found, &error);
    if (file->about.shape.bits > MOST_BITS_LOADED)
        return;
    struct cpf_set set = {0};
    cpf_file_load(file, &set, &error);
    cpf_set_free(&set);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t block[BLOCK_BYTES];
    if (size)
        block_decode(data, size, block);

    struct buffer bytes = {0};
    buffer_append(&bytes, data, size);
    mend_index_checksum(&bytes);
    struct error error;
    struct cpf_file file;
    if (!cpf_file_open(&file, fuzz_file(bytes.bytes, size), &error))
        question(&file);
    cpf_file_close(&file);
    buffer_free(&bytes);
    return 0;
}
