/* A set of e-mail addresses, each reduced to the mailbox that it reaches: a word "local@domain", in lower
 * case and without a +tag or any punctuation. */
#include "matching/compare/compare.h"
#include "matching/compare/spelling.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"

#define SEPARATORS " \t\n,;|/<>\"()[]"
#define LONG_ADDRESS 18
#define SHORTEST_OWN_MAILBOX 6 /* "info" and "maria" are everyone's */

enum {
    EQUAL,
    ONE_EDIT,
    VARIANT, /* the same mailbox at another provider */
    TWO_EDITS,
    SIMILAR, /* three edits, in a long address */
    DIFFERENT,
};

// clang-format off
static const struct level levels[] = {
    [EQUAL]     = LEVEL("equal",     0.65,  0.005, SAME),
    [ONE_EDIT]  = LEVEL("one_edit",  0.04,  0.002, SLIP),
    [VARIANT]   = LEVEL("variant",   0.05,  0.002, SLIP),
    [TWO_EDITS] = LEVEL("two_edits", 0.01,  0.005, SLIP),
    [SIMILAR]   = LEVEL("similar",   0.001, 0.004, PARTIAL),
    [DIFFERENT] = LEVEL("different", 0.25,  0,     NONE),
};
// clang-format on

enum {
    USES_GIVEN,
    USES_FAMILY,
};

static struct cell local_part(struct cell address)
{
    return words_take_until(&address, '@');
}

static struct agreement compare_mailboxes(struct field field, struct cell a, struct cell b)
{
    struct cell x = local_part(a), y = local_part(b);
    struct spelling one, other;
    spelling_read(&one, a);
    spelling_read(&other, b);
    /* Namesakes' mailboxes differ in just their digits, so that is no typing error. */
    if (cells_identical(x, y) || !cells_differ_only_in_digits(a, b)) {
        if (spellings_within(&one, &other, 1))
            return near_agreement(field, ONE_EDIT, a, b);
        if (spellings_within(&one, &other, 2))
            return near_agreement(field, TWO_EDITS, a, b);
        if (min_u32(a.length, b.length) >= LONG_ADDRESS && spellings_within(&one, &other, 3))
            return near_agreement(field, SIMILAR, a, b);
    }
    return cells_identical(x, y) && x.length >= SHORTEST_OWN_MAILBOX ? near_agreement(field, VARIANT, a, b)
                                                                     : agreement_at(DIFFERENT);
}

/* Whether no letter of the mailbox is left when those of the name, or its initials, are taken out. */
static bool spells_name(struct cell address, struct cell given, struct cell family)
{
    struct cell mailbox = local_part(address), names[] = {given, family};
    uint32_t spelt = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t found = names[i].length > 0;
        for (struct cell rest = names[i]; rest.length;) {
            struct cell word = cell_take_word(&rest);
            if (memmem(mailbox.text, mailbox.length, word.text, word.length))
                found = max_u32(found, word.length);
        }
        spelt += found;
    }
    return spelt >= mailbox.length;
}

static bool begins_with_name(struct cell address, struct cell given)
{
    return given.length >= SHORTEST_OWN_MAILBOX - 2 && cell_begins_with(address, given) &&
           !cell_count_digits(local_part(address));
}

/* The same mailbox at two providers says nothing more where it only spells the name. Nor does a desk's, whose
 * rows have no name. */
static struct agreement compare_emails(struct field field, struct cell a, struct cell b)
{
    struct agreement agreement = compare_sets(field, a, b, compare_mailboxes);
    struct field given = field_used(field, USES_GIVEN), family = field_used(field, USES_FAMILY);
    if (agreement.level == VARIANT && given.fact != NO_FACT && family.fact != NO_FACT &&
        ((!field_a(given).length && !field_b(given).length && !cell_count_digits(local_part(a))) ||
         begins_with_name(a, field_a(given)) || begins_with_name(b, field_b(given)) ||
         spells_name(a, field_a(given), field_a(family)) || spells_name(b, field_b(given), field_b(family))))
        return agreement_at(LEVEL_MISSING);
    return agreement;
}

