/* The journal that `doppel cpf add` keeps: a CSV row for each addition. No cell needs quotes. The header
 * stands for the format's version: another format will have another. */
#pragma once

#define JOURNAL_HEADER "id,cpf,dose,date\n"

enum journal_column {
    JOURNAL_ID, /* unique among all journals */
    JOURNAL_CPF,
    JOURNAL_DOSE,
    JOURNAL_DATE,
    JOURNAL_COLUMN_COUNT,
};
