/* CPF files as a user handles them: the checks before one is consulted, combined or replaced, with messages
 * that say what to do. set_file.h reads and writes the bytes. */
#pragma once

#include "cpf/set_file.h"

/* As cpf_file_open, but refuses a delta, which lacks most CPFs and would call them absent. Unless `dose` is
 * NULL, it also refuses a file that does not tell doses apart. */
int cpf_file_open_for(struct cpf_file *file, const char *path, const char *dose, struct error *error);

/* Free `set` even after a failure. */
int cpf_load_whole_file(const char *path, struct cpf_set *set, struct error *error);

/* Fails unless a bit stands for the same CPFs in both sets, which is needed to combine them. */
int cpf_require_same_shape(const struct cpf_set *a, const char *a_path, const struct cpf_set *b,
                           const char *b_path, struct error *error);

/* Fails unless --out is given, and names nothing yet or a file of the kind that will replace it. */
int cpf_require_output(const char *path, bool is_delta, struct error *error);

/* Waits for other commands that are changing the file. Returns a descriptor to close afterwards, or -1. */
int cpf_lock_file(const char *path, struct error *error);

/* Saves the set, says what it holds, and warns if a Bloom filter is past its capacity. */
int cpf_save_and_announce(struct cpf_set *set, const char *path, struct error *error);
