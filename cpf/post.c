#include "cpf/post.h"

#include <unistd.h>

#include "cpf/files.h"
#include "cpf/list.h"
#include "cpf/phrases.h"

#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define RED "\033[1;31m"
#define PLAIN "\033[0m"

struct post {
    const char *path;
    const struct post_settings *settings;
    const struct phrases *say;
    struct dose dose;
    bool coloured;
    uint32_t shown_day, shown_today; /* the file's date as last shown, and the day on which that was */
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
    /* One day ahead is normal: the centre may be in another time zone. */
    if (day > today + 1)
        printf("%s%s%s\n", colour(post, YELLOW), post->say->clock_behind, colour(post, PLAIN));
    else if (today > day + post->settings->stale_after)
        printf("%s%s%u %s%s\n", colour(post, YELLOW), post->say->stale, today - day, post->say->days_old,
               colour(post, PLAIN));
}

static int open_file(struct post *post, struct cpf_file *file, struct error *error)
{
    if (cpf_file_open_for(file, post->path, post->settings->dose, error))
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

int post_serve(const char *path, const struct post_settings *settings, struct error *error)
{
    struct post post = {.path = path,
                        .settings = settings,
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
