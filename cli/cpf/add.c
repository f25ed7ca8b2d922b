#include <fcntl.h>
#include <inttypes.h>
#include <sys/random.h>
#include <unistd.h>

#include "cli/cpf/commands.h"
#include "cli/cpf/files.h"
#include "cli/cpf/gather.h"
#include "cli/cpf/journal.h"
#include "common/base/file.h"
#include "cpf/day.h"

struct settings {
    struct list_settings list;
    char *journal, *date;
    bool no_journal;
};

static const struct option options[] = {
    LIST_OPTIONS(struct settings),
    {.name = "journal",
     .type = OPTION_TEXT,
     .offset = offsetof(struct settings, journal),
     .value_name = "CSV",
     .help = "where to note the additions (default: FILE.journal.csv)"},
    {.name = "no_journal",
     .type = OPTION_BOOL,
     .offset = offsetof(struct settings, no_journal),
     .help = "keep no journal, as at the centre"},
    {.name = "date",
     .type = OPTION_TEXT,
     .offset = offsetof(struct settings, date),
     .value_name = "YYYY-MM-DD",
     .help = "give the file a new date, or today's; a post's own additions leave it as stale as it was"},
    {0},
};

struct addition {
    struct gathering gathering;
    bool keeps_journal;
    struct buffer rows; /* for the journal */
    uint64_t stamp;     /* random, so that the journals of all posts can share one space of ids */
    struct day_text today;
};

/* A CPF that the file already has is noted too: that is the repeat that the centre wants to hear of. */
static int add_entry(void *context, const struct list_entry *entry, struct error *error)
{
    struct addition *addition = context;
    if (addition->keeps_journal && gather_takes(&addition->gathering, entry))
        buffer_format(&addition->rows, "%016" PRIx64 "-%" PRIu64 ",%s,%s,%s\n", addition->stamp,
                      addition->gathering.taken + 1, cpf_punctuated(entry->base).text, entry->dose,
                      addition->today.text);
    return gather_entry(&addition->gathering, entry, error);
}

/* What must come before the new rows; NULL if the file is not a journal. */
static const char *journal_lead(int descriptor)
{
    static const char header[] = JOURNAL_HEADER;
    char start[sizeof header] = {0}, last = 0;
    off_t size = lseek(descriptor, 0, SEEK_END);
    if (size <= 0)
        return header;
    if (pread(descriptor, start, sizeof header - 1, 0) < 0 || strcmp(start, header))
        return NULL;
    /* A power cut can leave half a row, which must not swallow the next. */
    return pread(descriptor, &last, 1, size - 1) == 1 && last == '\n' ? "" : "\n";
}

static int append_to_journal(const char *path, const struct buffer *rows, struct error *error)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600), result = 0;
    if (descriptor < 0)
        return error_system(error, STATUS_FAILED, "cannot write %s", path);
    const char *lead = journal_lead(descriptor);
    if (!lead)
        result = error_set(error, STATUS_USAGE, "%s exists and is not a journal; name another with --journal",
                           path);
    else if (file_write_all(descriptor, lead, strlen(lead)) ||
             file_write_all(descriptor, rows->bytes, rows->size) || fsync(descriptor))
        result = error_system(error, STATUS_FAILED, "cannot write %s", path);
    close(descriptor);
    return result;
}

/* The journal goes first: after a crash between the two, the centre still hears of the person. */
static int change_file(const char *path, const struct settings *settings, const struct addition *addition,
                       struct error *error)
{
    int lock = lock_file(path, error);
    if (lock < 0)
        return -1;
    struct cpf_set set = {0};
    char *journal =
        settings->journal ? memory_format("%s", settings->journal) : memory_format("%s.journal.csv", path);
    int result = load_whole_file(path, &set, error);
    if (!result && set.by_dose != addition->gathering.set.by_dose)
        result = error_set(error, STATUS_FAILED, "%s was replaced by another kind of file; try again", path);
    bool failed = result || day_parse(settings->date, &set.day, error) ||
                  cpf_set_add_exact(&set, &addition->gathering.set, error) ||
                  (addition->rows.size && append_to_journal(journal, &addition->rows, error)) ||
                  save_and_tell(&set, path, error);
    free(journal);
    cpf_set_free(&set);
    close(lock);
    return failed ? -1 : 0;
}

static int begin(struct addition *addition, const char *path, const struct settings *settings,
                 struct error *error)
{
    struct cpf_file file;
    bool failed =
        open_whole_file(&file, path, error) || require_doses_if_asked(&file, settings->list.dose, error);
    addition->gathering.set.by_dose = file.about.by_dose;
    cpf_file_close(&file);
    if (failed)
        return -1;
    if (getrandom(&addition->stamp, sizeof addition->stamp, 0) < 0)
        return error_system(error, STATUS_FAILED, "cannot draw ids for the journal");
    return 0;
}

static int run(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    struct addition addition = {.gathering.set.shape = CPF_SHAPE_EXACT,
                                .keeps_journal = !settings->no_journal,
                                .today = day_iso(day_today())};
    if (begin(&addition, operands->items[0], settings, error))
        return -1;
    struct list_visitor visitor = {
        .entry = add_entry, .context = &addition, .by_dose = addition.gathering.set.by_dose};
    bool failed =
        list_walk_operands(operands->items + 1, operands->count - 1, &settings->list, &visitor, error) ||
        gather_finish(&addition.gathering, error) ||
        change_file(operands->items[0], settings, &addition, error);
    cpf_set_free(&addition.gathering.set);
    buffer_free(&addition.rows);
    return failed ? -1 : 0;
}

const struct command cpf_add_command = {
    .name = "add",
    .summary = "add CPFs to a file, and to its journal",
    .operands = "FILE CPF|LIST|-...",
    .description =
        "The journal is a CSV file for the centre to feed to its topology: see `doppel cpf journal`.",
    .examples = "doppel cpf add today.cpf 111.444.777-35 --dose 2",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
