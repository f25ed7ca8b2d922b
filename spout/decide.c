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
    decision_array kept = {0};
    GRAPH_EACH(edge, &ledger->graph, record)
    {
        const struct decision *old = &ledger->decisions.items[edge - ledger->graph.edges.items];
        if (decision_is_kept(old))
            array_push(&kept, *old);
    }
    for (size_t i = 0; i < kept.count; i++) {
        struct decision moved = kept.items[i], withdrawal = {.earlier = moved.earlier, .later = moved.later};
        ledger_set(ledger, &withdrawal);
        send_decision(batch, &withdrawal);
        if (successor == ID_VACANT)
            continue;
        moved.earlier = decision_other(&withdrawal, record);
        moved.later = successor;
        ledger_set(ledger, &moved);
        send_decision(batch, &moved);
    }
    array_free(&kept);
}

static void take_back(struct ledger *ledger, uint64_t first_round, struct batch *batch)
{
    for (size_t i = 0; i < ledger->decisions.count; i++) {
        struct decision *decision = &ledger->decisions.items[i];
        if (!decision_may_teach(decision) || (decision->round && decision->round < first_round))
            continue;
        decision->purpose = PURPOSE_CORRECTION;
        decision->round = 0;
        send_decision(batch, decision);
    }
}

/* Those that a model has learnt from unasked are the first that came, and get a round of their own. */
static void number_new_answers(struct ledger *ledger, size_t learnt, struct batch *batch)
{
    struct rounds rounds = rounds_count(ledger);
    size_t unasked = rounds_learnt_unasked(rounds, learnt);
    u64_array in_order = {0};
    for (size_t i = 0; i < ledger->decisions.count; i++)
        if (decision_may_teach(&ledger->decisions.items[i]) && !ledger->decisions.items[i].round)
            array_push(&in_order, (uint64_t)ledger->decisions.items[i].arrival << 32 | i);
    sort_u64(in_order.items, in_order.count);
    for (size_t i = 0; i < in_order.count; i++) {
        struct decision *decision = &ledger->decisions.items[(uint32_t)in_order.items[i]];
        decision->round = rounds.last + 1 + (unasked && i >= unasked);
        decisions_write(&batch->parts[PART_WRITES], decision);
    }
    array_free(&in_order);
}

