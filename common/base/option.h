/* Options. One table gives each option's name, type, range, default and help; YAML keys, flags,
 * `--set` and `--help` all read it. Values land in a settings struct, at each option's offset. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

#include "common/base/error.h"
#include "common/containers/buffer.h"
#include "common/text/text.h"

enum option_type {
    OPTION_BOOL,     /* bool */
    OPTION_INTEGER,  /* uint64_t, from `least` to `most` */
    OPTION_REAL,     /* double, from `least` to `most` */
    OPTION_RATIO,    /* struct ratio */
    OPTION_CHOICE,   /* int or an enum: the place in `choices` */
    OPTION_TEXT,     /* char *, NULL when not given */
    OPTION_LIST,     /* struct text_list; as text, "a,b" */
    OPTION_MAP,      /* struct text_list of keys and values in turn; as text, "a=1,b=2" */
    OPTION_REPEATED, /* struct text_list, with an item for each use of the flag */
};

/* A table ends with a zeroed entry. NULL is a table with no options. */
struct option {       /* NOLINT(clang-analyzer-optin.performance.Padding): ordered for the reader */
    const char *name; /* with underscores; as a flag it is spelt with dashes */
    enum option_type type;
    size_t offset;
    const char *preset; /* the default, as a user would type it; NULL leaves the value zeroed */
    double least, most;
    const char *const *choices; /* ends with NULL */
    const char *value_name;     /* for --help: "FILE" */
    const char *help;
    /* For a flag that stands for `--set KEY=VALUE`: the KEY. Its offset is then that of --set's list. */
    const char *sets;
    /* For OPTION_TEXT with a form of its own: refuses a value, unless it is empty, that lacks that form. */
    int (*check)(const char *text, struct error *error);
    bool binding;   /* it shapes the results, so a stored state keeps the value that it began with */
    bool is_local;  /* it concerns one command alone, like a path, and is not stored with the topology */
    bool is_secret; /* it may hold a password, and is neither stored nor shown */
    /* For OPTION_MAP. */
    bool is_one_entry;     /* so a new entry takes the place of the stored one, whatever its name */
    bool has_alternatives; /* a name may have several values, of which the first that fits is used */
};

/* Sets every default in zeroed `settings`. Release them with options_free. */
void options_preset(const struct option *table, void *settings);
void options_free(const struct option *table, void *settings);

/* Takes dashes for underscores. NULL if there is no such option. */
const struct option *options_find(const struct option *table, const char *name);
void options_add_names(const struct option *table, struct text_list *names);

/* Replaces the value. The error says what the option takes, and leaves naming it to the caller. */
int option_parse(const struct option *option, void *settings, const char *text, struct error *error);

/* Replaces the value with that of a command line, which has one of `texts` for each use of the option. Those
 * of a list or a map add up. Any other option must have the same text each time. */
int option_parse_uses(const struct option *option, void *settings, const struct text_list *texts,
                      struct error *error);
/* The same for settings that a state has stored, where a map keeps the entries that are not named again.
 * "NAME=" removes an entry, and an empty text removes all. */
int option_amend(const struct option *option, void *settings, const struct text_list *texts,
                 struct error *error);
/* The rule for "any other option", for a setting that no table has. */
int option_require_one_value(const struct text_list *texts, struct error *error);

/* The list behind an OPTION_LIST, OPTION_MAP or OPTION_REPEATED. */
struct text_list *option_list(const struct option *option, void *settings);

/* Appends an item of a list, or a name or value of a map, in double quotes if it needs them. */
void option_append_item(struct buffer *out, const char *item, bool is_name);

/* Appends the value as a user would type it. */
void option_format(const struct option *option, const void *settings, struct buffer *out);

/* All the values, for another process: an object of strings, and of arrays of them for the lists. */
json_t *options_to_json(const struct option *table, void *settings);
/* Fills zeroed `settings`. What the object leaves out gets its default. */
int options_from_json(const struct option *table, void *settings, const json_t *json, struct error *error);
