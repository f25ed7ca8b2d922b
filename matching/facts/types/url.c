/* A set of web addresses: a word "host/path" for each, without its scheme, "www", tracking codes and
 * punctuation. */
#include <strings.h>

#include "matching/compare/compare.h"
#include "matching/compare/spelling.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"

#define SEPARATORS " \t\n,;|<>\"()[]"
#define SHORTEST_WITH_SLIP 12

enum {
    EQUAL,
    ONE_EDIT,
    CONTAINED, /* a site, and one of its pages */
    SAME_HOST, /* two pages of one site, which may be a platform that many use */
    DIFFERENT,
};

static const struct level levels[] = {
    [EQUAL] = LEVEL("equal", 0.7, 0.005, SAME),
    [ONE_EDIT] = LEVEL("one_edit", 0.02, 0.002, SLIP),
    [CONTAINED] = LEVEL("contained", 0.12, 0.003, PARTIAL),
    [SAME_HOST] = LEVEL("same_host", 0.04, 0.02, PARTIAL),
    [DIFFERENT] = LEVEL("different", 0.12, 0, NONE),
};

static struct cell host_of(struct cell address)
{
    return words_take_until(&address, '/');
}

static struct agreement compare_addresses(struct field field, struct cell a, struct cell b)
{
    struct cell x = host_of(a), y = host_of(b);
    if (cells_identical(x, y))
        return agreement_of(x.length == a.length || y.length == b.length ? CONTAINED : SAME_HOST,
                            rarity_of(field, cell_beginning(a.length > b.length ? a : b, x.length + 1)));
    return x.length >= SHORTEST_WITH_SLIP && cells_one_edit_apart(a, b) && !cells_differ_only_in_digits(a, b)
               ? near_agreement(field, ONE_EDIT, a, b)
               : agreement_at(DIFFERENT);
}

static struct agreement compare_urls(struct field field, struct cell a, struct cell b)
{
    return compare_sets(field, a, b, compare_addresses);
}

/* The host with its slash, so that the count says how many records have some page there. */
static struct cell host_of_page(struct cell cell)
{
    struct cell address = cell_first_word(cell), host = host_of(address);
    return host.length < address.length ? cell_beginning(address, host.length + 1) : NO_CELL;
}

static void add_keys(struct keyring *keyring, uint32_t fact)
{
    for (struct cell rest = keyring->cells[fact]; rest.length;) {
        struct cell address = cell_take_word(&rest);
        keyring_add_value(keyring, address);
        keyring_add_value(keyring, host_of(address));
    }
}

static const struct fact_type url_fact = {
    .name = "url",
    .traits = FACT_SINGLE | FACT_OF_OCCUPANT | FACT_CONTACT,
    LEVELS(levels),
    .sharing = {[RIVAL_NEIGHBOUR] = SHARED_SELDOM,
                [RIVAL_BRANCH] = SHARED_MOSTLY,
                [RIVAL_LOOK_ALIKE] = SHARED_SELDOM},
    .compare = compare_urls,
    .add_keys = add_keys,
    .counted_part = host_of_page,
};

static struct cell without_prefix(struct cell text, const char *prefix)
{
    uint32_t length = (uint32_t)strlen(prefix);
    return text.length > length && !strncasecmp(text.text, prefix, length)
               ? cell_end(text, text.length - length)
               : text;
}

static struct cell without_scheme(struct cell text)
{
    return without_prefix(without_prefix(without_prefix(text, "http://"), "https://"), "www.");
}

static void append_address(struct buffer *out, struct cell address, struct buffer *scratch)
{
    address = without_scheme(words_take_until(&address, '#'));
    struct cell rest = address, before_query = words_take_until(&rest, '?'), host = host_of(before_query),
                path = cell_end(address, address.length - host.length);
    const char *tracking = memmem(path.text, path.length, "utm_", strlen("utm_"));
    path = cell_beginning(path, tracking ? (uint32_t)(tracking - path.text) : path.length);
    if (!memchr(host.text, '.', host.length) || !cell_fold(scratch, host.text, host.length).length)
        return;
    buffer_append(out, " ", out->size > 0);
    cell_append_joined(out, cell_of(scratch));
    path = cell_fold(scratch, path.text, path.length);
    if (!path.length || (cell_count_words(path) <= 2 && cell_is(cell_first_word(path), "index")))
        return;
    buffer_append_byte(out, '/');
    cell_append_joined(out, path);
}

static void read_urls(const struct role_input *input)
{
    const char *text = input->text;
    for (size_t length; *(text += strspn(text, SEPARATORS)); text += length) {
        length = strcspn(text, SEPARATORS);
        append_address(input->own, (struct cell){text, (uint32_t)length}, input->scratch);
    }
}

static bool looks_like(const struct sampled_value *value)
{
    struct cell text = cell_of_text(value->text);
    return without_scheme(text).length < text.length && !strchr(value->text, ' ');
}

/* Under a header, a bare "example.org" is one too. */
static bool fits(const struct column_stats *column)
{
    uint32_t dotted = 0;
    for (size_t i = 0; i < column->values.count; i++)
        dotted += strchr(column->values.items[i].written, '.') ? column->values.items[i].count : 0;
    return 2 * dotted > column->filled && column->shapes[SHAPE_DIGITS] < 0.5;
}

static bool recognises(const struct column_stats *column)
{
    return column_share(column, &url_role) > 0.5;
}

const struct role url_role = {
    .name = "url",
    .traits = ROLE_IDENTIFIES | ROLE_SHARED_BY_FEW | ROLE_NOT_IN_WHOLE | ROLE_OFTEN_OF_ROW,
    .headers = "url, uri, website, web site, web, homepage, home page, web address, domain, link, site web, "
               "sitio web, pagina web, dominio, webseite, internet",
    .looks_like = looks_like,
    .fits = fits,
    .recognises = recognises,
    .specificity = 95,
    .fact = &url_fact,
    .read = read_urls,
};
