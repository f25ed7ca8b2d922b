/* Without a schema, a change event's date is a bare count of days, and its decimal a text in Base64. Nothing
 * in the event tells these from a real number or text, so the user must. */
#pragma once

#include "formats/messages/connect.h"

/* Fails if the value's type is unknown, and it may stand for something else than itself. `is_in_key` says
 * that the column is part of the table's key. */
int untyped_check(const char *column, struct connect_value value, bool is_in_key, struct error *error);
