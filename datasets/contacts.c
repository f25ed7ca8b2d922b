/* An address book of made-up Americans, with what makes real ones hard: families who share a home and a
 * phone, twins, fathers and sons of one name, people who move, nicknames and fillers.
 *
 * People are numbered in groups of four. The first few of each group are a family, and the others live alone.
 * Each family has its own seed, so any member's record can be made without making those of the others. */
#include "datasets/profile.h"

#define FAMILY_MOST 4
#define FIRST_CHILD 2 /* its place in the family */
/* Days from 1 January 1900. */
#define FIRST_BIRTH 14610 /* 1 January 1940 */
#define YEAR 365

#define JUNIOR_PERCENT 20 /* of the families with a child */
#define TWINS_PERCENT 30  /* of those with two */
#define HOME_PHONE_PERCENT 50
/* Of the duplicates. */
#define MOVED_PERCENT 15
#define NICKNAME_PERCENT 30
#define NEW_CONTACT_PERCENT 15
/* Of all records, in each column that has fillers. */
#define FILLER_PERCENT 5

enum {
    FIRST_NAME,
    LAST_NAME,
    SEX,
    BIRTH,
    EMAIL,
    PHONE,
    ADDRESS,
    CITY,
    STATE,
    ZIP,
};

enum {
    WOMEN,
    MEN,
    SURNAMES,
    NUMBERS,
    STREETS,
    CITIES,
    PROVIDERS,
};

static const struct column columns[] = {
    [FIRST_NAME] = {"first_name", CONTENT_NAME, 10, 0, "last_name"},
    [LAST_NAME] = {"last_name", CONTENT_NAME, 10, 0, "first_name"},
    [SEX] = {"sex", CONTENT_KEY, 0, 10, NULL},
    [BIRTH] = {"birth_date", CONTENT_CODE, 5, 5, NULL},
    [EMAIL] = {"email", CONTENT_KEY, 4, 15, NULL},
    [PHONE] = {"phone", CONTENT_CODE, 6, 10, NULL},
    [ADDRESS] = {"address", CONTENT_NAME, 14, 3, NULL},
    [CITY] = {"city", CONTENT_NAME, 6, 0, NULL},
    [STATE] = {"state", CONTENT_KEY, 0, 0, NULL},
    [ZIP] = {"zip", CONTENT_CODE, 5, 5, NULL},
};

/* A city starts with its state, its area code and the first three digits of its ZIP codes. */
#define CITY_AREA_CODE 2
#define CITY_ZIP 5
#define CITY_NAME 9

static const struct rule grammar[] = {
    {'f', "$h$i"},
    {'m', "$h$k"},
    {'h', "Ad|Al|Ar|Bren|Cal|Cor|Dar|Del|El|Ev|Gar|Jal|Kel|Lan|Lor|Mar|Nor|Ros|Sel|Tam|Ver|Zan"},
    {'i', "ina|ette|issa|ora|ene|iana|etta"},
    {'k', "win|ton|ick|ard|ius|vin|mond"},
    {'w', "$s$e*3|$s$j$e"},
    {'s',
     "Ash|Bar|Black|Brad|Bur|Cald|Clay|Cran|Dun|Fair|Farn|Gold|Had|Haw|Kirk|Lang|Lock|Mead|Oak|Pem|Rad|Rush|"
     "Shel|Stan|Thorn|Wake|Whit"},
    {'j', "en|er|ing|el"},
    {'e', "ton|ley|ford|field|wood|well|worth|ham|by|bury|wick|more|dale|cott|croft|hurst|shaw|stead"},
    {'t', "Street*5|Avenue*3|Road*2|Drive*2|Lane|Court"},
    {'u', "MA508017|NY518121|OH419448|TX903756|CA530959|IL815610|GA706306|WA509988"},
    {0},
};

/* A nickname follows its name's slash. */
static const char common_women[] =
    "Mary|Jennifer/Jenny|Patricia/Pat|Linda|Elizabeth/Liz|Susan/Sue|Jessica/Jess|Sarah|Karen|Margaret/Peggy|"
    "Katherine/Kate|Emily|Deborah/Debbie|Rebecca/Becky|Laura|Cynthia/Cindy|Angela|Victoria/"
    "Vicky|Nicole|Rachel|"
    "Samantha/Sam|Olivia|Abigail/Abby|Teresa|Gloria|Rosa|Grace|Hannah";