void decide_for_learning(struct ledger *ledger, struct learning learning, struct batch *batch)
{
    if (learning.taken_back)
        take_back(ledger, learning.taken_back, batch);
    else
        number_new_answers(ledger, learning.learnt, batch);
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

/* One decision of a list, as it was packed. */
struct entry {
    const char *id_a, *id_b, *answer, *purpose, *by, *time;
};

static struct entry take_entry(const char **at)
{
    struct entry entry;
    entry.id_a = take_string(at);
    entry.id_b = take_string(at);
    entry.answer = take_string(at);
    entry.purpose = take_string(at);
    entry.by = take_string(at);
    entry.time = take_string(at);
    return entry;
}

/* The changes that a list has made to the ledger so far. */
struct changes {
    struct ledger *ledger;
    const struct id_table *ids;
    const struct audit *audit;
    uint64_t now;
    uint32_t arrival;
    decision_array made, replaced; /* side by side */
    u32_array invited; /* the places in `made` of the answers whose pairs a review or an audit had open */
    size_t uninvited;  /* how many answers claim no purpose, and were not asked for */
    struct buffer reason;
};

static void change(struct changes *changes, const struct decision *decision)
{
    array_push(&changes->made, *decision);
    array_push(&changes->replaced, ledger_set(changes->ledger, decision));
}

/* One of the records may have been deleted, or the pair decided, since the question was chosen. */
static void open_question(struct changes *changes, const struct entry *entry)
{
    uint32_t a = find_record(changes->ids, entry->id_a), b = find_record(changes->ids, entry->id_b);
    if (a != ID_VACANT && b != ID_VACANT && a != b && !ledger_find(changes->ledger, a, b))
        change(changes, &(struct decision){min_u32(a, b), max_u32(a, b), .purpose = PURPOSE_REVIEW});
}

/* Fills in all but the purpose, or else `reason`. */
static void read_decision(struct changes *changes, const struct entry *entry, struct decision *decision)
{
    struct buffer *reason = &changes->reason;
    uint32_t a = find_record(changes->ids, entry->id_a), b = find_record(changes->ids, entry->id_b);
    enum answer answer;
    if (!answer_parse(entry->answer, &answer))
        buffer_format(reason,
                      "\"%.40s\" is no decision; write same, different, unsure, or none to withdraw one",
                      entry->answer);
    else if (a == ID_VACANT || b == ID_VACANT)
        buffer_format(reason, "no record has the id \"%.200s\"; it is misspelt, or has been deleted",
                      a == ID_VACANT ? entry->id_a : entry->id_b);
    else if (a == b)
        buffer_format(reason, "both ids are \"%.200s\"; name two records", entry->id_a);
    *decision = (struct decision){min_u32(a, b), max_u32(a, b), .answer = answer};
    if (!text_to_u64(entry->time, &decision->time))
        decision->time = changes->now;
    snprintf(decision->by, sizeof decision->by, "%s", entry->by);
}

/* Call it just before the decision is made. */
static enum purpose find_purpose(struct changes *changes, const struct entry *entry,
                                 const struct decision *decision)
{
    enum purpose given = purpose_parse(entry->purpose);
    bool was_asked = ledger_was_asked(changes->ledger, decision->earlier, decision->later);
    if (given == PURPOSE_CORRECTION)
        return given;
    if (*entry->time && given != PURPOSE_COUNT)
        return given == PURPOSE_REVIEW && !was_asked ? PURPOSE_UNVERIFIED : given;
    bool is_audited = audit_has_handed_out(changes->audit, decision->earlier, decision->later);
    if (!is_audited && !strcmp(entry->purpose, PURPOSE_ASKED))
        return PURPOSE_REVIEW;
    if (!is_audited && !was_asked) {
        changes->uninvited++;
        return PURPOSE_CORRECTION;
    }
    array_push(&changes->invited, (uint32_t)changes->made.count);
    return is_audited ? PURPOSE_AUDIT : PURPOSE_REVIEW;
}

static void take_decision(struct changes *changes, const struct entry *entry)
{
    struct ledger *ledger = changes->ledger;
    struct decision decision;
    read_decision(changes, entry, &decision);
    if (!changes->reason.size)
        check_consistency(ledger, changes->ids, &decision, &changes->reason);
    if (changes->reason.size)
        return;
    uint32_t earlier = decision.earlier, later = decision.later;
    const struct decision *known = ledger_find(ledger, earlier, later);
    if ((known ? known->answer : ANSWER_NONE) == decision.answer)
        return; /* one that is repeated keeps its author and its time */
    if (decision.answer != ANSWER_NONE)
        decision.purpose = find_purpose(changes, entry, &decision);
    else /* to withdraw a review's answer opens its question again */
        decision = (struct decision){
            earlier, later,
            .purpose = ledger_was_asked(ledger, earlier, later) ? PURPOSE_REVIEW : PURPOSE_CORRECTION};
    decision.arrival = decision_may_teach(&decision) ? changes->arrival : 0;
    change(changes, &decision);
}

/* A list of known duplicates may happen to have some pairs that are open questions. Those were chosen by
 * their answer like the rest. Such a list shows itself in that most of it was not asked for, and all that was
 * has one answer. */
static void demote_coincidences(struct changes *changes)
{
    const u32_array *invited = &changes->invited;
    struct decision *made = changes->made.items;
    if (changes->uninvited <= invited->count)
        return;
    for (size_t i = 1; i < invited->count; i++)
        if (made[invited->items[i]].answer != made[*invited->items].answer)
            return;
    for (size_t i = 0; i < invited->count; i++)
        made[invited->items[i]].purpose = PURPOSE_CORRECTION;
    for (size_t i = 0; i < changes->made.count; i++)
        ledger_set(changes->ledger, &made[i]);
}

/* Times cannot give the order of the answers, since two lists may come in one second, or name their own. */
static uint32_t next_arrival(const struct ledger *ledger)
{
    uint32_t last = 0;
    for (size_t i = 0; i < ledger->decisions.count; i++)
        last = max_u32(last, ledger->decisions.items[i].arrival);
    return last + 1;
}

void decide_all(struct ledger *ledger, const struct id_table *ids, const struct audit *audit,
                const char *packed, size_t size, struct batch *batch, struct decided *decided)
{
    struct changes changes = {ledger, ids, audit, .now = (uint64_t)time(NULL),
                              .arrival = next_arrival(ledger)};
    *decided = (struct decided){0};
    const char *at = packed;
    for (size_t index = 0; at < packed + size && !changes.reason.size; index++) {
        struct entry entry = take_entry(&at);
        decided->refusal.index = index;
        if (!*entry.answer && !strcmp(entry.purpose, PURPOSE_ASKED))
            open_question(&changes, &entry);
        else
            take_decision(&changes, &entry);
    }
    text_printable(buffer_text(&changes.reason), decided->refusal.reason, sizeof decided->refusal.reason);
    if (changes.reason.size) {
        while (changes.replaced.count)
            ledger_set(ledger, &changes.replaced.items[--changes.replaced.count]);
    } else {
        demote_coincidences(&changes);
        for (size_t i = 0; i < changes.made.count; i++) {
            const struct decision *decision = &changes.made.items[i];
            decided->corrections += decision_binds(decision) && decision->purpose == PURPOSE_CORRECTION;
            send_decision(batch, decision);
        }
    }
    array_free(&changes.made);
    array_free(&changes.replaced);
    array_free(&changes.invited);
    buffer_free(&changes.reason);
}
