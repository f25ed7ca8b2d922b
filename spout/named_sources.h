/* A named source is one system that feeds the state, such as a shop or a billing database. Its records' ids
 * begin with its name and a colon. It has its own values of the options that differ from system to system, in
 * a `struct spout_settings` of which no other option is in use. The spout's own values serve the inputs that
 * have no name. */
#pragma once

#include "spout/settings.h"

/* The options that a source has of its own. */
const struct option *named_source_options(void);

/* The new source starts with the spout's values if it `inherits`, and otherwise with the defaults. */
struct spout_settings *named_source_add(struct spout_settings *spout, const char *name, bool inherits);
/* NULL if there is none. */
struct spout_settings *named_source_find(const struct spout_settings *spout, const char *name);
void named_sources_free(struct spout_settings *spout);

/* Each gives the spout's own settings where no source has been named: by `source`, or by the id. */
const struct spout_settings *named_source_in_use(const struct spout_settings *spout);
const struct spout_settings *named_source_of_id(const struct spout_settings *spout, const char *id);

/* Whether `text`, a record's id or an input's label, begins with the source's name and a colon. */
bool named_source_prefixes(const struct spout_settings *source, const char *text);

/* Adds what the state remembers of its sources, where the topology in hand does not say otherwise. */
void named_sources_recall(struct spout_settings *spout, const struct spout_settings *stored);

/* The files of a command line take the place of all those that the topology lists. */
void named_sources_replace_inputs(struct spout_settings *spout, char *const *paths, size_t count);
/* Adds the files that the spout will read, in their order. */
void named_sources_list_inputs(const struct spout_settings *spout, struct text_list *paths);
/* Whether the files that a source lists are read. With `source` set, only that one's are. */
bool named_source_is_read(const struct spout_settings *spout, const struct spout_settings *source);
