/* Asking a CPF file about many CPFs. */
#pragma once

#include "cpf/list.h"

/* Prints "cpf,status" and then a line for each entry of `operands` (see list_walk_operands): absent, maybe,
 * present or invalid. The answers go out whenever the input pauses, so a program can ask through a pipe. */
int cpf_check(const char *path, const struct text_list *operands, const struct list_settings *settings,
              FILE *out, struct error *error);
