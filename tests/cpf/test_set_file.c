#include <sys/stat.h>

#include "common/base/file.h"
#include "common/base/random.h"
#include "common/containers/hash.h"
#include "cpf/bits.h"
#include "cpf/block.h"
#include "cpf/set_file.h"
#include "tests/support/test.h"

static const uint32_t one_in[] = {1, 2, 3, 4, 5, 9, 100, 5000, BLOCK_BITS * 8};

TEST_EACH(a_block_of_any_density_reads_back, COUNT_OF(one_in))
{
    struct random random = {1};
    static uint8_t block[BLOCK_BYTES], decoded[BLOCK_BYTES];
    for (uint32_t bit = 0; bit < BLOCK_BITS; bit++)
        if (!random_below(&random, one_in[_i]) || bit == (_i % 2 ? 0 : BLOCK_BITS - 1))
            bits_set(block, bit);
    struct buffer stored = {0};
    block_encode(block, bits_count(block, BLOCK_BYTES), &stored);
    ck_assert(block_decode((const uint8_t *)stored.bytes, stored.size, decoded));
    ck_assert(!memcmp(block, decoded, BLOCK_BYTES));
    if (one_in[_i] == 5) /* as in the whole country, where the entropy is 0.72 of the bitmap */
        ck_assert_uint_lt(stored.size, BLOCK_BYTES * 3 / 4);
    buffer_free(&stored);
}

static void save_random(const char *path, struct bloom_shape shape, uint32_t *bases, size_t count)
{
    struct random random = {7};
    struct cpf_set set = {.shape = shape};
    for (size_t i = 0; i < count; i++)
        bases[i] = random_below(&random, CPF_BASES);
    cpf_set_add(&set, cpf_set_layer(&set, "", &test_error), bases, count);
    assert_ok(cpf_set_save(&set, path, &test_error));
    cpf_set_free(&set);
}

static struct buffer bytes_of(const char *path)
{
    struct buffer content = {0};
    assert_ok(file_read(path, SIZE_MAX / 2, &content, &test_error));
    test_keep(content.bytes);
    return content;
}

static bool opens(const void *bytes, size_t size)
{
    struct cpf_file file;
    write_bytes("changed", bytes, size);
    bool opened = !cpf_file_open(&file, "changed", &test_error);
    cpf_file_close(&file);
    return opened;
}

static const struct bloom_shape shapes[] = {{CPF_BASES, CPF_BASES, 0}, {500, 2000, 3}, {100000, 1000003, 2}};

TEST_EACH(the_file_answers_as_the_set_in_memory_does, COUNT_OF(shapes))
{
    uint32_t bases[1000];
    bool in_memory[1000], on_disk;
    save_random("set", shapes[_i], bases, 500);
    for (size_t i = 500; i < 1000; i++)
        bases[i] = bases[i - 500] ^ 1;
    struct cpf_file file;
    struct cpf_set set;
    assert_ok(cpf_file_open(&file, "set", &test_error));
    assert_ok(cpf_file_load(&file, &set, &test_error));
    cpf_set_has(&set, set.layers, bases, 1000, in_memory);
    for (size_t i = 0; i < 1000; i++) {
        assert_ok(cpf_file_has(&file, file.about.layers, bases[i], &on_disk, &test_error));
        ck_assert(on_disk == in_memory[i] && (on_disk || i >= 500));
    }
    ck_assert(memchr(in_memory, false, sizeof in_memory));
    cpf_set_free(&set);
    cpf_file_close(&file);
}

TEST(a_full_filter_takes_its_bits_and_little_more)
{
    static uint32_t bases[35000];
    save_random("set", bloom_shape_of_size(COUNT_OF(bases), 10, 7), bases, COUNT_OF(bases));
    ck_assert_uint_lt(bytes_of("set").size, COUNT_OF(bases) * 10 / 8 + 300);
}

