/* A postal address: a street, a house, a flat, a postcode, and areas such as a town. values/address.c takes a
 * line of an address apart. */
#include "matching/values/address.h"

#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/code.h"
#include "matching/values/name.h"

#define MOST_STREET_WORDS 12
#define AT_HOME [RIVAL_RELATIVE] = SHARED_ALWAYS, [RIVAL_TWIN] = SHARED_ALWAYS

enum house_level {
    HOUSE_EQUAL,
    HOUSE_ONE_EDIT,
    HOUSE_TWO_EDITS,
    HOUSE_CONTAINED, /* "12" and "12b" may be one house */
    HOUSE_NEAR,      /* within ten */
    HOUSE_DIFFERENT,
};

enum door_level {
    DOOR_EQUAL,
    DOOR_CONTAINED,
    DOOR_DIFFERENT,
};

// clang-format off
static const struct level house_levels[] = {
    [HOUSE_EQUAL]     = LEVEL("equal",     0.88, 0.005, SAME),
    [HOUSE_ONE_EDIT]  = LEVEL("one_edit",  0.05, 0.002, SLIP),
    [HOUSE_TWO_EDITS] = LEVEL("two_edits", 0.01, 0.005, SLIP),
    [HOUSE_CONTAINED] = LEVEL("contained", 0.02, 0.003, PARTIAL),
    [HOUSE_NEAR]      = LEVEL("near",      0.01, 0.005, PARTIAL),
    [HOUSE_DIFFERENT] = LEVEL("different", 0.03, 0,     NONE),
};

#define DOOR_LEVELS(equal, contained, different) { \
    [DOOR_EQUAL]     = LEVEL("equal",     equal,     0.005, SAME), \
    [DOOR_CONTAINED] = LEVEL("contained", contained, 0.003, PARTIAL), \
    [DOOR_DIFFERENT] = LEVEL("different", different, 0,     NONE)}
// clang-format on

static const struct level unit_levels[] = DOOR_LEVELS(0.95, 0.02, 0.02),
                          door_levels[] = DOOR_LEVELS(0.98, 0.005, 0.001),
                          street_levels[] = TEXT_LEVELS(0.7, 0.03), area_levels[] = TEXT_LEVELS(0.8, 0.04),
                          postcode_levels[] = CODE_LEVELS(0.88, 0.03);

static bool differ_by_a_letter(struct cell a, struct cell b)
{
    return cell_number(a) && cell_number(a) == cell_number(b) &&
           (cell_count_digits(a) == a.length || cell_count_digits(b) == b.length);
}

/* Number 12 is no slip for number 14, since the neighbours live there. */
static struct agreement compare_houses(struct field field, struct cell a, struct cell b)
{
    static const uint8_t of_codes[] = {[CODE_ONE_EDIT] = HOUSE_ONE_EDIT,
                                       [CODE_TWO_EDITS] = HOUSE_TWO_EDITS,
                                       [CODE_CONTAINED] = HOUSE_CONTAINED,
                                       [CODE_DIFFERENT] = HOUSE_DIFFERENT};
    if (differ_by_a_letter(a, b))
        return near_agreement(field, HOUSE_CONTAINED, a, b);
    if (cell_number(a) <= cell_number(b) + 10 && cell_number(b) <= cell_number(a) + 10)
        return near_agreement(field, HOUSE_NEAR, a, b);
    return agreement_among(compare_codes(field, a, b), of_codes);
}

/* For a number in which no slip can be told from another door. */
static struct agreement compare_doors(struct field field, struct cell a, struct cell b)
{
    return differ_by_a_letter(a, b) ? near_agreement(field, DOOR_CONTAINED, a, b)
                                    : agreement_at(DOOR_DIFFERENT);
}

static struct agreement compare_postcodes(struct field field, struct cell a, struct cell b)
{
    if (min_u32(a.length, b.length) >= 3 && max_u32(a.length, b.length) > min_u32(a.length, b.length) + 1 &&
        (cell_begins_with(a, b) || cell_begins_with(b, a)))
        return near_agreement(field, CODE_CONTAINED, a, b);
    return compare_codes(field, a, b);
}

enum {
    USES_STREET,
    USES_FAMILY,
};

static void add_house_keys(struct keyring *keyring, uint32_t fact)
{
    char room[SOUND_MOST_BYTES];
    struct cell street = facts_used_cell(keyring->facts, keyring->cells, fact, USES_STREET),
                family = facts_used_cell(keyring->facts, keyring->cells, fact, USES_FAMILY),
                first = cell_first_word(street);
    uint64_t house = key_part(keyring->cells[fact]);
    keyring_add_pair(keyring, house,
                     key_part(cell_beginning(street, 2)) + key_part(cell_beginning(family, 1)));
    keyring_add_pair(keyring, house, first.length > 1 ? key_part(name_sound(first, room)) : 0);
}

