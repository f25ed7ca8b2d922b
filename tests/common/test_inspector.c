#include <math.h>

#include "bolts/bolts.h"
#include "common/tuples/decision.h"
#include "common/tuples/inspector.h"
#include "redis/writes.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

#define BYTES(type, ...) &(type){__VA_ARGS__}, sizeof(type)
#define TEXT(text) text, sizeof(text) - 1
/* Records 0 to 2 have come, and this batch has 3 and 4. */
#define NEXT .number = 2, .first_record = 3, .record_count = 2

static const struct {
    struct batch_header header;
    enum part part;
    const void *bytes;
    size_t size;
    const char *fault;
} pieces[] = {
    {{NEXT}, PART_RECORDS, TEXT("a\0ana\0b\0rui\0"), NULL},
    {{NEXT}, PART_RECORDS, TEXT("a\0ana\0b\0rui\0c\0bia\0"), "records"},
    {{NEXT}, PART_RECORDS, TEXT("a\0ana\0b\0ru\xff\0"), "records"},
    {{NEXT}, PART_TERMS, TEXT("ana \n\n"), NULL},
    {{NEXT}, PART_TERMS, TEXT("ana \nrui\n"), "terms"},
    {{NEXT}, PART_DELETIONS, BYTES(uint32_t, 2), NULL},
    {{NEXT}, PART_DELETIONS, BYTES(uint32_t, 3), "deletions"},
    {{NEXT}, PART_MATCHES, BYTES(struct match, 3, 4, .score = 1), NULL},
    {{NEXT}, PART_MATCHES, BYTES(struct match, 3, 5, .score = 1), "pairs"},
    {{NEXT}, PART_MATCHES, BYTES(struct match, 4, 4, .score = 1), "pairs"},
    {{NEXT}, PART_MATCHES, BYTES(struct match, 3, 4, .score = NAN), "pairs"},
    {{NEXT, .flags = BATCH_QUERY}, PART_MATCHES, BYTES(struct match, 3, 4, .score = 1), "pairs"},
    {{NEXT}, PART_DECISIONS, BYTES(struct decision, 1, 2, .answer = ANSWER_SAME), NULL},
    {{NEXT}, PART_DECISIONS, BYTES(struct decision, 1, 2, .answer = ANSWER_COUNT), "decisions"},
    {{NEXT}, PART_BLOCKS, TEXT("\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), "blocks"},
    {{NEXT, .flags = BATCH_REPLAY}, PART_WRITES, TEXT(""), "header"},
    {{NEXT, .input = INT32_MAX}, PART_WRITES, TEXT(""), "header"},
    {{.number = 3, .first_record = 3}, PART_WRITES, TEXT(""), "header"},
    {{.number = 2, .first_record = 2, .record_count = 1}, PART_WRITES, TEXT(""), "header"},
    {{.number = 2, .first_record = 3, .record_count = UINT32_MAX}, PART_WRITES, TEXT(""), "header"},
};

TEST_EACH(a_piece_must_speak_only_of_records_that_have_come, COUNT_OF(pieces))
{
    struct inspector inspector = {.field_count = 1};
    struct batch piece = {.header = {.number = 1, .record_count = 3}};
    assert_ok(inspector_check(&inspector, &piece, &test_error));
    inspector.whole_parts = PART_BIT(pieces[_i].part);
    piece.header = pieces[_i].header;
    buffer_append(&piece.parts[pieces[_i].part], pieces[_i].bytes, pieces[_i].size);
    ck_assert_int_eq(inspector_check(&inspector, &piece, &test_error), pieces[_i].fault ? -1 : 0);
    if (pieces[_i].fault)
        assert_contains(test_error.message, pieces[_i].fault);
    batch_free(&piece);
}

/* Record 0, with one term: a member that is not there, and then a term that has no text. */
static const uint32_t strays[][7] = {{0, 1, 1, 1, 0, 'a', 9}, {0, 1, 0, 2, 9, 'a', 'b'}};

TEST_EACH(pair_generation_refuses_numbers_that_it_does_not_have, COUNT_OF(strays))
{
    struct rig rig;
    rig_open(&rig, &pairs_bolt, (struct ratio){1, 2}, NULL, NULL);
    struct batch input = {.header = {.number = 1, .record_count = 1}};
    buffer_append(&input.parts[PART_BLOCKS], strays[_i], sizeof *strays);
    ck_assert(pairs_bolt.execute(&rig.bolt, &input, &rig.output, &test_error));
    assert_contains(test_error.message, "its blocks cannot be right");
    batch_free(&input);
    rig_close(&rig);
}

TEST(writes_are_refused_if_they_are_cut_or_would_name_another_key)
{
    struct buffer writes = {0};
    write_field(&writes, KEY_META, "batch", "12");
    for (size_t size = 1; size <= writes.size; size++)
        ck_assert_int_eq(writes_are_sound(&(struct buffer){writes.bytes, size, size}), size == writes.size);
    *strstr(buffer_text(&writes) + writes.size - strlen("$2\r\n12\r\n"), "2") = '1';
    ck_assert(!writes_are_sound(&writes));
    writes.size = 0;
    write_add_text(write_begin(&writes, WRITE_DEL, KEY_PAIRS), "someone-elses-key");
    ck_assert(!writes_are_sound(&writes));
    buffer_free(&writes);
}