static const char common_men[] =
    "James/Jim|Robert/Bob|John/Jack|Michael/Mike|David/Dave|William/Bill|Richard/Rick|Joseph/Joe|Thomas/Tom|"
    "Charles/Chuck|Daniel/Dan|Matthew/Matt|Anthony/Tony|Mark|Paul|Andrew/Andy|Kevin|Brian|George|Edward/Ted|"
    "Jason|Ryan|Nicholas/Nick|Eric|Benjamin/Ben|Jose/Pepe|Francisco/Paco|Henry/Hank";

static const char common_surnames[] =
    "Smith|Johnson|Williams|Brown|Jones|Garcia|Miller|Davis|Rodriguez|Martinez|Hernandez|Lopez|Wilson|"
    "Anderson|"
    "Taylor|Moore|Jackson|Lee|Perez|Thompson|White|Harris|Clark|Lewis|Robinson|Walker|Young|Nguyen|Patel|Kim";

static const char common_streets[] =
    "Main Street|Oak Street|Park Avenue|Maple Avenue|Cedar Lane|Lake Drive|Hill Road|Church Street|Mill Road";

static const char common_cities[] =
    "NY212100 New York|CA213900 Los Angeles|IL312606 Chicago|TX713770 Houston|AZ602850 Phoenix|"
    "PA215191 Philadelphia|WA206981 Seattle|CO303802 Denver|MA617021 Boston|GA404303 Atlanta";

static const struct recipe recipes[] = {
    [WOMEN] = {NULL, common_women, "$f", 140, 8, false},
    [MEN] = {NULL, common_men, "$m", 140, 8, false},
    [SURNAMES] = {NULL, common_surnames, "$w", 1500, 10, false},
    [NUMBERS] = {NULL, NULL, NULL, 4000, 300, true},
    [STREETS] = {NULL, common_streets, "$w $t", 3000, 20, false},
    [CITIES] = {NULL, common_cities, "$u $w", 300, 2, false},
    [PROVIDERS] = {NULL, "mail.example*5|post.example*3|inbox.example*2|web.example", NULL, 0, 0, false},
};

static const struct spelling spellings[] = {
    {"ph", "f"},    {"ck", "k"},     {"ll", "l"},    {"tt", "t"},      {"nn", "n"},
    {"ey", "y"},    {"son", "sen"},  {"ez", "es"},   {"Street", "St"}, {"Avenue", "Ave"},
    {"Road", "Rd"}, {"Drive", "Dr"}, {"Lane", "Ln"}, {"Court", "Ct"},  {0},
};

struct member {
    const char *given, *suffix;
    bool is_woman;
    uint32_t born;
};

static const char *draw(const struct draft *draft, size_t vocabulary, struct random *random)
{
    return vocabulary_draw(&draft->vocabularies[vocabulary], random);
}

/* Gives the member a name that nobody before them in the family has. */
static void name_member(const struct draft *draft, struct member *members, size_t place,
                        struct random *random)
{
    for (bool is_taken = true; is_taken;) {
        members[place].given = draw(draft, members[place].is_woman ? WOMEN : MEN, random);
        is_taken = false;
        for (size_t other = 0; other < place; other++)
            is_taken |= members[other].given == members[place].given;
    }
}

/* A man, his wife and two children, of whom the first `size` are in the file. */
static void draw_family(const struct draft *draft, struct member members[FAMILY_MOST], uint32_t size,
                        struct random *random)
{
    uint32_t first_birth = FIRST_BIRTH + random_below(random, 40 * YEAR);
    for (size_t place = 0; place < FAMILY_MOST; place++) {
        members[place] = (struct member){.suffix = "", .is_woman = place < 2 ? place : chance(random, 50)};
        members[place].born = first_birth + (place < 2 ? 0 : 24 * YEAR) + random_below(random, 6 * YEAR);
        name_member(draft, members, place, random);
    }
    if (size > 2 && chance(random, JUNIOR_PERCENT)) {
        members[0].suffix = " Sr";
        members[2] = (struct member){members[0].given, " Jr", false, members[2].born};
    }
    if (chance(random, TWINS_PERCENT))
        members[3].born = members[2].born;
}

/* Returns the city. */
static const char *describe_home(struct draft *draft, struct random *random)
{
    struct buffer *cells = draft->cells;
    const char *city = draw(draft, CITIES, random);
    buffer_format(&cells[ADDRESS], "%s ", draw(draft, NUMBERS, random));
    buffer_append_text(&cells[ADDRESS], draw(draft, STREETS, random));
    buffer_append_text(&cells[CITY], city + CITY_NAME);
    buffer_append(&cells[STATE], city, 2);
    buffer_format(&cells[ZIP], "%.3s%02u", city + CITY_ZIP, 1 + random_below(random, 30));
    return city;
}

