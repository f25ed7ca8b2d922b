#include "cpf/phrases.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/numbers.h"

static const struct phrases english = {
    .date = day_iso,
    .data_of = "Data of ",
    .checking_dose = "Checking for dose ",
    .nobody_has_dose = "WARNING: nobody in the file has this dose yet.",
    .how_to = "Type a CPF and press Enter. Ctrl+D ends.",
    .stale = "WARNING: the file is out of date, and lacks whoever came since. It is ",
    .days_old = "day(s) old.",
    .clock_behind = "WARNING: the file's date is in the future. Check this device's clock.",
    .absent = "NOT FOUND: stay in the queue.",
    .maybe = "MAYBE VACCINATED: go to the second queue, to confirm.",
    .present = "ALREADY VACCINATED: go to the second queue.",
    .doses = "Doses: ",
    .invalid = "INVALID CPF: ",
    .reasons[CPF_MISSING] = "no digits",
    .unreadable = "ERROR: the file cannot be read, so there is no answer.",
};

static const struct phrases portuguese = {
    .date = day_brazilian,
    .data_of = "Dados de ",
    .checking_dose = "Verificando a dose ",
    .nobody_has_dose = "ATENÇÃO: ninguém no arquivo tomou esta dose ainda.",
    .how_to = "Digite um CPF e tecle Enter. Ctrl+D encerra.",
    .stale = "ATENÇÃO: o arquivo está desatualizado e não inclui quem veio depois. Ele tem ",
    .days_old = "dia(s).",
    .clock_behind = "ATENÇÃO: a data do arquivo está no futuro. Confira o relógio deste aparelho.",
    .absent = "NÃO CONSTA: permaneça na fila.",
    .maybe = "TALVEZ JÁ VACINADO: vá à segunda fila, para confirmar.",
    .present = "JÁ VACINADO: vá à segunda fila.",
    .doses = "Doses: ",
    .invalid = "CPF INVÁLIDO: ",
    .reasons =
        {
            [CPF_MISSING] = "nenhum dígito",
            [CPF_WRONG_CHECK_DIGITS] = "os dígitos verificadores não conferem",
            [CPF_EQUAL_DIGITS] = "onze dígitos iguais",
            [CPF_TOO_FEW_DIGITS] = "faltam dígitos",
            [CPF_TOO_MANY_DIGITS] = "sobram dígitos",
            [CPF_NOT_DIGITS] = "letras ou outros sinais",
            [CPF_ROUNDED] = "arredondado por uma planilha",
        },
    .unreadable = "ERRO: não foi possível ler o arquivo, e por isso não há resposta.",
};

const struct phrases *phrases_for_locale(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *locale = getenv(variables[i]);
        if (locale && *locale)
            return strncmp(locale, "pt", 2) ? &english : &portuguese;
    }
    return &english;
}
