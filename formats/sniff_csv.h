#pragma once

#include "formats/dialect.h"
#include "formats/sample.h"

/* As sniff, for text that is known to be CSV. `dialect->header_bytes` counts from the start of this sample.
 */
enum sniff_result sniff_csv(struct sample sample, const struct reading *reading, struct dialect *dialect,
                            struct text_list *columns, struct error *error);

/* Reads the value of --separator. */
int sniff_csv_parse_separator(const char *text, char *separator, struct error *error);
