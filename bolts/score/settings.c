#include "bolts/score/settings.h"

#include <dirent.h>
#include <errno.h>
#include <jansson.h>

#include "common/base/file.h"

#define MOST_WORD_BYTES (16 << 20)

const struct option score_options[] = {
    {.name = "threshold",
     .type = OPTION_REAL,
     .offset = offsetof(struct score_settings, threshold),
     .preset = "0.5",
     .least = 0,
     .most = 1,
     .help = "the least probability of a match",
     .binding = true},
    {.name = "warm_up",
     .type = OPTION_INTEGER,
     .offset = offsetof(struct score_settings, warm_up),
     .preset = "65536",
     .least = 1,
     .most = 1 << 22,
     .help = "records to learn from before any is scored",
     .binding = true},
    {.name = "model",
     .type = OPTION_TEXT,
     .offset = offsetof(struct score_settings, model),
     .value_name = "FILE",
     .help = "a model from doppel train, to use in place of learning",
     .is_local = true},
    {.name = "entity",
     .type = OPTION_CHOICE,
     .offset = offsetof(struct score_settings, overrides.entity),
     .preset = "auto",
     .choices = entity_names,
     .help = "what a row stands for",
     .binding = true},
    {.name = "roles",
     .type = OPTION_MAP,
     .offset = offsetof(struct score_settings, overrides.roles),
     .help = "a column's role in place of the inferred one, such as birth_date or none",
     .binding = true},
    {.name = "subjects",
     .type = OPTION_MAP,
     .offset = offsetof(struct score_settings, overrides.subjects),
     .help = "what a column describes, in place of what is inferred: entity, companion or occasion",
     .binding = true},
    {.name = "words",
     .type = OPTION_TEXT,
     .offset = offsetof(struct score_settings, words),
     .value_name = "DIR",
     .help = "a folder of lines to add to the word lists, such as nicknames.txt",
     .is_local = true},
    {.name = "weights",
     .type = OPTION_MAP,
     .offset = offsetof(struct score_settings, overrides.weights),
     .help = "a factor on a column's weights, from 0 to 10",
     .binding = true},
    {.name = "same_if_equal",
     .type = OPTION_LIST,
     .offset = offsetof(struct score_settings, overrides.same_if_equal),
     .help = "columns in which equal values force a match; a+b joins two",
     .binding = true},
    {0},
};

static int read_word_list(struct words *words, const char *folder, const char *name, struct error *error)
{
    const char *names[WORD_LIST_COUNT];
    char *stem = memory_copy_text(name, strlen(name) - strlen(".txt")),
         *path = memory_format("%s/%s", folder, name);
    enum word_list list = WORD_LIST_COUNT;
    for (enum word_list each = 0; each < WORD_LIST_COUNT; each++)
        if (!strcmp(names[each] = word_list_name(each), stem))
            list = each;
    struct buffer text = {0};
    int result = list == WORD_LIST_COUNT
                     ? error_set(error, STATUS_USAGE, "%s is not the name of a word list; %s", path,
                                 text_suggest(stem, names, WORD_LIST_COUNT).text)
                     : file_read(path, MOST_WORD_BYTES, &text, error);
    json_t *if_valid = json_stringn(buffer_text(&text), text.size);
    if (!result && !if_valid)
        result = error_set(error, STATUS_USAGE, "%s is not UTF-8; save it as UTF-8", path);
    if (!result)
        words_add(words, list, buffer_text(&text));
    json_decref(if_valid);
    buffer_free(&text);
    free(stem);
    free(path);
    return result;
}

int score_read_word_lists(struct words *words, const char *folder, struct error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return error_set(error, STATUS_USAGE, "cannot open the folder of word lists %s: %s", folder,
                         strerror(errno));
    int result = 0;
    for (const struct dirent *entry; !result && (entry = readdir(listing));) {
        const char *extension = strrchr(entry->d_name, '.');
        if (extension && !strcmp(extension, ".txt"))
            result = read_word_list(words, folder, entry->d_name, error);
    }
    closedir(listing);
    return result;
}
