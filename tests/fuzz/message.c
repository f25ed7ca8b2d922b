/* Messages in each format. The first byte picks the format. Each line after it is a message, with a tab
 * between its key and its value; one with no tab is a tombstone. The value also serves as a new key. */
#include "formats/messages/message.h"
#include "tests/fuzz/fuzz.h"

/* Each part gets memory of its own size, so that a read past its end is seen. */
static struct message_part copy_of(const char *start, const char *end)
{
    size_t size = (size_t)(end - start);
    return (struct message_part){memcpy(memory_zeroed(size + !size, 1), start, size), size};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    char *names[] = {"id", "a", "b"}, *types[] = {"b", "micro_timestamp"};
    bool is_csv = *data == 'c', is_debezium = !is_csv && *data != 'j';
    struct reading reading = {is_csv ? FORMAT_CSV : FORMAT_AUTO, .columns = {names, 3, 0}};
    struct message_format format;
    struct row row = {0};
    int failed = message_format_open(&format, &reading, is_debezium, &reading.columns,
                                     &(struct text_list){types, is_debezium ? 2 : 0, 0}, &(struct error){0});
    assert(!failed);
    array_push(&format.columns.id, 0);
    if (*data == '+')
        array_push(&format.columns.id, 1);
    for (const char *at = (const char *)data + 1, *end = at + size - 1, *stop; at < end;
         at = stop + (stop < end)) {
        stop = memchr(at, '\n', (size_t)(end - at));
        stop = stop ? stop : end;
        const char *tab = memchr(at, '\t', (size_t)(stop - at));
        struct message_part key = copy_of(at, tab ? tab : stop),
                            value = tab ? copy_of(tab + 1, stop) : (struct message_part){0};
        struct message message = {key, value, .new_key = value.bytes ? value : key, .is_in_order = true};
        bool is_read = !message_read(&format, &message, &row, &(struct error){0}) && !row.problem;
        assert(row.starts.count == 3);
        for (size_t column = 0; is_read && column < 3; column++)
            assert(text_is_utf8(row_cell(&row, column), strlen(row_cell(&row, column))));
        free((char *)key.bytes);
        free((char *)value.bytes);
    }
    row_free(&row);
    message_format_free(&format);
    return 0;
}
