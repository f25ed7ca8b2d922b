/* Brazilian vaccination records. A person's duplicates are their later records: mostly the next dose, which
 * is legitimate, and at times the same dose entered again. The dose is spelt in several ways but never
 * mistyped, so the person and the dose together are the truth about repeats. */
#include "common/text/terms.h"
#include "datasets/profile.h"

/* Days from 1 January 1900. */
#define FIRST_BIRTH 10957       /* 1 January 1930 */
#define FIRST_VACCINATION 44211 /* 17 January 2021 */
#define BIRTH_DAYS (75 * 365)
#define DATE_LAYOUT "DD/MM/YYYY"

#define NEXT_DOSE_PERCENT 75
#define CAPITALS_PERCENT 25

enum {
    NAME,
    MOTHER,
    BIRTH,
    SEX,
    CPF,
    STREET,
    NUMBER,
    DISTRICT,
    CITY,
    STATE,
    POSTCODE,
    PHONE,
    VACCINE,
    DOSE,
    DOSE_DATE,
};

enum {
    WOMEN,
    MEN,
    SURNAMES,
    STREETS,
    NUMBERS,
    DISTRICTS,
    CITIES,
    VACCINES,
};

static const struct column columns[] = {
    [NAME] = {"nome", CONTENT_FULL_NAME, 20, 0, "nome_mae"},
    [MOTHER] = {"nome_mae", CONTENT_FULL_NAME, 18, 6, "nome"},
    [BIRTH] = {"data_nascimento", CONTENT_CODE, 8, 1, NULL},
    [SEX] = {"sexo", CONTENT_KEY, 0, 1, NULL},
    [CPF] = {"cpf", CONTENT_KEY, 3, 0, NULL},
    [STREET] = {"logradouro", CONTENT_NAME, 14, 4, "bairro"},
    [NUMBER] = {"numero", CONTENT_NUMBER, 8, 8, NULL},
    [DISTRICT] = {"bairro", CONTENT_EXTRA, 9, 10, "logradouro"},
    [CITY] = {"municipio", CONTENT_NAME, 5, 0, NULL},
    [STATE] = {"uf", CONTENT_KEY, 0, 0, NULL},
    [POSTCODE] = {"cep", CONTENT_CODE, 7, 12, NULL},
    [PHONE] = {"telefone", CONTENT_CODE, 8, 25, NULL},
    [VACCINE] = {"vacina", CONTENT_KEY, 0, 0, NULL},
    [DOSE] = {"dose", CONTENT_KEY, 0, 0, NULL},
    [DOSE_DATE] = {"data_aplicacao", CONTENT_KEY, 0, 0, NULL},
};

/* A city starts with its state, its dialling code and the first two digits of its postcodes. */
#define CITY_DIALLING_CODE 2
#define CITY_POSTCODE 4
#define CITY_NAME 7

static const struct rule grammar[] = {
    /* Given names */
    {'f', "$h$i*3|$h$j$i*2|Maria $h$i|Ana $h$i"},
    {'m', "$h$k*3|$h$j$k*2|José $h$k|João $h$k"},
    {'h', "Ad|Al|Ar|Cl|Cleid|Dal|Den|Ed|El|Er|Ev|Franc|Gen|Ger|Gil|Iv|Jan|Joc|Jos|Jul|Laud|Leon|Lind|Luc|"
          "Luz|Mar|Marc|Nil|Od|Os|Reg|Ren|Ros|Sid|Silv|Val|Vand|Wal|Zen"},
    {'i', "ana|ete|ene|ilda|ina|inha|eide|ice|iane|ália|ânia|élia|ária|isa|ira|ívia"},
    {'j', "an|el|en|er|im|in|iv"},
    {'k', "aldo|ilson|ton|ir|ário|ésio|ino|ei|erto|ando|ônio|élio|iano|emar|ício"},
    /* Family and place names */
    {'w', "$o$v$c$e*2|$o$v$c$v$c$e"},
    {'o', "B|Br|C|Ch|D|F|Fr|G|J|L|M|N|P|Pr|Qu|R|S|T|Tr|V"},
    {'v', "a*4|e*3|i*2|o*2"},
    {'c', "b|br|l|ld|lv|m|mb|n|nd|nh|r|rn|rt|rv|s|ss|t|v|z"},
    {'e', "a*2|o*2|es*2|as|eira*2|eiro|al|ão|elo|ado|oso|ini|etti|ães|im|ó"},
    {'y', "$w*5|$w$z|Santa $h$i|São $h$k|Nova $h$i|$w do Sul|$w do Norte|Porto $w"},
    {'z', "lândia|polis"},
    /* Addresses */
    {'t', "Rua*14|Avenida*4|Travessa*2|Alameda|Estrada|Praça"},
    {'n', "$m $w*4|$f $w*2|$y*2|Doutor $w|Padre $m|Coronel $w"},
    {'b', "Jardim*4|Vila*4|Parque*2|Conjunto|Alto"},
    {'u', "SP1614*6|MG3538*8|RS5598*5|BA7746*4|PR4486*4|SC4989*3|GO6475*2|PI8964*2|PB8358*2|MA9965*2|"
          "PE8756*2|CE8863*2|RN8459*2|PA9368|MT6678|TO6377|RJ2427|AL8257"},
    {0},
};

