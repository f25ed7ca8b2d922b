/* What the commands that open and write CPF files have in common. */
#pragma once

#include "cpf/set_file.h"

/* As cpf_file_open, but a delta is refused: whoever is missing from it is not absent. */
int open_whole_file(struct cpf_file *file, const char *path, struct error *error);

/* Free `set` even after a failure. */
int load_whole_file(const char *path, struct cpf_set *set, struct error *error);

/* Fails if there is a --dose and the file does not go by dose. */
int require_doses_if_asked(const struct cpf_file *file, const char *dose, struct error *error);

/* Fails unless their bits mean the same. */
int require_same_shape(const struct cpf_set *a, const char *a_path, const struct cpf_set *b,
                       const char *b_path, struct error *error);

/* Fails unless --out is given, and names nothing yet or a file of the kind that will replace it. */
int require_output(const char *path, bool is_delta, struct error *error);

/* Waits for other commands that are changing the file. Returns a descriptor to close afterwards, or -1. */
int lock_file(const char *path, struct error *error);

/* Saves the set, says what it holds, and warns if a Bloom filter is past its capacity. */
int save_and_tell(struct cpf_set *set, const char *path, struct error *error);
