/* Sets of CPFs on disk; format.h gives the layout. A file that is missing, cut or damaged is an error with
 * STATUS_USAGE. */
#pragma once

#include "cpf/set.h"

/* A file mapped into memory. Zeroed, it is closed. */
struct cpf_file {
    const char *path;
    struct cpf_set about; /* its layers have no bits */
    const uint8_t *bytes, *entries;
    size_t size, index_start, block_count;
};

/* Takes about the same time whatever the file's size. `path` must outlive it. */
int cpf_file_open(struct cpf_file *file, const char *path, struct error *error);
/* Also after a failure to open. */
void cpf_file_close(struct cpf_file *file);

/* Checks every block. */
int cpf_file_verify(const struct cpf_file *file, struct error *error);

/* Answers from the blocks that the question needs, which it checks first. `layer` is one of `about`'s. */
int cpf_file_has(const struct cpf_file *file, const struct cpf_layer *layer, uint32_t base, bool *found,
                 struct error *error);

/* Fills in `set` from the whole file. Free it even after a failure. */
int cpf_file_load(const struct cpf_file *file, struct cpf_set *set, struct error *error);
/* Adds the file's bits to a set of the same shape. */
int cpf_file_add_to(const struct cpf_file *file, struct cpf_set *set, struct error *error);

/* Puts the set in the place of `path`, whole or not at all, and brings its `ones` and editions up to date.
 * A new file is for its owner's eyes only; one that is replaced keeps its permissions. */
int cpf_set_save(struct cpf_set *set, const char *path, struct error *error);