#define HOUSE                                                                                                \
    .name = "house", .address_part = ADDRESS_HOUSE, .traits = FACT_SINGLE | FACT_OF_ADDRESS,                 \
    .sharing = {AT_HOME, [RIVAL_NEIGHBOUR] = {0.1, 0.02, 0.15}, [RIVAL_BRANCH] = SHARED_NEVER,               \
                [RIVAL_LOOK_ALIKE] = SHARED_SELDOM},                                                         \
    .uses = {[USES_STREET] = &street_fact, [USES_FAMILY] = &family_fact}, .add_keys = add_house_keys
#define UNIT                                                                                                 \
    .name = "unit", .address_part = ADDRESS_FLAT, .traits = FACT_SINGLE | FACT_OF_ADDRESS,                   \
    .sharing = {AT_HOME, [RIVAL_NEIGHBOUR] = SHARED_SELDOM, [RIVAL_BRANCH] = SHARED_NEVER,                   \
                [RIVAL_LOOK_ALIKE] = SHARED_SELDOM},                                                         \
    .compare = compare_doors
#define STREET                                                                                               \
    .name = "street", .address_part = ADDRESS_STREET,                                                        \
    .traits = FACT_OF_ADDRESS | FACT_UMLAUTS | FACT_CONTACT, LEVELS(street_levels),                          \
    .sharing = {AT_HOME, [RIVAL_NEIGHBOUR] = SHARED_ALWAYS, [RIVAL_BRANCH] = SHARED_SELDOM,                  \
                [RIVAL_LOOK_ALIKE] = SHARED_SELDOM},                                                         \
    .swap_group = SWAP_WORDS, .swapped = TEXT_SWAPPED, .compare = compare_texts

/* Where the address is all that there is to a row, another number or street is another row. */
static const struct fact_type own_house = {HOUSE, LEVELS(door_levels), .most_different = 0.005,
                                           .compare = compare_doors},
                              own_unit = {UNIT, LEVELS(door_levels), .most_different = 0.005},
                              own_street = {STREET, .most_different = 0.005};

const struct fact_type house_fact = {HOUSE, LEVELS(house_levels), .most_different = 0.3,
                                     .compare = compare_houses, .for_addresses = &own_house};
const struct fact_type unit_fact = {UNIT, LEVELS(unit_levels), .most_different = 0.3,
                                    .for_addresses = &own_unit};
const struct fact_type street_fact = {STREET, .most_different = 0.3, .for_addresses = &own_street};

const struct fact_type postcode_fact = {
    .name = "postcode",
    .address_part = ADDRESS_POSTCODE,
    .traits = FACT_SINGLE | FACT_OF_ADDRESS,
    LEVELS(postcode_levels),
    .sharing = {AT_HOME, [RIVAL_NEIGHBOUR] = SHARED_MOSTLY, [RIVAL_BRANCH] = SHARED_SOMETIMES,
                [RIVAL_LOOK_ALIKE] = SHARED_SOMETIMES},
    .swap_group = SWAP_DIGITS,
    .swapped = CODE_SWAPPED,
    .compare = compare_postcodes,
};

static const struct fact_type area_fact = {
    .name = "area",
    .address_part = ADDRESS_AREA,
    .traits = FACT_OF_ADDRESS | FACT_UMLAUTS | FACT_COMMON,
    LEVELS(area_levels),
    .sharing = {AT_HOME, [RIVAL_NEIGHBOUR] = SHARED_ALWAYS},
    .swap_group = SWAP_WORDS,
    .swapped = TEXT_SWAPPED,
    .compare = compare_texts,
};

static void read_line(const struct role_input *input)
{
    address_read((struct address){input->texts[0], input->texts[1], input->texts[2], input->own},
                 input->words, input->text, input->folded, input->scratch);
}

/* A kind of street stands first or last, or else there is a house number too. */
static bool is_street(const struct sampled_value *value)
{
    struct cell cell = value->cell, words[MOST_STREET_WORDS + 1];
    if (!sampled_has(value, SHAPE_PHRASE))
        return false;
    uint32_t count = cell_split(cell, words, COUNT_OF(words));
    bool is_numbered = count > 1 && is_digit(*cell.text) && value->digits * 2 < cell.length;
    for (uint32_t i = 0; i < count && count > 1 && count <= MOST_STREET_WORDS; i++)
        if (words[i].length > 1 && (is_numbered || i + 1 == count || (!i && words[i].length > 2)) &&
            words_have(value->words, WORDS_STREET_WORDS, words[i]))
            return true;
    return (is_numbered && count <= 4) || memmem(cell.text, cell.length, "strasse", strlen("strasse"));
}

static bool has_streets(const struct column_stats *column)
{
    return column_share(column, &address_role) > 0.5;
}

