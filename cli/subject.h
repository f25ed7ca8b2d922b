/* The state that a command looks into: a stored one, or one made on the spot by running a topology over
 * input files. The second lives in a private Redis and leaves nothing behind. */
#pragma once

#include "cli/input_flags.h"
#include "cli/stored.h"

/* A command's settings struct begins with this. */
struct subject_flags {
    struct topology_flags topology;
    struct stored_flags stored;
};

#define SUBJECT_FLAGS                                                                                        \
    STORED_FLAGS(offsetof(struct subject_flags, stored)), TOPOLOGY_FLAG,                                     \
        SETTING_FLAG("id", "spout.id_column", "COL", "the id column"),                                       \
        SETTING_FLAG("truth", "spout.truth_column", "COL",                                                   \
                     "the column that says who is who, which is no evidence"),                               \
        EVIDENCE_FLAGS,                                                                                      \
        SWITCH_FLAG("prefix_ids", "spout.prefix_ids", "write ids as FILE:id, for inputs whose ids collide"), \
        LINK_FLAGS, ROLE_FLAGS, SET_FLAG

struct subject {
    struct store *store;
    const struct state *state;
    const struct snapshot_file *snapshot; /* or NULL */
};

typedef int subject_user(const struct subject *subject, const void *context, struct error *error);

/* Opens the subject, calls `use`, and closes it. */
int subject_visit(const struct subject_flags *flags, char *const *inputs, size_t input_count,
                  subject_user *use, const void *context, struct error *error);
