#include "datasets/profile.h"

#include <time.h>

#include "cpf/number.h"

#define DAYS_FROM_1900_TO_1970 25567
#define SECONDS_IN_DAY 86400

#define CPF_MISSING_PERCENT 8
#define CPF_PUNCTUATED_PERCENT 65
#define CPF_SPREADSHEET_PERCENT 30 /* of the rest */

void draft_add_value(struct draft *draft, size_t column, size_t vocabulary)
{
    buffer_append_text(&draft->cells[column],
                       vocabulary_draw(&draft->vocabularies[vocabulary], &draft->person));
}

void draft_add_random_digits(struct draft *draft, size_t column, uint32_t count)
{
    char *digits = buffer_extend(&draft->cells[column], count);
    for (uint64_t number = random_next(&draft->person); count--; number /= 10)
        digits[count] = (char)('0' + number % 10);
}

void draft_add_date(struct draft *draft, size_t column, uint32_t day, const char *layout)
{
    struct tm date;
    gmtime_r(&(time_t){((time_t)day - DAYS_FROM_1900_TO_1970) * SECONDS_IN_DAY}, &date);
    date.tm_year += 1900;
    date.tm_mon++;
    size_t length = strlen(layout);
    char *text = memcpy(buffer_extend(&draft->cells[column], length), layout, length);
    for (char *at = text + length; at-- > text;) {
        int *part = *at == 'Y'   ? &date.tm_year
                    : *at == 'M' ? &date.tm_mon
                    : *at == 'D' ? &date.tm_mday
                                 : NULL;
        if (part) {
            *at = (char)('0' + *part % 10);
            *part /= 10;
        }
    }
}

void draft_add_cpf(struct draft *draft, size_t column)
{
    if (chance(&draft->record, CPF_MISSING_PERCENT))
        return;
    uint32_t base =
        permutation_apply((struct permutation){draft->cpf_key, PROFILE_MOST_PEOPLE}, draft->identity.person);
    /* Steps over 000.000.000, 111.111.111 and the like, which are not CPFs. */
    base += base / (PROFILE_MOST_PEOPLE / 9) + 1;
    bool punctuated = chance(&draft->record, CPF_PUNCTUATED_PERCENT);
    struct cpf_text cpf = punctuated ? cpf_punctuated(base) : cpf_digits(base);
    bool loses_zero = !punctuated && cpf.text[0] == '0' && chance(&draft->record, CPF_SPREADSHEET_PERCENT);
    buffer_append_text(&draft->cells[column], cpf.text + loses_zero);
}
