/* Guesses an input's dialect and finds its columns, or refuses it. */
#pragma once

#include "formats/dialect.h"
#include "formats/sample.h"

/* `dialect` comes with what the decoder found, and is otherwise zeroed, as is `columns`. Free both whatever
 * the result. */
enum sniff_result sniff(struct sample sample, const struct reading *reading, struct dialect *dialect,
                        struct text_list *columns, struct error *error);
