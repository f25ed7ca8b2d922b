/* Levels of agreement between two values. */
#include "tests/matching/crowd.h"
#include "tests/matching/harness.h"
#include "tests/support/test.h"

static struct matcher *open_with_roles(const char *columns, enum entity entity)
{
    struct matcher *matcher = harness_open(columns, entity);
    harness_skip_warm_up();
    return matcher;
}

static const char *level_in(const char *columns, const char *fact, const char *a, const char *b)
{
    struct matcher *matcher =
        open_with_roles(columns, strstr(columns, "=name") ? ENTITY_ORGANISATION : ENTITY_PERSON);
    harness_add(a, NO_RECORD);
    harness_add(b, NO_RECORD);
    uint32_t number = harness_fact(fact);
    const char *level =
        level_name(facts_type(&matcher->model.facts, number), harness_compare(0, 1)[number].level);
    harness_close();
    return level;
}

/* Each is of one column, called x. */
static const struct {
    const char *role, *a, *b, *level, *part;
} spellings[] = {
    {"text", "João Conceição", "JOAO CONCEICAO", "equal", ""},
    {"text", "pridham street", "pridhamstreet", "equal", ""},
    {"text", "O'Connor", "oconnor", "equal", ""},
    {"text", "martha", "marhta", "one_edit", ""},
    {"text", "Иванов", "Ивонов", "one_edit", ""},
    {"text", "Иванов", "Ivanov", "equal", ""},
    {"text", "王小明", "王小朋", "one_edit", ""},
    {"text", "catherine", "katharine", "two_edits", ""},
    {"text", "J. R. Silva", "Jose Roberto Silva", "contained", ""},
    {"text", "Silva, Maria", "Maria da Silva", "contained", ""},
    {"text", "rob", "robert", "contained", ""},
    {"text", "one two three four five", "one two three four nine", "two_edits", ""},
    {"text", "red oak lane north gate", "gate north lane oak pub", "most_words", ""},
    {"text", "christopher", "christofaro", "similar", ""},
    {"text", "ana paz", "rui paz", "some_words", ""},
    {"text", "male", "female", "different", ""},
    {"text", "ana", "", "missing", ""},
    {"text", "ana", " -- ", "missing", ""},
    {"text", "Não informado", "NAO INFORMADO", "missing", ""},
    {"date", "1980-03-25", "25/3/1980", "equal", ""},
    {"date", "19800325", "March 25th, 1980", "equal", ""},
    {"date", "03/25/1980", "25 de março de 1980", "equal", ""},
    {"date", "1980-03-25 00:00:00", "25/03/1980", "equal", ""},
    {"date", "1980-03-25T00:00:00.000Z", "25/03/1980 00:00", "equal", ""},
    {"date", "1980-03-25 00:00:17", "1980-03-25", "different", ""},
    {"date", "1980-03-04", "03/04/1980", "one_edit", ""},
    {"date", "1980-03-04", "1975-11-22", "different", ""},
    {"code", "(11) 98765-4321", "11987654321", "equal", ""},
    {"code", "020 7946 0000", "+44 20 7946 0000", "contained", ""},
    {"code", "12", "120034", "different", ""},
    {"exact", "ABC1234", "ABC1235", "different", ""},
    {"given_name", "Robert", "Bob", "variant", ""},
    {"given_name", "Francisco", "Chico", "variant", ""},
    {"given_name", "Stephen", "Stefan", "variant", ""},
    {"given_name", "Dr. Ana", "ANA", "equal", ""},
    {"given_name", "J.", "José", "initial", ""},
    {"given_name", "K.", "José", "different", ""},
    {"family_name", "Müller", "Mueller", "equal", ""},
    {"family_name", "da Silva", "Silva", "equal", ""},
    {"family_name", "Paz", "Paz-Lima", "contained", ""},
    {"full_name", "Paz, Ana Rita", "Ana R. Paz", "equal", " (family)"},
    {"full_name", "Paz, Ana Rita", "Ana R. Paz", "initial", " (middle)"},
    {"full_name", "Tom Reed Jr.", "Tom Reed Sr", "different", " (suffix)"},
    {"full_name", "Mr T Reed", "Mrs T Reed", "different", " (sex)"},
    {"sex", "F", "feminino", "equal", ""},
    {"birth_date", "1980-03-25 14:30:00", "25/03/80", "equal", ""},
    {"birth_date", "1980", "1980-03-25", "contained", ""},
    {"birth_date", "1900-01-01", "1900-01-01", "missing", ""},
    {"birth_date", "1970-01-01", "1970-01-01", "missing", ""},
    {"age", "41", "42", "near", ""},
    {"id_number", "012.345.678-90", "1234567890.0", "equal", ""},
    {"id_number", "999-99-9999", "999-99-9999", "missing", ""},
    {"email", "Ana.Paz+shop@mail.example", "anapaz@MAIL.example", "equal", ""},
    {"email", "anapaz80@mail.example", "anapaz80@postbox.example", "variant", ""},
    {"email", "anapaz80@mail.example", "anapaz81@mail.example", "different", ""},
    {"phone", "+1 503 611 2048", "(503) 611-2048 x12", "equal", ""},
    {"phone", "611-2048", "503-611-2048", "contained", ""},
    {"phone", "541-733-9015; 503-611-2048", "503-611-2048", "equal", ""},
    {"address", "12 North Main Street", "12 N Main St", "equal", ""},
    {"address", "12 Main St", "14 Main St", "near", " (house)"},
    {"address", "12 Main St Apt 4", "Flat 4, 12 Main St", "equal", " (unit)"},
    {"postcode", "04106-2210", "4106", "equal", ""},
    {"region", "Oregon", "OR", "equal", ""},
    {"number", "$1,299.00", "1.299,00", "equal", ""},
    {"number", "100", "104", "near", ""},
    {"number", "100", "200", "different", ""},
    {"url", "https://www.Zenbrook.example/", "zenbrook.example/index.html", "equal", ""},
    {"url", "zenbrook.example", "http://zenbrook.example/contact?utm_source=mail", "contained", ""},
    {"url", "social.example/zenbrook", "social.example/quillon", "same_host", ""},
    {"url", "social.example/page?id=17", "social.example/page?id=18", "same_host", ""},
    {"url", "zenbrook.example", "quillon.example", "different", ""},
    {"url", "see our site", "see our site", "missing", ""},
    {"ip_address", "192.0.2.17", "::ffff:192.0.2.17", "equal", ""},
    {"ip_address", "2001:db8::1", "2001:0DB8:0:0:0:0:0:1", "equal", ""},
    {"ip_address", "192.0.2.17", "192.0.2.71", "same_network", ""},
    {"ip_address", "192.0.2.17", "192.0.3.17", "different", ""},
    {"ip_address", "127.0.0.1", "127.0.0.1", "missing", ""},
    {"name", "Zenbrook Freight, Inc.", "ZENBROOK FREIGHT", "equal", ""},
    {"name", "Zenbrook Freight", "Quillon Foods", "different", ""},
    {"name", "Swift K-210 kettle", "Swift K220 kettle", "different", " (model)"},
};

