#include "tests/matching/accounts.h"

#include "common/base/random.h"
#include "tests/support/report.h"

static const char *made_up_word(struct random *random)
{
    char word[9] = "";
    for (size_t i = 0; i < sizeof word - 1; i++)
        word[i] = (i % 2 ? "aeiouaeiouaeio" : "bcdfglmnprstvz")[random_below(random, 14)];
    return test_format("%s", word);
}

const char *accounts(unsigned first, unsigned count)
{
    static const char *const plans[] = {"gold", "basic", "family", "student"};
    struct buffer csv = {0};
    struct random random = {first};
    for (unsigned i = first; i < first + count; i++) {
        const char *name = test_format("%s %s", made_up_word(&random), made_up_word(&random));
        unsigned plan = random_below(&random, 4), is_other = i % 4 == 0;
        buffer_format(&csv, "%u-a,%s,%s,%u\n%u-b,%sh,%s,%u\n", 2 * i, name, plans[plan], 2 * i,
                      2 * i + is_other, name, plans[(plan + is_other) % 4], 2 * i + is_other);
    }
    return test_format("id,name,plan,account\n%s", test_keep_text(&csv));
}

/* The precision that these rows have if all are linked in twos. */
#define UNAIDED 0.75

void deduplicate_accounts(void)
{
    deduplicate(accounts(0, ACCOUNTS), STATE, "--truth", "account");
    ck_assert_double_eq_tol(cluster_figure("precision"), UNAIDED, 0.02);
}

const char *answers_to(const char *questions)
{
    const char *program = "NR == 1 { print \"id_a,id_b,decision\"; next }"
                          "{ print $1 \",\" $2 \",\" ($1 + 0 == $2 + 0 ? \"same\" : \"different\") }";
    return expect_success(process_run(questions, WORDS("awk", "-F,", program))).out;
}
