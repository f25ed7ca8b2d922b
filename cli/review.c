#include <time.h>
#include <unistd.h>

#include "cli/answers.h"
#include "cli/commands.h"
#include "cli/review_prompt.h"
#include "common/base/log.h"
#include "query/auditor.h"
#include "query/listing.h"
#include "runtime/control/ask.h"

#define MOST_QUESTIONS 2000
/* How many questions an audit asks when --next does not say. */
#define AUDIT_QUESTIONS 150

struct settings {
    struct stored_flags stored;
    uint64_t next;
    bool audit;
    char *by;
};

static struct reviewer *open_reviewer(const struct stored *stored, struct error *error)
{
    struct stored_matcher *matcher =
        stored_matcher_open(stored->store, &stored->state, &stored->snapshot, 0, error);
    struct reviewer *reviewer = matcher ? reviewer_open(matcher, stored->store, &stored->state, error) : NULL;
    stored_matcher_close(matcher);
    return reviewer;
}

/* Sets `*questions`, or for a review at the terminal, `*reviewer`. It closes the state before it returns, so
 * that other commands need not wait while a person thinks. */
static int prepare(const struct settings *settings, struct reviewer **reviewer, json_t **questions,
                   struct error *error)
{
    struct stored stored;
    json_t *request = NULL;
    int result = stored_open(&stored, &settings->stored, error);
    if (!result && settings->audit)
        *questions = auditor_ask(stored.store, &stored.state,
                                 settings->next ? settings->next : AUDIT_QUESTIONS, &request, error);
    else if (!result && (*reviewer = open_reviewer(&stored, error)) && settings->next)
        *questions =
            reviewer_next(*reviewer, stored.store, &stored.state.schema, settings->next, &request, error);
    bool is_ready = *questions || (*reviewer && !settings->next &&
                                   !reviewer_detach(*reviewer, stored.store, &stored.state.schema, error));
    stored_close(&stored);
    if (!request)
        return is_ready ? 0 : -1;
    return auditor_check_reply(ask_question(&settings->stored, RUN_ERASE, request, error), error);
}

/* Prints them as decide --list would, so that they keep their purpose. */
static void print_unstored(json_t *answers, const char *by, bool is_audit)
{
    char moment[32];
    struct tm parts;
    strftime(moment, sizeof moment, LISTING_TIME_FORMAT, gmtime_r(&(time_t){time(NULL)}, &parts));
    json_t *listed = json_pack("{ss ss ss}", "by", by, "time", moment, "purpose",
                               purpose_names[is_audit ? PURPOSE_AUDIT : PURPOSE_REVIEW]);
    for (size_t i = 0; i < json_array_size(answers); i++)
        json_object_update(json_array_get(answers, i), listed);
    answers_print(answers, answers_listed_columns, stdout);
    json_decref(listed);
}

static int save(const struct settings *settings, const char *by, json_t *answers, struct error *error)
{
    size_t count = json_array_size(answers);
    if (!count)
        return 0;
    for (size_t i = 0; i < count && !settings->audit; i++)
        json_object_set_new(json_array_get(answers, i), "purpose", json_string(PURPOSE_ASKED));
    struct applied applied;
    if (answers_apply(&settings->stored, by, answers, &applied, error)) {
        print_unstored(answers, by, settings->audit);
        return error_wrap(error, "the answers were not stored, and are printed above for doppel decide");
    }
    log_info("stored %zu %s; %s", count, count == 1 ? "answer" : "answers",
             !settings->audit ? "doppel decide --learn judges every pair by what they teach"
             : applied.corrections
                 ? "they bind, but give no estimate, as the pairs were judged again meanwhile; audit anew"
                 : "doppel report gives the estimate");
    return 0;
}

static int review(void *untyped, const struct text_list *operands, struct error *error)
{
    (void)operands;
    const struct settings *settings = untyped;
    if (!settings->next && !(isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)))
        return error_set(error, STATUS_USAGE,
                         "there is no terminal to ask on; --next N prints questions, and doppel decide takes "
                         "the answers");
    const char *by = answers_author(settings->by, error);
    struct reviewer *reviewer = NULL;
    json_t *questions = NULL;
    int result = by ? prepare(settings, &reviewer, &questions, error) : -1;
    if (!result && settings->next) {
        answers_print(questions, (const char *const[]){"id_a", "id_b", "score", NULL}, stdout);
    } else if (!result) {
        json_t *answers = review_prompt_run(reviewer, questions);
        result = save(settings, by, answers, error);
        json_decref(answers);
    }
    json_decref(questions);
    reviewer_close(reviewer);
    return result;
}

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    {"next", OPTION_INTEGER, offsetof(struct settings, next), NULL, 1, MOST_QUESTIONS, .value_name = "N",
     .help = "print this many questions as CSV, in place of asking them"},
    {"audit", OPTION_BOOL, offsetof(struct settings, audit),
     .help = "ask about a random sample, to measure the clusters"},
    BY_FLAG(offsetof(struct settings, by)),
    {0},
};

const struct command review_command = {
    .name = "review",
    .summary = "answer questions about pairs, to teach the model or to measure it",
    .description =
        "It shows the pairs whose answers would teach the most, and takes one key for each. The answers are\n"
        "stored as decisions. doppel decide --learn, or a rebuild, then judges all records by what they "
        "teach.\n"
        "After an audit, doppel report gives the clusters' precision and recall.",
    .examples = "doppel review --state registry\n"
                "doppel review --state registry --audit --next 150 > questions.csv",
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = review,
};
