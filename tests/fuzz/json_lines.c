/* The JSON Lines parser, against Jansson: what that reads as an object is no syntax error here, and its
 * strings are the same. */
#include <jansson.h>

#include "formats/json_parser.h"
#include "tests/fuzz/fuzz.h"

static void compare(const struct row *row, const struct dictionary *columns)
{
    json_t *object = json_loadb(row->text, row->length, JSON_REJECT_DUPLICATES, NULL);
    assert(!json_is_object(object) || !row->problem || !strstr(row->problem, "not a JSON object: expected"));
    for (void *at = row->problem ? NULL : json_object_iter(object); at;
         at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at), *value = json_string_value(json_object_iter_value(at));
        assert(!value || !strcmp(value, row_cell(row, dictionary_find(columns, key, strlen(key)))));
    }
    json_decref(object);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct dictionary columns = {0};
    struct row row = {0};
    for (size_t at = 0; at < size; at += row.size) {
        json_parse_row((const char *)data + at, size - at, true, &columns, UNKNOWN_KEYS_LEARN, &row);
        assert(row.size && row.starts.count == dictionary_count(&columns));
        if (!memchr(row.text, '\0', row.length))
            compare(&row, &columns);
    }
    row_free(&row);
    dictionary_free(&columns);
    return 0;
}
