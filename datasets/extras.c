#include "datasets/extras.h"

#include <ctype.h>
#include <inttypes.h>

/* The sizes of the pools. */
#define CLERKS 12
#define AGENTS 30
#define PRODUCTS 80

enum {
    WOMEN,
    MEN,
    SURNAMES,
    GOODS,
};

static const struct rule grammar[] = {
    {'h', "Am|Bel|Car|Dor|Ed|Fel|Gis|Hel|Is|Jul|Leon|Mel|Nat|Od|Paul|Ren|Sim|Val"},
    {'f', "ia|ine|inda|ita|ara|ice"},
    {'m', "o|an|us|ert|as"},
    {'s', "Aber|Brock|Carl|Dray|Ell|Fen|Gart|Holm|Ing|Kings|Lind|Mont|North|Pres|Row|Sand|Tre|Wal"},
    {'j', "a|en|ing|er"},
    {'e', "berg|by|land|man|mere|ridge|son|stone|ton|way"},
    {'a', "Folding|Cordless|Insulated|Compact|Padded|Stackable|Adjustable|Weatherproof"},
    {'t', "Bamboo|Steel|Canvas|Ceramic|Walnut|Copper"},
    {'n',
     "Desk Lamp|Watering Can|Tool Chest|Bread Bin|Camping Stool|Shoe Rack|Kettle|Bird Feeder|Step Ladder"},
    {0},
};

static const struct recipe recipes[EXTRAS_VOCABULARIES] = {
    [WOMEN] = {NULL, NULL, "$h$f", 70, 10, false},
    [MEN] = {NULL, NULL, "$h$m", 60, 10, false},
    [SURNAMES] = {NULL, NULL, "$s$j$e", 450, 40, false},
    [GOODS] = {NULL, NULL, "$a $t $n", 250, 1000, false},
};

struct source {
    const struct vocabulary *vocabularies;
    uint64_t key; /* the kind's own */
    struct random record, siblings;
};

/* Picks one of a pool's members for this record, and returns a stream that is always the same for it. */
static struct random pick_member(struct source *source, uint32_t pool_size)
{
    return (struct random){mix_u64(~source->key + random_below(&source->record, pool_size))};
}

struct name {
    const char *given, *family;
};

static struct name draw_name(const struct source *source, bool is_woman, struct random *random)
{
    struct name name = {.given = vocabulary_draw(&source->vocabularies[is_woman ? WOMEN : MEN], random)};
    name.family = vocabulary_draw(&source->vocabularies[SURNAMES], random);
    return name;
}

static struct name draw_employee(const struct source *source, struct random *random)
{
    bool is_woman = chance(random, 50);
    return draw_name(source, is_woman, random);
}

static void append_phone(struct random *random, struct buffer *out)
{
    uint32_t area = 201 + random_below(random, 780), number = 2000000 + random_below(random, 8000000);
    buffer_format(out, ", %u-%u-%04u", area, number / 10000, number % 10000);
}

static void append_date(struct random *random, struct buffer *out)
{
    uint32_t day = random_below(random, 3 * 12 * 28);
    buffer_format(out, ", %u-%02u-%02u", 2021 + day / (12 * 28), 1 + day / 28 % 12, 1 + day % 28);
}

static void append_clerk(struct source *source, struct buffer *out)
{
    struct random clerk = pick_member(source, CLERKS);
    struct name name = draw_employee(source, &clerk);
    buffer_format(out, ", %s %s", name.given, name.family);
    append_date(&source->record, out);
}

static void append_order(struct source *source, struct buffer *out)
{
    buffer_format(out, ", SO-%07u", random_below(&source->record, 10000000));
    append_date(&source->record, out);
    struct random product = pick_member(source, PRODUCTS);
    buffer_format(out, ", %s", vocabulary_draw(&source->vocabularies[GOODS], &product));
    buffer_format(out, ", HG%05u", random_below(&product, 100000));
    buffer_format(out, ", %u.90", 4 + random_below(&product, 200));
}

static void append_agent(struct source *source, struct buffer *out)
{
    struct random agent = pick_member(source, AGENTS);
    struct name name = draw_employee(source, &agent);
    buffer_format(out, ", %s %s", name.given, name.family);
    buffer_format(out, ", %c%s.%c%s@desk.example", tolower((unsigned char)*name.given), name.given + 1,
                  tolower((unsigned char)*name.family), name.family + 1);
    append_phone(&agent, out);
}

static void append_session(struct source *source, struct buffer *out)
{
    static const char *const browsers[] = {"Chrome", "Chrome", "Safari", "Firefox", "Edge"};
    buffer_format(out, ", %016" PRIx64, random_next(&source->record));
    uint32_t host = random_below(&source->record, 1 << 24);
    buffer_format(out, ", 10.%u.%u.%u", host >> 16, host >> 8 & 255, host & 255);
    buffer_format(out, ", %s", browsers[random_below(&source->record, COUNT_OF(browsers))]);
}

static void append_mother(struct source *source, struct buffer *out)
{
    struct name name = draw_name(source, true, &source->siblings);
    buffer_format(out, ", %s %s", name.given, name.family);
    append_phone(&source->siblings, out);
}

static const struct kind {
    const char *name, *headers;
    void (*append)(struct source *source, struct buffer *out);
} kinds[] = {
    {"clerk", "entered_by, entered_on", append_clerk},
    {"order", "order_number, order_date, product_name, product_code, product_price", append_order},
    {"agent", "agent_name, agent_email, agent_phone", append_agent},
    {"session", "session_token, session_ip, session_browser", append_session},
    {"mother", "mother_name, mother_phone", append_mother},
};

int extras_open(struct extras *extras, const struct text_list *names, uint64_t key, struct error *error)
{
    extras->key = key;
    bool is_given[COUNT_OF(kinds)] = {0};
    for (size_t i = 0; i < names->count; i++) {
        uint32_t kind = 0;
        while (kind < COUNT_OF(kinds) && strcmp(kinds[kind].name, names->items[i]))
            kind++;
        if (kind == COUNT_OF(kinds))
            return error_set(
                error, STATUS_USAGE,
                "--extra: \"%s\" is no kind of column; give clerk, order, agent, session or mother",
                names->items[i]);
        if (!is_given[kind])
            array_push(&extras->kinds, kind);
        is_given[kind] = true;
    }
    if (names->count)
        vocabularies_invent(extras->vocabularies, recipes, COUNT_OF(recipes), grammar);
    return 0;
}

void extras_close(struct extras *extras)
{
    array_free(&extras->kinds);
    for (size_t i = 0; i < EXTRAS_VOCABULARIES; i++)
        vocabulary_free(&extras->vocabularies[i]);
}

void extras_append_header(const struct extras *extras, struct buffer *out)
{
    for (size_t i = 0; i < extras->kinds.count; i++)
        buffer_format(out, ", %s", kinds[extras->kinds.items[i]].headers);
}

void extras_append_cells(const struct extras *extras, const struct draft *draft, struct buffer *out)
{
    for (size_t i = 0; i < extras->kinds.count; i++) {
        uint64_t key = mix_u64(extras->key + extras->kinds.items[i]);
        uint64_t record = (uint64_t)(draft->identity.copy + 1) << 32 | draft->identity.person;
        struct source source = {.vocabularies = extras->vocabularies,
                                .key = key,
                                .record = {mix_u64(key + record)},
                                .siblings = {mix_u64(key + draft->first_sibling)}};
        kinds[extras->kinds.items[i]].append(&source, out);
    }
}