static const char common_women[] =
    "Maria|Ana|Francisca|Antônia|Adriana|Juliana|Márcia|Fernanda|Patrícia|Aline|Maria José|Sandra|Camila|"
    "Letícia|Júlia|Luciana|Vitória|Cláudia|Beatriz|Jéssica|Maria Aparecida|Sônia|Lúcia|Vera|Débora|"
    "Mônica|Larissa|Raimunda|Conceição|Fátima|Tânia|Luíza|Helena|Cecília|Inês|Thaís|Bárbara";

static const char common_men[] =
    "José|João|Antônio|Francisco|Carlos|Paulo|Pedro|Lucas|Luiz|Marcos|Luís|Gabriel|Rafael|Daniel|Marcelo|"
    "Bruno|Eduardo|Felipe|Raimundo|Rodrigo|Sebastião|André|Fábio|Sérgio|Márcio|Thiago|Vinícius|Júlio|"
    "Cláudio|Rogério|Flávio|Otávio|César|Mário|Matheus|Joaquim|Estêvão";

static const char common_surnames[] =
    "da Silva|dos Santos|de Oliveira|de Souza|Pereira|Ferreira|Alves|Lima|Rodrigues|Gomes|Costa|Ribeiro|"
    "Martins|de Jesus|Carvalho|Araújo|Almeida|Soares|Lopes|Gonçalves|Fernandes|Barbosa|Vieira|"
    "da Conceição|do Nascimento|Rocha|Dias|Moreira|Nunes|Cardoso|Teixeira|Guimarães|Magalhães|Simões|"
    "Brandão|França|Assunção|Sá|Falcão|Damião|Corrêa|Nóbrega|Mendonça|Leão|D'Ávila";

static const char common_streets[] =
    "Rua São José|Avenida Brasil|Rua Sete de Setembro|Rua Tiradentes|Rua Santo Antônio|Rua da Paz|"
    "Rua Quinze de Novembro|Rua das Flores|Rua Paraná|Avenida Independência|Rua do Comércio";

static const char common_districts[] =
    "Centro|Zona Rural|Boa Vista|São José|Vila Nova|Santo Antônio|Bela Vista|São Cristóvão|Liberdade";

static const char common_cities[] =
    "SP1104 São Paulo|RJ2121 Rio de Janeiro|DF6170 Brasília|CE8560 Fortaleza|BA7140 Salvador|"
    "MG3130 Belo Horizonte|AM9269 Manaus|PR4180 Curitiba|PE8150 Recife|GO6274 Goiânia|"
    "RS5190 Porto Alegre|PA9166 Belém|SP1107 Guarulhos|SP1913 Campinas|MA9865 São Luís|AL8257 Maceió|"
    "MS6779 Campo Grande|RJ2124 São Gonçalo|PI8664 Teresina|PB8358 João Pessoa|RN8459 Natal|"
    "MG3438 Uberlândia|SP1614 Ribeirão Preto|MT6578 Cuiabá|SE7949 Aracaju|SC4888 Florianópolis|"
    "AP9668 Macapá|ES2729 Vitória";

static const struct recipe recipes[] = {
    [WOMEN] = {NULL, common_women, "$f", 2500, 1, false},
    [MEN] = {NULL, common_men, "$m", 2500, 1, false},
    [SURNAMES] = {NULL, common_surnames, "$w", 6000, 0, false},
    [STREETS] = {NULL, common_streets, "$t $n", 8000, 60, false},
    [NUMBERS] = {NULL, NULL, NULL, 4000, 150, true},
    [DISTRICTS] = {NULL, common_districts, "$b $y", 3000, 2, false},
    [CITIES] = {NULL, common_cities, "$u $y", 5500, 1, false},
    [VACCINES] = {NULL, "AstraZeneca*4|Pfizer*4|CoronaVac*3", NULL, 0, 0, false},
};

static const struct spelling spellings[] = {
    {"z", "s"},
    {"sa", "za"},
    {"ss", "s"},
    {"ç", "ss"},
    {"Th", "T"},
    {"th", "t"},
    {"li", "ly"},
    {"ll", "l"},
    {"tt", "t"},
    {"ei", "e"},
    {"ch", "x"},
    {"ge", "je"},
    {"W", "V"},
    {"Ca", "Ka"},
    {"ã", "a"},
    {"á", "a"},
    {"é", "e"},
    {"í", "i"},
    {"ó", "o"},
    {"ô", "o"},
    {"ú", "u"},
    {" da ", " "},
    {" de ", " "},
    {" dos ", " "},
    {"Maria ", "Mª "},
    {"Rua ", "R. "},
    {"Avenida ", "Av. "},
    {"Jardim ", "Jd. "},
    {0},
};

