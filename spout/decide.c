#include "spout/decide.h"

#include <time.h>

#include "redis/decisions.h"

#define MOST_GROUNDS_NAMED 6

static void send_decision(struct batch *batch, const struct decision *decision)
{
    buffer_append(&batch->parts[PART_DECISIONS], decision, sizeof *decision);
    decisions_write(&batch->parts[PART_WRITES], decision);
}

void decide_for_successor(struct ledger *ledger, uint32_t record, uint32_t successor, struct batch *batch)
{
    for (const struct decision *old; (old = ledger_next(ledger, record, NULL));) {
        struct decision withdrawal = {.earlier = old->earlier, .later = old->later}, moved = *old;
        ledger_set(ledger, &withdrawal);
        send_decision(batch, &withdrawal);
        if (successor == ID_VACANT)
            continue;
        moved.earlier = decision_other(&withdrawal, record);
        moved.later = successor;
        ledger_set(ledger, &moved);
        send_decision(batch, &moved);
    }
}

/* The apostrophe is the one that doppel's own files put before an id that looks like a formula. */
static uint32_t find_record(const struct id_table *ids, const char *id)
{
    uint32_t number = dictionary_find(&ids->ids, id, strlen(id));
    uint32_t record = number == DICTIONARY_ABSENT ? ID_VACANT : ids->holders.items[number].record;
    if (record == ID_VACANT && *id == '\'' &&
        (number = dictionary_find(&ids->ids, id + 1, strlen(id + 1))) != DICTIONARY_ABSENT)
        return ids->holders.items[number].record;
    return record;
}

/* Slow, and only for a message. */
static const char *find_id(const struct id_table *ids, uint32_t record)
{
    uint32_t number = 0;
    while (number < ids->holders.count && ids->holders.items[number].record != record)
        number++;
    return number < ids->holders.count ? text_pool_get(&ids->ids.entries, number) : "";
}

static void check_consistency(struct ledger *ledger, const struct id_table *ids,
                              const struct decision *decision, struct buffer *reason)
{
    decision_array grounds = {0};
    enum answer implied = decision_binds(decision)
                              ? ledger_implies(ledger, decision->earlier, decision->later, &grounds)
                              : ANSWER_NONE;
    if (implied != ANSWER_NONE && implied != decision->answer) {
        buffer_format(reason, "\"%.40s\" and \"%.40s\" cannot be %s, since it was decided that",
                      find_id(ids, decision->earlier), find_id(ids, decision->later),
                      decision->answer == ANSWER_SAME ? "the same" : "different");
        for (size_t i = 0; i < grounds.count && i < MOST_GROUNDS_NAMED; i++)
            buffer_format(reason, "%s \"%.40s\" %s \"%.40s\"", i ? "," : "",
                          find_id(ids, grounds.items[i].earlier),
                          grounds.items[i].answer == ANSWER_SAME ? "is" : "is not",
                          find_id(ids, grounds.items[i].later));
        if (grounds.count > MOST_GROUNDS_NAMED)
            buffer_format(reason, " and %zu more", grounds.count - MOST_GROUNDS_NAMED);
        buffer_format(reason, "; first withdraw %s with the decision none",
                      grounds.count > 1 ? "one of those" : "that");
    }
    array_free(&grounds);
}

static const char *take_string(const char **at)
{
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

/* Fills in the pair, the answer and the purpose, or else `reason`. */
static void read_decision(const struct id_table *ids, const char **at, struct decision *decision,
                          struct buffer *reason)
{
    const char *id_a = take_string(at), *id_b = take_string(at), *name = take_string(at);
    uint32_t a = find_record(ids, id_a), b = find_record(ids, id_b);
    enum answer answer;
    if (!answer_parse(name, &answer))
        buffer_format(
            reason, "\"%.40s\" is no decision; write same, different, unsure, or none to withdraw one", name);
    else if (a == ID_VACANT || b == ID_VACANT)
        buffer_format(reason, "no record has the id \"%.200s\"; write it as clusters.csv does",
                      a == ID_VACANT ? id_a : id_b);
    else if (a == b)
        buffer_format(reason, "both ids are \"%.200s\"; name two records", id_a);
    decision->earlier = min_u32(a, b);
    decision->later = max_u32(a, b);
    decision->answer = answer;
    decision->purpose =
        purpose_parse(take_string(at)) == PURPOSE_CORRECTION ? PURPOSE_CORRECTION : PURPOSE_REVIEW;
}

void decide_all(struct ledger *ledger, const struct id_table *ids, const struct audit *audit,
                const char *packed, size_t size, struct batch *batch, struct refusal *refusal)
{
    const char *at = packed;
    struct decision decision = {.time = (uint64_t)time(NULL)};
    snprintf(decision.by, sizeof decision.by, "%s", take_string(&at));
    decision_array made = {0}, replaced = {0};
    struct buffer reason = {0};
    for (size_t index = 0; at < packed + size && !reason.size; index++) {
        refusal->index = index;
        read_decision(ids, &at, &decision, &reason);
        if (!reason.size)
            check_consistency(ledger, ids, &decision, &reason);
        const struct decision *known =
            reason.size ? NULL : ledger_find(ledger, decision.earlier, decision.later);
        if (reason.size || (known ? known->answer : ANSWER_NONE) == decision.answer)
            continue; /* one that is repeated keeps its author and its time */
        if (audit_has_handed_out(audit, decision.earlier, decision.later))
            decision.purpose = PURPOSE_AUDIT;
        array_push(&made, decision);
        array_push(&replaced, ledger_set(ledger, &decision));
    }
    text_printable(buffer_text(&reason), refusal->reason, sizeof refusal->reason);
    while (reason.size && replaced.count)
        ledger_set(ledger, &replaced.items[--replaced.count]);
    for (size_t i = 0; i < made.count && !reason.size; i++)
        send_decision(batch, &made.items[i]);
    array_free(&made);
    array_free(&replaced);
    buffer_free(&reason);
}
