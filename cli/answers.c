#include "cli/answers.h"

#include <pwd.h>
#include <unistd.h>

#include "common/text/csv.h"
#include "common/tuples/decision.h"
#include "report/summary.h"
#include "runtime/control/ask.h"

const char *const answers_listed_columns[] = {"id_a", "id_b", "decision", "by", "time", "purpose", NULL};

const char *answers_author(const char *given, struct error *error)
{
    const struct passwd *user = given ? NULL : getpwuid(getuid());
    const char *name = given ? given : user ? user->pw_name : "";
    if (strlen(name) <= DECISION_MOST_NAME_BYTES && text_is_utf8(name, strlen(name)))
        return name;
    (void)error_set(error, STATUS_USAGE, "--by takes a name in UTF-8 of at most %d bytes",
                    DECISION_MOST_NAME_BYTES);
    return NULL;
}

int answers_apply(const struct stored_flags *flags, const char *by, json_t *decisions,
                  struct applied *applied, struct error *error)
{
    json_t *reply = ask_question(
        flags, RUN_ERASE, json_pack("{ss ss sO}", "verb", "decide", "by", by, "decisions", decisions), error);
    *applied = (struct applied){json_object_get(reply, "refused") ? count_in(reply, "refused") : SIZE_MAX,
                                count_in(reply, "corrections")};
    int result = !reply ? -1
                 : applied->refused == SIZE_MAX
                     ? 0
                     : error_set(error, STATUS_USAGE, "%s", text_in(reply, "reason"));
    json_decref(reply);
    return result;
}

void answers_print(const json_t *rows, const char *const *columns, FILE *out)
{
    struct buffer text = {0};
    bool is_terminal = isatty(fileno(out));
    for (const char *const *column = columns; *column; column++)
        buffer_format(&text, "%s%c", *column, column[1] ? ',' : '\n');
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (const char *const *column = columns; *column; column++) {
            const json_t *value = json_object_get(json_array_get(rows, i), *column);
            const char *cell = text_in(json_array_get(rows, i), *column);
            char shown[1024];
            if (json_is_number(value))
                csv_append_score(&text, json_number_value(value));
            else
                csv_append_inert_cell(&text, is_terminal ? text_printable(cell, shown, sizeof shown) : cell);
            buffer_append_byte(&text, column[1] ? ',' : '\n');
        }
    fputs(buffer_text(&text), out);
    buffer_free(&text);
}
