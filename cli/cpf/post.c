/* The screen of the clerk who walks the queue at a vaccination post. */
#include <unistd.h>

#include "cli/cpf/commands.h"
#include "cli/cpf/files.h"
#include "cli/cpf/list.h"
#include "cli/cpf/phrases.h"

#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define RED "\033[1;31m"
#define PLAIN "\033[0m"

struct settings {
    char *dose;
    uint64_t stale_after;
};

static const struct option options[] = {
    {.name = "dose",
     .type = OPTION_TEXT,
     .offset = offsetof(struct settings, dose),
     .value_name = "DOSE",
     .help = "the dose that this queue is for (default: show each dose that a person has had)"},
    {.name = "stale_after",
     .type = OPTION_INTEGER,
     .offset = offsetof(struct settings, stale_after),
     .preset = "2",
     .most = 100000,
     .value_name = "DAYS",
     .help = "warn when the file is older than this"},
    {0},
};

struct post {
    const char *path;
    const struct settings *settings;
    const struct phrases *say;
    struct dose dose;
    bool coloured;
    uint32_t shown_day, shown_today; /* the file's date and the clock's, when the former was last shown */
};

static const char *colour(const struct post *post, const char *code)
{
    return post->coloured ? code : "";
}

static void show_date(struct post *post, uint32_t day)
{
    uint32_t today = day_today();
    if (day == post->shown_day && today == post->shown_today)
        return;
    post->shown_day = day;
    post->shown_today = today;
    printf("%s%s.\n", post->say->data_of, post->say->date(day).text);
    /* The centre's day may have begun before the post's. */
    if (day > today + 1)
        printf("%s%s%s\n", colour(post, YELLOW), post->say->clock_behind, colour(post, PLAIN));
    else if (today > day + post->settings->stale_after)
        printf("%s%s%u %s%s\n", colour(post, YELLOW), post->say->stale, today - day, post->say->days_old,
               colour(post, PLAIN));
}

static int open_file(struct post *post, struct cpf_file *file, struct error *error)
{
    if (open_whole_file(file, post->path, error) || require_doses_if_asked(file, post->settings->dose, error))
        return -1;
    show_date(post, file->about.day);
    return 0;
}

static int greet(struct post *post, struct error *error)
{
    struct cpf_file file;
    int result = open_file(post, &file, error);
    if (!result && *post->dose.name) {
        printf("%s%s.\n", post->say->checking_dose, post->dose.name);
        if (!cpf_set_find_layer(&file.about, post->dose.name))
            printf("%s%s%s\n", colour(post, YELLOW), post->say->nobody_has_dose, colour(post, PLAIN));
    }
    if (!result)
        puts(post->say->how_to);
    cpf_file_close(&file);
    return result;
}

/* Lists the doses that the file has for this person, of those that the queue is about. */
static int find_doses(const struct post *post, const struct cpf_file *file, uint32_t base,
                      struct text_list *doses, struct error *error)
{
    for (uint32_t i = 0; i < file->about.layer_count; i++) {
        const struct cpf_layer *layer = &file->about.layers[i];
        bool asked = !*post->dose.name || !strcmp(layer->dose, post->dose.name), found = false;
        if (asked && cpf_file_has(file, layer, base, &found, error))
            return -1;
        char shown[4 * DOSE_NAME_BYTES];
        if (found)
            text_list_add(doses, text_printable(layer->dose, shown, sizeof shown));
    }
    return 0;
}

static void show_answer(const struct post *post, const struct cpf_set *about, uint32_t base,
                        const struct text_list *doses)
{
    const struct phrases *say = post->say;
    const char *verdict = !doses->count ? say->absent : cpf_set_is_exact(about) ? say->present : say->maybe;
    printf("%s  %s%s%s", cpf_punctuated(base).text, colour(post, doses->count ? RED : GREEN), verdict,
           colour(post, PLAIN));
    for (size_t i = 0; about->by_dose && i < doses->count; i++)
        printf("%s %s%s", i ? "," : "", i ? "" : say->doses, doses->items[i]);
    putchar('\n');
}

/* The file is opened for each person, so that an update takes effect with no restart. */
static int answer(struct post *post, const char *line, size_t length, struct error *error)
{
    uint32_t base;
    enum cpf_reading reading = cpf_parse(line, length, &base);
    if (reading != CPF_VALID) {
        const char *reason = post->say->reasons[reading];
        printf("%s%s%s.%s\n", colour(post, YELLOW), post->say->invalid, reason ? reason : cpf_reason(reading),
               colour(post, PLAIN));
        return 0;
    }
    struct cpf_file file;
    struct text_list doses = {0};
    int result = open_file(post, &file, error) ? -1 : find_doses(post, &file, base, &doses, error);
    if (result)
        printf("%s%s%s\n", colour(post, RED), post->say->unreadable, colour(post, PLAIN));
    else
        show_answer(post, &file.about, base, &doses);
    text_list_free(&doses);
    cpf_file_close(&file);
    return result;
}

static int run(void *given, const struct text_list *operands, struct error *error)
{
    struct post post = {.path = operands->items[0],
                        .settings = given,
                        .say = phrases_for_locale(),
                        .coloured = isatty(STDOUT_FILENO) && !getenv("NO_COLOR")};
    int result = list_fixed_dose(post.settings->dose, &post.dose, error) ? -1 : greet(&post, error);
    const char *prompt = isatty(STDIN_FILENO) ? "CPF> " : "";
    char *line = NULL;
    size_t room = 0;
    while (!result && fputs(prompt, stdout) >= 0 && !fflush(stdout)) {
        ssize_t length = getline(&line, &room, stdin);
        if (length < 0)
            break;
        if (strspn(line, " \t\r\n") < (size_t)length)
            result = answer(&post, line, (size_t)length, error);
    }
    if (*prompt && !result)
        putchar('\n');
    free(line);
    return result;
}

const struct command cpf_post_command = {
    .name = "post",
    .summary = "answer each CPF as it is typed, at a vaccination post",
    .operands = "FILE",
    .description = "Speaks Portuguese or English, by the locale. An update of the file takes effect at once.",
    .examples = "LANG=pt_BR.UTF-8 doppel cpf post today.cpf --dose 2",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