/* A street keeps its number only if no other column has one. */
const struct role address_role = {
    .name = "address",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES | ROLE_MAY_BE_RARE | ROLE_STANDS_IN,
    .headers = "address, addr, street, road, endereco, logradouro, rua, morada, direccion, domicilio, "
               "calle, strasse, adresse, anschrift, indirizzo, rue, street+name, street+address, "
               "address+line, 住所, 地址, 所在地",
    .looks_like = is_street,
    .fits = column_has_few_words,
    .recognises = has_streets,
    .specificity = 54,
    .fact = &street_fact,
    .parts = {&house_fact, &unit_fact, &postcode_fact},
    .writes = {&house_fact, &unit_fact, &postcode_fact},
    .read_order = 1,
    .read = read_line,
};

static void read_house(const struct role_input *input)
{
    code_read(input->own, input->text, input->folded);
}

static bool has_short_codes(const struct column_stats *column)
{
    return column->shapes[SHAPE_LETTERS] < 0.5 && column->mean_words < 3;
}

const struct role house_number_role = {
    .name = "house_number",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES,
    .headers = "house number, house no, house num, street number, street no, street num, building number, "
               "hausnummer, numero casa, endereco+numero, address+number",
    .fits = has_short_codes,
    .fact = &house_fact,
    .part_of = &address_role,
    .read = read_house,
};

static void read_unit(const struct role_input *input)
{
    unit_append(input->own, input->words, input->folded);
}

const struct role unit_role = {
    .name = "unit",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES,
    .headers = "apartment, apt, flat, suite, complemento, apartamento, piso, unit number, flat number, "
               "apartment number, address+unit, endereco+complemento",
    .fact = &unit_fact,
    .part_of = &address_role,
    .read = read_unit,
};

/* A ZIP+4 code loses its last four digits. */
static void read_postcode(const struct role_input *input)
{
    struct cell folded = input->folded;
    if (input->own->size || digits_are_filler(folded))
        return;
    if ((folded.length == 9 || (folded.length == 10 && folded.text[5] == ' ')) &&
        cell_count_digits(folded) == 9)
        folded.length = 5;
    code_append(input->own, input->text, folded);
}

static bool is_postcode(const struct sampled_value *value)
{
    static const char *const patterns[] = {"9999",     "99999",    "99999 9999", "99999 999", "9999 999",
                                           "9999 AA",  "A9A 9A9",  "A9 9AA",     "A99 9AA",   "AA9 9AA",
                                           "AA99 9AA", "AA9A 9AA", "A9A9A9",     "A99AA",     "A999AA",
                                           "AA99AA",   "AA999AA",  "AA9A9AA",    "9999AA",    NULL};
    return sampled_fits(value, patterns);
}

const struct role postcode_role = {
    .name = "postcode",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES,
    .headers = "postcode, zip, zipcode, postal, postalcode, cep, cp, plz, postleitzahl, pincode, post "
               "code, zip code, postal code, codigo postal, code postal, address+zip, addr+zip, "
               "address+postcode, endereco+cep, 郵便番号, 邮编",
    .looks_like = is_postcode,
    .fits = has_short_codes,
    .fact = &postcode_fact,
    .part_of = &address_role,
    .read = read_postcode,
};

static void read_city(const struct role_input *input)
{
    words_unify(input->words, WORDS_STREET_WORDS, input->folded, input->own);
}

const struct role city_role = {
    .name = "city",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES | ROLE_SHARED_BY_MANY | ROLE_STANDS_IN,
    .headers = "city, town, suburb, locality, village, municipality, neighborhood, neighbourhood, "
               "district, cidade, municipio, bairro, ciudad, localidad, poblacion, barrio, colonia, "
               "comuna, ort, stadt, ville, citta, address+city, addr+city, city+name, town+name, "
               "endereco+cidade, endereco+municipio, endereco+bairro, nome+municipio, 市, 城市",
    .fits = column_has_few_words,
    .fact = &area_fact,
    .part_of = &address_role,
    .read = read_city,
};

static void read_region(const struct role_input *input)
{
    struct cell listed = words_find(input->words, WORDS_REGIONS, input->folded);
    cell_append(input->own, listed.length ? listed : input->folded);
}

static bool is_region(const struct sampled_value *value)
{
    return words_have(value->words, WORDS_REGIONS, value->cell);
}

static bool has_regions(const struct column_stats *column)
{
    return column_share(column, &region_role) > 0.7;
}

const struct role region_role = {
    .name = "region",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES | ROLE_SHARED_BY_MANY | ROLE_STANDS_IN,
    .headers = "state, province, county, region, country, uf, estado, provincia, regiao, pais, "
               "departamento, bundesland, land, pays, address+state, addr+state, address+country, "
               "addr+country, state+name, county+name, country+name, endereco+uf, endereco+pais",
    .looks_like = is_region,
    .recognises = has_regions,
    .specificity = 52,
    .fact = &area_fact,
    .part_of = &address_role,
    .read = read_region,
};