TEST_EACH(two_spellings_agree_at_their_level, COUNT_OF(spellings))
{
    const char *column = test_format("x=%s", spellings[_i].role),
               *fact = test_format("x%s", spellings[_i].part);
    ck_assert_str_eq(level_in(column, fact, spellings[_i].a, spellings[_i].b), spellings[_i].level);
    ck_assert_str_eq(level_in(column, fact, spellings[_i].b, spellings[_i].a), spellings[_i].level);
}

static const char *both_levels(const char *a, const char *b)
{
    const char *first = level_in("x=text,y=text", "x", a, b);
    return test_format("%s %s", first, level_in("x=text,y=text", "y", a, b));
}

TEST(values_in_each_others_columns_are_swapped)
{
    ck_assert_str_eq(both_levels("isla|hallam", "hallem|isla"), "swapped swapped");
    ck_assert_str_eq(both_levels("isla|", "|isla"), "swapped missing");
    ck_assert_str_eq(both_levels("isla|isla", "hallam|isla"), "different equal");
}

TEST(several_columns_tell_one_fact)
{
    const char *birth = "d=birth_day,m=birth_month,y=birth_year,b=birth_date";
    ck_assert_str_eq(level_in(birth, "b+d+m+y", "25|Mar|1980|", "|||1980-03-25"), "equal");
    ck_assert_str_eq(level_in("home=phone,work=phone", "home+work", "5036112048|", "5417339015|5036112048"),
                     "equal");
    ck_assert_str_eq(level_in("f=given_name,l=family_name,n=full_name", "l", "Ana|Paz|", "||Ana Paz"),
                     "equal");
}

/* A thousandth of a degree of latitude is 111 m. */
TEST(points_agree_by_their_distance)
{
    static const char *const others[][2] = {{"45.0005|-122", "equal"},
                                            {"45.005|-122", "near"},
                                            {"45.05|-122", "similar"},
                                            {"45.5|-122", "different"},
                                            {"0|0", "missing"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_str_eq(level_in("y=latitude,x=longitude", "x+y", "45|-122", others[i][0]), others[i][1]);
}

TEST(a_record_equals_itself_and_a_pair_agrees_alike_from_both_sides)
{
    struct matcher *matcher =
        open_with_roles("id=none,n=full_name,b=birth_date,e=email,p=phone,a=address,c=city", ENTITY_PERSON);
    char *rows = test_format("%s", crowd_of("$g $f|$b|$e|$p|$a|$c", 120));
    for (char *row; *(row = strsep(&rows, "\n"));) {
        *strchr(row, ',') = '|';
        harness_add(row, NO_RECORD);
    }
    unsigned unequal = 0, lopsided = 0;
    for (uint32_t a = 0; a < record_store_count(&matcher->store); a++)
        for (uint32_t b = 0; b <= a; b++) {
            struct agreement forth[MOST_FACTS];
            memcpy(forth, harness_compare(a, b), matcher->store.fact_count * sizeof *forth);
            const struct agreement *back = harness_compare(b, a);
            for (uint32_t fact = 0; fact < matcher->store.fact_count; fact++) {
                const struct fact_type *type = facts_type(&matcher->model.facts, fact);
                /* A swap is noted for the fact that the first record has the value in. */
                bool is_swap = type->swapped &&
                               (forth[fact].level == type->swapped || back[fact].level == type->swapped);
                lopsided += forth[fact].level != back[fact].level && !is_swap;
                unequal += a == b && forth[fact].level != LEVEL_EQUAL && forth[fact].level != LEVEL_MISSING;
            }
        }
    ck_assert_uint_eq(unequal, 0);
    ck_assert_uint_eq(lopsided, 0);
    harness_close();
}
