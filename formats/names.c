#include "formats/names.h"

#include <ctype.h>

#include "common/containers/hash.h"
#include "common/text/terms.h"

const char *names_bare(const char *name, struct buffer *bare)
{
    bare->size = 0;
    terms_append(bare, name, strlen(name));
    size_t kept = 0;
    for (size_t i = 0; i < bare->size; i++)
        if (bare->bytes[i] != ' ')
            bare->bytes[kept++] = bare->bytes[i];
    bare->size = kept;
    return buffer_text(bare);
}

/* What is compared: the bare name, or for one with no letters the name as it is, since "-1" is not "1". */
static const char *spelling_of(const char *name, struct buffer *bare)
{
    if (!strncmp(name, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        name += strlen(BYTE_ORDER_MARK);
    const char *folded = names_bare(name, bare);
    return folded[strspn(folded, "0123456789")] ? folded : name;
}

static void digest(struct names *names, const char *spelling)
{
    uint64_t hash = hash_bytes(spelling, strlen(spelling));
    names->count++;
    names->in_order += hash * names->count;
    names->in_any_order += hash;
    names->name_bits |= UINT64_C(1) << hash % 64;
}

void names_add(struct names *names, const char *name)
{
    struct buffer bare = {0};
    const char *spelling = spelling_of(name, &bare);
    digest(names, spelling);
    unsigned char initial = (unsigned char)*spelling;
    names->initials[(unsigned char)*name] = names->initials[(unsigned char)*BYTE_ORDER_MARK] = true;
    names->initials[initial] = names->initials[toupper(initial)] = true;
    if (!isascii(*name))
        memset(names->initials + 0x80, true, 0x80);
    buffer_free(&bare);
}

static enum names_match match_spellings(const struct names *names, const struct row *row)
{
    struct names cells = {0};
    struct buffer bare = {0};
    while (cells.count < names->count && !(cells.name_bits & ~names->name_bits))
        digest(&cells, spelling_of(row_cell(row, cells.count), &bare));
    buffer_free(&bare);
    if (cells.in_any_order != names->in_any_order)
        return NAMES_DIFFER;
    return cells.in_order == names->in_order ? NAMES_REPEATED : NAMES_REORDERED;
}

enum names_match names_match(const struct names *names, const struct row *row)
{
    if (!names->count || row->starts.count < names->count)
        return NAMES_DIFFER;
    for (size_t column = 0; column < names->count; column++)
        if (!names->initials[(unsigned char)*row_cell(row, column)])
            return NAMES_DIFFER;
    return match_spellings(names, row);
}