static void add_keys(struct keyring *keyring, uint32_t fact)
{
    for (struct cell rest = keyring->cells[fact]; rest.length;) {
        struct cell address = cell_take_word(&rest);
        keyring_add_value(keyring, address);
        keyring_add_value(keyring, local_part(address));
    }
}

const struct fact_type email_fact = {
    .name = "email",
    .traits = FACT_SINGLE | FACT_OF_OCCUPANT | FACT_UNIQUE | FACT_CONTACT | FACT_PROVES,
    LEVELS(levels),
    .sharing = {[RIVAL_RELATIVE] = SHARED_SOMETIMES,
                [RIVAL_TWIN] = SHARED_SELDOM,
                [RIVAL_NEIGHBOUR] = SHARED_SELDOM,
                [RIVAL_LOOK_ALIKE] = SHARED_SELDOM},
    .uses = {[USES_GIVEN] = &given_fact, [USES_FAMILY] = &family_fact},
    .compare = compare_emails,
    .add_keys = add_keys,
};

static void append_plain(struct buffer *out, const char *text, const char *end)
{
    for (; text < end; text++)
        if (is_digit(*text) || *text & 0x80)
            buffer_append_byte(out, *text);
        else if ((*text | 32) >= 'a' && (*text | 32) <= 'z')
            buffer_append_byte(out, (char)(*text | 32));
}

/* Addresses such as noemail@... and test@... are left out. */
static void append_address(struct buffer *out, const struct words *words, const char *text, size_t length)
{
    const char *end = text + length, *at = memrchr(text, '@', length), *local_end = at ? at : end;
    const char *tag = memchr(text, '+', (size_t)(local_end - text));
    size_t before = out->size;
    if (before)
        buffer_append_byte(out, ' ');
    size_t start = out->size;
    append_plain(out, text, tag ? tag : local_end);
    struct cell local = {buffer_text(out) + start, (uint32_t)(out->size - start)};
    if (!local.length || words_have(words, WORDS_FILLERS, local) || cell_is(local, "no") ||
        cell_is(local, "na")) {
        out->size = before;
    } else if (at) {
        buffer_append_byte(out, '@');
        append_plain(out, at, end);
    }
}

/* Text with no @ is taken for an address that has lost it, if it has a dot. A phone that was typed into this
 * column goes where it belongs. */
static void read_emails(const struct role_input *input)
{
    const char *text = input->text;
    char mark = strchr(text, '@') ? '@' : '.';
    if (mark != '@' && cell_count_digits(input->folded) * 2 >= input->folded.length) {
        struct role_input stray = *input;
        stray.own = input->texts[0];
        phone_role.read(&stray);
        return;
    }
    for (size_t length; *(text += strspn(text, SEPARATORS)); text += length) {
        length = strcspn(text, SEPARATORS);
        if (!strncmp(text, "mailto:", strlen("mailto:")))
            length = strlen("mailto:");
        else if (memchr(text, mark, length))
            append_address(input->own, input->words, text, length);
    }
}

static bool looks_like(const struct sampled_value *value)
{
    const char *at = strchr(value->text, '@');
    return at && at > value->text && strchr(at, '.');
}

static bool fits(const struct column_stats *column)
{
    return column_share(column, &email_role) > 0.2;
}

static bool recognises(const struct column_stats *column)
{
    return column_share(column, &email_role) > 0.6;
}

const struct role email_role = {
    .name = "email",
    .traits = ROLE_IDENTIFIES | ROLE_SHARED_BY_FEW | ROLE_UNMISTAKABLE,
    .headers = "email, e mail, emails, mail, correo, correio, courriel, email address, e mail address, "
               "mail address, correo electronico, correio eletronico, endereco eletronico",
    .looks_like = looks_like,
    .fits = fits,
    .recognises = recognises,
    .specificity = 100,
    .fact = &email_fact,
    .writes = {&phone_fact},
    .read = read_emails,
};
