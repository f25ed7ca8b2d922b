#include "formats/misspelling.h"

#include <ctype.h>

#include "common/base/log.h"
#include "formats/names.h"

#define SHORTEST_WITH_A_SLIP 4

/* A letter added, dropped, changed, or swapped with the next. Keys that differ in a digit or in their first
 * letter, as address1 and address2 or fname and lname do, are meant to differ. */
static bool are_a_slip_apart(const char *a, const char *b)
{
    if (*a != *b || strlen(a) < SHORTEST_WITH_A_SLIP - 1 || strlen(b) < SHORTEST_WITH_A_SLIP)
        return false;
    for (; *a && *a == *b; a++)
        b++;
    if (isdigit((unsigned char)*a) || isdigit((unsigned char)*b))
        return false;
    return (*a && !strcmp(a + 1, b)) || (*b && !strcmp(a, b + 1)) || (*a && *b && !strcmp(a + 1, b + 1)) ||
           (*a && *b && a[0] == b[1] && a[1] == b[0] && !strcmp(a + 2, b + 2));
}

int misspelling_check(const char *name, const struct text_list *unread, struct error *error)
{
    struct buffer typed = {0}, key = {0};
    const char *meant = NULL;
    names_bare(name, &typed);
    for (size_t i = 0; typed.size && !meant && i < unread->count; i++)
        if (!strcmp(typed.bytes, names_bare(unread->items[i], &key)) ||
            are_a_slip_apart(typed.bytes, key.bytes))
            meant = unread->items[i];
    buffer_free(&typed);
    buffer_free(&key);
    char shown[100];
    return meant
               ? error_set(error, STATUS_USAGE,
                           "there is no key \"%s\", which --columns names; did you mean \"%s\"? If the rows "
                           "have both, name both",
                           name, text_printable(meant, shown, sizeof shown))
               : 0;
}

void misspelling_warn(const char *input, const char *name, uint64_t row_count)
{
    log_warning("%s: --columns names \"%s\", and no row has that key (of %s read so far); check its spelling",
                input, name, text_grouped(row_count).text);
}