static const char *const doses[][8] = {
    {"1ª Dose", "1ª Dose", "1ª Dose", "1ª Dose", "1ª\u00a0Dose", "1a dose", "1ª DOSE", "1"},
    {"2ª Dose", "2ª Dose", "2ª Dose", "2ª Dose", "2ª\u00a0Dose", "2a dose", "2ª DOSE", "2"},
    {"Reforço", "Reforço", "Reforço", "Reforço", "Reforço", "reforço", "REFORÇO", "Reforco"},
};

static void add_surname(struct draft *draft, size_t column, const char *surname)
{
    buffer_append_byte(&draft->cells[column], ' ');
    buffer_append_text(&draft->cells[column], surname);
}

/* A child carries the mother's last surname, and most often the father's after it. */
static void describe_family(struct draft *draft)
{
    const struct vocabulary *surnames = &draft->vocabularies[SURNAMES];
    struct random *random = &draft->person;
    bool woman = chance(random, 52);
    buffer_append_text(&draft->cells[SEX], woman ? "F" : "M");
    draft_add_value(draft, NAME, woman ? WOMEN : MEN);
    draft_add_value(draft, MOTHER, WOMEN);
    const char *mothers = vocabulary_draw(surnames, random), *fathers = vocabulary_draw(surnames, random);
    const char *grandmothers = vocabulary_draw(surnames, random);
    if (chance(random, 60) && grandmothers != mothers)
        add_surname(draft, MOTHER, grandmothers);
    add_surname(draft, MOTHER, mothers);
    add_surname(draft, NAME, mothers);
    if (chance(random, 80) && fathers != mothers)
        add_surname(draft, NAME, fathers);
}

static void describe_home(struct draft *draft)
{
    struct buffer *cells = draft->cells;
    const char *city = vocabulary_draw(&draft->vocabularies[CITIES], &draft->person);
    draft_add_value(draft, STREET, STREETS);
    draft_add_value(draft, NUMBER, NUMBERS);
    draft_add_value(draft, DISTRICT, DISTRICTS);
    buffer_append_text(&cells[CITY], city + CITY_NAME);
    buffer_append(&cells[STATE], city, 2);
    buffer_append(&cells[POSTCODE], city + CITY_POSTCODE, 2);
    draft_add_random_digits(draft, POSTCODE, 3);
    buffer_append_byte(&cells[POSTCODE], '-');
    draft_add_random_digits(draft, POSTCODE, 3);
    buffer_append(&cells[PHONE], city + CITY_DIALLING_CODE, 2);
    buffer_append_text(&cells[PHONE], " 9");
    draft_add_random_digits(draft, PHONE, 8);
}

/* Works out this record's dose by going through the person's earlier records. It must be called last: it
 * draws more random numbers for a later record, which would change any field drawn after it. */
static void describe_dose(struct draft *draft)
{
    struct random *random = &draft->person;
    draft_add_value(draft, VACCINE, VACCINES);
    uint32_t dose = 0, day = FIRST_VACCINATION + random_below(random, 240);
    for (uint32_t copy = 0; copy < draft->identity.copy; copy++) {
        if (dose + 1 < COUNT_OF(doses) && chance(random, NEXT_DOSE_PERCENT)) {
            dose++;
            day += dose * dose * 28 + random_below(random, 60);
        }
    }
    buffer_append_text(&draft->cells[DOSE], doses[dose][random_below(&draft->record, COUNT_OF(*doses))]);
    draft_add_date(draft, DOSE_DATE, day, DATE_LAYOUT);
}

static void describe(struct draft *draft)
{
    describe_family(draft);
    draft_add_date(draft, BIRTH, FIRST_BIRTH + random_below(&draft->person, BIRTH_DAYS), DATE_LAYOUT);
    draft_add_cpf(draft, CPF);
    describe_home(draft);
    describe_dose(draft);
}

static void write_in_plain_capitals(struct buffer *cell)
{
    struct buffer terms = {0};
    terms_append(&terms, buffer_text(cell), cell->size);
    cell->size = 0;
    for (size_t i = 0; i + 1 < terms.size; i++) {
        char byte = terms.bytes[i];
        buffer_append_byte(cell, (char)(byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte));
    }
    buffer_free(&terms);
}

/* Some systems keep neither accents nor small letters. */
static void restyle(struct draft *draft)
{
    static const size_t texts[] = {NAME, MOTHER, STREET, DISTRICT, CITY};
    if (chance(&draft->record, CAPITALS_PERCENT))
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            write_in_plain_capitals(&draft->cells[texts[i]]);
}

const struct profile brazil_profile = {
    .columns = columns,
    .column_count = COUNT_OF(columns),
    .recipes = recipes,
    .recipe_count = COUNT_OF(recipes),
    .grammar = grammar,
    .spellings = spellings,
    .describe = describe,
    .restyle = restyle,
};
