/* E-mail addresses, reduced to the mailbox that they reach. */
#pragma once

#include "matching/words.h"

/* Appends a word "local@domain" for each address in the text, in lower case and without a +tag or any
 * punctuation in the local part. Addresses such as noemail@... and test@... are left out. Text with no @ is
 * taken for an address that has lost it, if it has a dot. */
void emails_append(struct buffer *out, const struct words *words, const char *text);

static inline struct cell email_local_part(struct cell address)
{
    return words_take_until(&address, '@');
}