TEST(any_changed_byte_and_any_cut_is_an_error)
{
    uint32_t bases[20];
    save_random("set", bloom_shape_of_size(20, 10, 7), bases, 20);
    struct buffer good = bytes_of("set");
    ck_assert(opens(good.bytes, good.size));
    for (size_t at = 0; at < good.size; at++) {
        ck_assert_msg(!opens(good.bytes, at), "cut at %zu", at);
        good.bytes[at] ^= 4;
        ck_assert_msg(!opens(good.bytes, good.size), "changed at %zu", at);
        good.bytes[at] ^= 4;
    }
}

TEST(a_large_file_opens_at_once_and_its_damage_never_reads_as_absent)
{
    static uint32_t bases[1 << 20];
    save_random("set", bloom_shape_of_size(COUNT_OF(bases), 40, 24), bases, COUNT_OF(bases));
    struct buffer content = bytes_of("set");
    memset(content.bytes + content.size / 2, 0, 4096);
    write_bytes("set", content.bytes, content.size);
    struct cpf_file file;
    assert_ok(cpf_file_open(&file, "set", &test_error));
    int errors = 0;
    for (size_t i = 0; i < 100; i++) {
        bool found = false;
        int result = cpf_file_has(&file, file.about.layers, bases[i], &found, &test_error);
        ck_assert(result || found);
        errors -= result;
    }
    ck_assert(errors > 0 && errors < 100);
    ck_assert(cpf_file_verify(&file, &test_error));
    cpf_file_close(&file);
}

/* The sanitizers are the judge of the files that do open. */
TEST(a_forged_index_is_refused_or_harmless)
{
    uint32_t bases[3];
    save_random("set", bloom_shape_of_size(100000, 10, 2), bases, 3);
    struct buffer content = bytes_of("set");
    uint8_t *bytes = (uint8_t *)content.bytes, *end = bytes + content.size - 16,
            *index = bytes + bits_word(end);
    int refused = 0;
    for (uint8_t *at = index; at < end; at++) {
        *at ^= 0x41;
        bits_put_word(end + 8, hash_bytes(index, (size_t)(end - index)));
        write_bytes("forged", bytes, content.size);
        struct cpf_file file;
        struct cpf_set set = {0};
        refused += cpf_file_open(&file, "forged", &test_error) || cpf_file_load(&file, &set, &test_error);
        cpf_set_free(&set);
        cpf_file_close(&file);
        *at ^= 0x41;
    }
    ck_assert_int_gt(refused, 100);
}

TEST(a_filter_uses_its_bits_beyond_two_to_the_32)
{
    uint32_t bases[8];
    struct bloom_shape shape = bloom_shape_of_size(600000000, 10, 7);
    save_random("set", shape, bases, COUNT_OF(bases));
    struct cpf_file file;
    struct cpf_set set;
    assert_ok(cpf_file_open(&file, "set", &test_error));
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        bool found;
        assert_ok(cpf_file_has(&file, file.about.layers, bases[i], &found, &test_error));
        ck_assert(found);
    }
    assert_ok(cpf_file_load(&file, &set, &test_error));
    size_t low_bytes = (size_t)1 << 29;
    /* 28% of the 56 bits, give or take three standard deviations. */
    uint64_t high = bits_count(set.layers[0].bits + low_bytes, cpf_set_layer_bytes(&set) - low_bytes);
    ck_assert(high >= 6 && high <= 26);
    cpf_set_free(&set);
    cpf_file_close(&file);
}

TEST(a_new_file_is_private_and_a_replaced_one_keeps_its_permissions)
{
    uint32_t base;
    struct stat status;
    save_random("set", shapes[1], &base, 1);
    ck_assert(!stat("set", &status) && (status.st_mode & 0777) == 0600 && !chmod("set", 0640));
    save_random("set", shapes[1], &base, 1);
    ck_assert(!stat("set", &status) && (status.st_mode & 0777) == 0640);
}
