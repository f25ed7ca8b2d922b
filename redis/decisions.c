#include "redis/decisions.h"

#include "common/text/csv.h"
#include "redis/writes.h"

#define AUDIT_FIELD "json"

/* Formats 1 and 2 wrote "review" whether or not a review had asked. */
static const char *const stored_purposes[PURPOSE_COUNT] = {[PURPOSE_CORRECTION] = "correction",
                                                           [PURPOSE_REVIEW] = "question",
                                                           [PURPOSE_AUDIT] = "audit",
                                                           [PURPOSE_UNVERIFIED] = "review"};

void decisions_write(struct buffer *writes, const struct decision *decision)
{
    char field[32];
    snprintf(field, sizeof field, "%u,%u", decision->earlier, decision->later);
    if (!decision_is_kept(decision)) {
        write_add_text(write_begin(writes, WRITE_HDEL, KEY_DECISIONS), field);
        return;
    }
    struct buffer row = {0};
    buffer_format(&row, "%s,%s,%llu,", answer_names[decision->answer], stored_purposes[decision->purpose],
                  (unsigned long long)decision->time);
    csv_append_cell(&row, decision->by, strlen(decision->by));
    if (decision->round || decision->arrival)
        buffer_format(&row, ",%u,%u", decision->round, decision->arrival);
    write_field(writes, KEY_DECISIONS, field, buffer_text(&row));
    buffer_free(&row);
}

static int refuse_damaged(enum key key, struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "the state is damaged: its %s cannot be read; restore it from a backup", key_name(key));
}

static bool parse_decision(const char *field, const char *value, struct buffer *packed,
                           struct decision *decision)
{
    enum {
        EARLIER,
        LATER,
        ANSWER,
        PURPOSE,
        TIME,
        BY,
        ROUND, /* it and the next may be missing */
        ARRIVAL,
        CELL_COUNT
    };
    if (csv_unpack_row(packed, field, strlen(field)) != ANSWER)
        return false;
    size_t count = ANSWER + csv_unpack_row(packed, value, strlen(value));
    if (count != ROUND && count != CELL_COUNT)
        return false;
    const char *cells[CELL_COUNT] = {packed->bytes, [ROUND] = "0", [ARRIVAL] = "0"};
    for (size_t i = 1; i < count; i++)
        cells[i] = strchr(cells[i - 1], '\0') + 1;
    uint64_t earlier, later, round, arrival;
    enum answer answer;
    if (!text_to_u64(cells[EARLIER], &earlier) || !text_to_u64(cells[LATER], &later) || earlier >= later ||
        later > UINT32_MAX || !answer_parse(cells[ANSWER], &answer) || !text_to_u64(cells[ROUND], &round) ||
        !text_to_u64(cells[ARRIVAL], &arrival))
        return false;
    *decision = (struct decision){(uint32_t)earlier, (uint32_t)later, .answer = answer,
                                  .round = (uint32_t)round, .arrival = (uint32_t)arrival};
    while (decision->purpose < PURPOSE_COUNT && strcmp(cells[PURPOSE], stored_purposes[decision->purpose]))
        decision->purpose++;
    snprintf(decision->by, sizeof decision->by, "%s", cells[BY]);
    return decision->purpose < PURPOSE_COUNT && text_to_u64(cells[TIME], &decision->time);
}

static int read_decision(void *context, const char *field, const char *value, struct error *error)
{
    decision_array *decisions = context;
    struct buffer packed = {0};
    bool is_readable = parse_decision(field, value, &packed, array_extend(decisions, 1));
    buffer_free(&packed);
    return is_readable ? 0 : refuse_damaged(KEY_DECISIONS, error);
}

int decisions_load(struct store *store, uint64_t records, struct ledger *ledger, struct error *error)
{
    decision_array decisions = {0};
    int result = store_hash_each(store, KEY_DECISIONS, read_decision, &decisions, error);
    if (!result)
        array_sort(&decisions, decisions_by_pair);
    for (size_t i = 0; !result && i < decisions.count && decisions.items[i].later < records; i++)
        ledger_set(ledger, &decisions.items[i]);
    array_free(&decisions);
    return result;
}

void decisions_write_audit(struct buffer *writes, const char *json)
{
    write_field(writes, KEY_AUDIT, AUDIT_FIELD, json);
}

int decisions_load_audit(struct store *store, struct audit *audit, struct error *error)
{
    struct buffer text = {0};
    *audit = (struct audit){0};
    int result = store_hash_get(store, KEY_AUDIT, AUDIT_FIELD, &text, error);
    json_t *json = json_loads(buffer_text(&text), 0, NULL);
    if (!result && text.size && !audit_from_json(json, audit))
        result = refuse_damaged(KEY_AUDIT, error);
    json_decref(json);
    buffer_free(&text);
    return result;
}
