#include "cpf/dose.h"
#include "tests/support/test.h"

static const char *const spellings[][2] = {
    {"1ª Dose", "1"},
    {"1a dose", "1"},
    {"\u00a0\u00a0\u00a0\u00a01ª\u00a0Dose", "1"},
    {"1° DOSE", "1"},
    {"01", "1"},
    {"1.0", "1"},
    {"D1", "1"},
    {"Primeira dose", "1"},
    {"2nd dose", "2"},
    {"Dose 10", "10"},
    {"Reforço", "booster 1"},
    {"1º Reforço", "booster 1"},
    {"Dose de reforço", "booster 1"},
    {"R2", "booster 2"},
    {"segundo reforco", "booster 2"},
    {"Dose Única", "single"},
    {"Dose Adicional", "additional"},
    {"1ª Dose Revacinação ", "revacinacao 1"},
    {"Dose ", "dose"},
    {" - ", ""},
    {"N/A", ""},
};

TEST_EACH(each_spelling_of_a_dose_has_one_name, COUNT_OF(spellings))
{
    struct dose dose = dose_read(spellings[_i][0]), again = dose_read(dose.name);
    ck_assert_str_eq(dose.name, spellings[_i][1]);
    ck_assert_str_eq(again.name, dose.name);
}

TEST(long_names_that_differ_only_at_the_end_stay_apart)
{
    const char *start = "esquema heterólogo para viajantes imunossuprimidos conforme a nota técnica";
    struct dose a = dose_read(test_format("%s 1", start)), b = dose_read(test_format("%s 2", start));
    ck_assert_str_ne(a.name, b.name);
}
