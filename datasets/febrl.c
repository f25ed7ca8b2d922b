/* Febrl's columns, filled with made-up Australians. The vocabularies' sizes and skew, and the shares of
 * missing values, are set to match what Febrl's generator puts out. As there, the fields of a record are
 * drawn independently: the age does not follow from the date of birth, nor the state from the postcode. */
#include "datasets/profile.h"

#define DAYS_IN_CENTURY 36524

enum {
    GIVEN_NAME,
    SURNAME,
    STREET_NUMBER,
    ADDRESS_1,
    ADDRESS_2,
    SUBURB,
    POSTCODE,
    STATE,
    DATE_OF_BIRTH,
    AGE,
    PHONE_NUMBER,
    SOC_SEC_ID,
    BLOCKING_NUMBER,
    CPF,
};

/* Up to STATE, a column's number is also the index of its vocabulary. The vocabulary of ages comes next. */
#define AGES (STATE + 1)

static const struct column columns[] = {
    [GIVEN_NAME] = {"given_name", CONTENT_NAME, 11, 2, "surname"},
    [SURNAME] = {"surname", CONTENT_NAME, 13, 2, "given_name"},
    [STREET_NUMBER] = {"street_number", CONTENT_NUMBER, 11, 2, NULL},
    [ADDRESS_1] = {"address_1", CONTENT_NAME, 12, 4, "address_2"},
    [ADDRESS_2] = {"address_2", CONTENT_EXTRA, 11, 60, "address_1"},
    [SUBURB] = {"suburb", CONTENT_NAME, 8, 1, NULL},
    [POSTCODE] = {"postcode", CONTENT_CODE, 6, 1, NULL},
    [STATE] = {"state", CONTENT_NUMBER, 5, 10, NULL},
    [DATE_OF_BIRTH] = {"date_of_birth", CONTENT_CODE, 11, 10, NULL},
    [AGE] = {"age", CONTENT_CODE, 6, 20, NULL},
    [PHONE_NUMBER] = {"phone_number", CONTENT_CODE, 6, 5, NULL},
    [SOC_SEC_ID] = {"soc_sec_id", CONTENT_CODE, 6, 0, NULL},
    [BLOCKING_NUMBER] = {"blocking_number", CONTENT_KEY, 0, 0, NULL},
    [CPF] = {"cpf", CONTENT_KEY, 4, 0, NULL},
};

static const struct rule grammar[] = {
    {'d', "0|1|2|3|4|5|6|7|8|9"},
    {'p', "2*7|3*6|4*4|5*2|6*2|7"},
    /* Given names */
    {'g', "$h$i*3|$h$j$i"},
    {'h', "ad|al|am|ar|bel|bren|cal|car|cor|dan|dar|del|el|em|ev|fin|gar|hal|jal|jan|jar|jos|kal|kar|kel|"
          "kir|lan|lil|lor|mad|mal|mar|mel|nat|nel|nor|ros|sal|sel|shan|tal|tam|tar|ver|zan"},
    {'i', "a*3|ia|ie|y|an|en|in|on|ah|el|ina|ene|ette|o|us|issa|ora|yn"},
    {'j', "an|el|in|is|ic|er"},
    /* Family and place names */
    {'w', "$s$e*5|$o$v$c$f*4|$o$v$m$v$m$a*2|mc$o$v$c$f"},
    {'s', "ash|ban|bar|beck|black|brad|bram|brook|bur|cald|carl|chad|clay|cran|dal|dun|east|elm|fair|farn|"
          "fern|gold|green|had|hart|haw|hazel|high|hol|kings|kirk|lang|lin|lock|marl|mead|mill|moor|new|nor|"
          "oak|pem|pen|rad|red|ridge|rock|rose|rush|sand|sel|shel|stan|stock|thorn|wake|wal|west|whit|wood"},
    {'e', "ton|ley|ford|field|wood|well|worth|ham|by|bury|wick|more|land|dale|den|don|ridge|bourne|cott|"
          "croft|hurst|combe|shaw|stead|gate|mont|ville|leigh|er|ing|ington|erton|man|son"},
    {'o', "b|br|c|ch|cl|cr|d|dr|f|fl|g|gr|h|j|k|l|m|n|p|pr|r|s|sh|sp|st|t|tr|v|w"},
    {'v', "a*4|e*3|i*3|o*3|u*2"},
    {'c', "dl|ff|ld|lk|ll|lm|lt|mb|mp|nd|ng|nn|ns|pp|rb|rk|rl|rm|rn|rr|st"},
    {'f', "*3|s|er*2|ett|ell|ey|in|ins|on|ard|an|ow"},
    {'m', "b|d|l|ll|m|n|nd|r|rr|s|t|v"},
    {'a', "a*3|i*2|o*2|ah|ong|ini|ic|ski|ee"},
    /* Addresses */
    {'t', "street*42|place*17|crescent*16|circuit*8|close*4|avenue*4|drive*3|court*2|road*2|lane|way"},
    {'b', "$w*22|$w $k*50|the $w*4|$w $w $k*8|st $g $k*3|$l $k*13"},
    {'k', "park*7|village*7|centre*3|lodge*2|house*2|farm*2|cottage|gardens|hostel|towers|flats|station|"
          "estate|arcade|downs|caravan park|nursing home"},
    {'u', "$w*66|$w $l*24|$n $w*10"},
    {'l', "park*7|north*3|east*3|south*2|west*2|hill*4|heights*2|bay*2|creek*2|beach*2|vale|point|grove"},
    {'n', "mount*3|st*3|port*2|north*2|south*2|east|west|lake|upper"},
    {0},
};