static void describe_phone(struct draft *draft, const char *city, struct random *random)
{
    uint32_t number = 2000000 + random_below(random, 8000000), style = random_below(&draft->record, 3);
    buffer_format(&draft->cells[PHONE],
                  style == 0   ? "%.3s-%u-%04u"
                  : style == 1 ? "(%.3s) %u-%04u"
                               : "+1%.3s%u%04u",
                  city + CITY_AREA_CODE, number / 10000, number % 10000);
}

static void describe_email(struct draft *draft, const char *given, const char *surname, struct random *random)
{
    struct buffer *cell = &draft->cells[EMAIL];
    buffer_format(cell, "%.*s.%s", chance(random, 40) ? 1 : (int)strcspn(given, "/"), given, surname);
    buffer_append_number(cell, random_below(random, 1000));
    buffer_format(cell, "@%s", draw(draft, PROVIDERS, random));
    for (char *at = cell->bytes; at < cell->bytes + cell->size; at++)
        *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
}

static bool befalls_duplicate(struct draft *draft, uint32_t percent)
{
    return draft->identity.copy && chance(&draft->record, percent);
}

static void describe(struct draft *draft)
{
    /* The family, the home and so on each have their own random stream. A duplicate that changes one of them
     * then leaves the others as they were. */
    struct random family = {mix_u64(draft->cpf_key + draft->identity.person / FAMILY_MOST)};
    struct random phone = {random_next(&draft->person)};
    struct random email = {random_next(&draft->person)};
    uint32_t size = 1 + random_below(&family, FAMILY_MOST), place = draft->identity.person % FAMILY_MOST;
    if (place >= size) {
        family.state = random_next(&draft->person);
        size = 1;
    }
    if (size > 1 && place > FIRST_CHILD)
        draft->first_sibling -= place - FIRST_CHILD;
    struct member members[FAMILY_MOST];
    draw_family(draft, members, size, &family);
    struct member self = members[place];
    const char *surname = draw(draft, SURNAMES, &family), *nickname = strchr(self.given, '/');
    if (nickname && befalls_duplicate(draft, NICKNAME_PERCENT))
        buffer_append_text(&draft->cells[FIRST_NAME], nickname + 1);
    else
        buffer_append(&draft->cells[FIRST_NAME], self.given, strcspn(self.given, "/"));
    buffer_format(&draft->cells[LAST_NAME], "%s%s", surname, self.suffix);
    buffer_append_text(&draft->cells[SEX], self.is_woman ? "F" : "M");
    draft_add_date(draft, BIRTH, self.born, chance(&draft->record, 70) ? "MM/DD/YYYY" : "YYYY-MM-DD");

    if (chance(&family, HOME_PHONE_PERCENT))
        phone.state = random_next(&family);
    const char *city = describe_home(draft, &family);
    describe_phone(draft, city, befalls_duplicate(draft, NEW_CONTACT_PERCENT) ? &draft->record : &phone);
    describe_email(draft, self.given, surname,
                   befalls_duplicate(draft, NEW_CONTACT_PERCENT) ? &draft->record : &email);
    if (befalls_duplicate(draft, MOVED_PERCENT)) {
        for (size_t column = ADDRESS; column <= ZIP; column++)
            draft->cells[column].size = 0;
        describe_home(draft, &draft->record);
    }
}

/* Puts fillers into some cells. Each column has two: a well-known one, and one that is on no list of fillers,
 * and can only be recognised by how often it comes. */
static void restyle(struct draft *draft)
{
    static const struct {
        size_t column;
        const char *values[2];
    } fillers[] = {
        {BIRTH, {"01/01/1900", "07/07/1977"}},
        {EMAIL, {"noemail@mail.example", "frontdesk@mail.example"}},
        {PHONE, {"000-000-0000", "212-555-0100"}},
        {ADDRESS, {"Unknown", "Returned to sender"}},
    };
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        if (chance(&draft->record, FILLER_PERCENT)) {
            draft->cells[fillers[i].column].size = 0;
            buffer_append_text(&draft->cells[fillers[i].column],
                               fillers[i].values[random_below(&draft->record, 2)]);
        }
}

const struct profile contacts_profile = {
    .columns = columns,
    .column_count = COUNT_OF(columns),
    .recipes = recipes,
    .recipe_count = COUNT_OF(recipes),
    .grammar = grammar,
    .spellings = spellings,
    .describe = describe,
    .restyle = restyle,
};
