/* The cpf bolt's stored state, used as the central registry of who has been seen. These functions only read,
 * so the topology may be running. Confirming and exporting fail on a state that has checked no CPF. */
#pragma once

#include "bolts/cpf/state.h"
#include "common/bolt.h"
#include "cpf/build.h"

/* The paper's second queue: settles the CPFs that a post's file could not clear. Prints a CSV row for each
 * entry of `operands` (see list_walk_operands): present, absent or invalid, and the record that holds it. */
int registry_confirm(struct store *store, const struct schema *schema, const struct text_list *operands,
                     const struct list_settings *settings, FILE *out, struct error *error);

/* Writes a CPF file of everyone in the state, by dose if the state goes by dose. */
int registry_export(struct store *store, const struct schema *schema, const struct cpf_recipe *recipe,
                    struct error *error);

/* The bolt's `list_verdicts`. Verdicts are not stored: a record is a duplicate if another holds its key. The
 * cells are the id, CPF, status, holder's id, reason and dose. The figures are JSON null if nothing was
 * checked. */
json_t *registry_list_verdicts(const struct verdict_request *request, struct error *error);