static const char common_given_names[] =
    "james|olivia|william|emma|jack|charlotte|thomas|sarah|oliver|amelia|daniel|grace|noah|chloe|michael|"
    "emily|david|mia|samuel|jessica|henry|lucy|john|hannah|ethan|ava|peter|ella|liam|zoe|matthew|anna|"
    "lucas|ruby|andrew|kate|robert|laura|george|alice|paul|mary|joseph|helen|luke|claire|adam|rachel|"
    "mark|susan|oscar|julia|harry|megan|simon|rose|patrick|holly|edward|karen|max|linda|stephen|fiona|"
    "charles|amy|nathan|erin|scott|nicole|philip|leah|connor|eve|ian|ruth|hugh|jane";

static const char common_surnames[] =
    "smith|jones|williams|brown|wilson|taylor|johnson|lee|martin|anderson|thompson|nguyen|thomas|walker|"
    "harris|kelly|king|robinson|davis|wright|hall|evans|roberts|wood|jackson|clark|young|hughes|edwards|"
    "turner|mitchell|scott|baker|morris|cooper|murphy|singh|chen|ward|bell|watson|stewart|moore|hill|"
    "cook|o'brien|morgan|bailey|wang|murray|parker|collins|tran|bennett|ross|gray|russell|graham|fraser|"
    "kennedy|patel|marshall|hunt|mason|o'connor|palmer|rossi|de vries|van dyk";

static const char common_streets[] =
    "high street|church street|george street|station road|victoria street|park avenue|king street|"
    "queen street|main road|railway parade|wattle crescent|banksia place|beach road|short street";

static const char common_suburbs[] =
    "richmond|liverpool|brighton|newtown|preston|penrith|geelong|cairns|albany|glenelg|bendigo|manly|"
    "ipswich|fremantle|st kilda|castle hill|port macquarie|alice springs|mount isa|north sydney";

static const char common_ages[] =
    "8|10|12|14|16|17*2|18*3|19*4|20*5|21*7|22*9|23*11|24*13|25*15|26*17|27*19|28*20|29*20|30*20|31*19|"
    "32*18|33*16|34*14|35*12|36*10|37*8|38*6|39*5|40*4|41*3|42*2|43|44|46|48|50";

static const struct recipe recipes[] = {
    [GIVEN_NAME] = {"givenname-freq.csv", common_given_names, "$g", 860, 11, false},
    [SURNAME] = {"surname-freq.csv", common_surnames, "$w", 8000, 3, false},
    [STREET_NUMBER] = {"streetnumber-freq.csv", NULL, NULL, 2500, 23, true},
    [ADDRESS_1] = {"address1-freq.csv", common_streets, "$w $t", 4500, 120, false},
    [ADDRESS_2] = {"address2-freq.csv", NULL, "$b", 5000, 60, false},
    [SUBURB] = {"suburb-freq.csv", common_suburbs, "$u", 3900, 35, false},
    [POSTCODE] = {"postcode-freq.csv", NULL, "$p$d$d$d", 2200, 65, false},
    [STATE] = {"state-freq.csv", "nsw*33|vic*26|qld*20|wa*10|sa*7|tas*2|act*2|nt", NULL, 0, 0, false},
    [AGES] = {"age-freq.csv", common_ages, NULL, 0, 0, false},
};

static const struct spelling spellings[] = {
    {"ph", "f"},    {"ck", "k"},       {"ll", "l"},          {"tt", "t"},     {"nn", "n"},
    {"ss", "s"},    {"rr", "r"},       {"ey", "y"},          {"ie", "y"},     {"y", "ie"},
    {"ee", "ea"},   {"ea", "ee"},      {"ou", "ow"},         {"mc", "mac"},   {"son", "sen"},
    {"er", "ar"},   {"ca", "ka"},      {"th", "t"},          {"ia", "ya"},    {"street", "st"},
    {"road", "rd"}, {"avenue", "ave"}, {"crescent", "cres"}, {"mount", "mt"}, {0},
};

static void describe(struct draft *draft)
{
    struct random *random = &draft->person;
    for (size_t column = 0; column <= STATE; column++)
        draft_add_value(draft, column, column);
    draft_add_date(draft, DATE_OF_BIRTH, random_below(random, DAYS_IN_CENTURY), "YYYYMMDD");
    draft_add_value(draft, AGE, AGES);
    static const char *const area_codes[] = {"02 ", "03 ", "04 ", "07 ", "08 "};
    buffer_append_text(&draft->cells[PHONE_NUMBER], area_codes[random_below(random, COUNT_OF(area_codes))]);
    draft_add_random_digits(draft, PHONE_NUMBER, 8);
    buffer_append_number(&draft->cells[SOC_SEC_ID], 1000000 + random_below(random, 9000000));
    draft_add_random_digits(draft, BLOCKING_NUMBER, 1);
    draft_add_cpf(draft, CPF);
}

const struct profile febrl_profile = {
    .columns = columns,
    .column_count = COUNT_OF(columns),
    .recipes = recipes,
    .recipe_count = COUNT_OF(recipes),
    .grammar = grammar,
    .spellings = spellings,
    .describe = describe,
};
