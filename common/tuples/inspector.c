#include "common/tuples/inspector.h"

#include "common/text/text.h"
#include "common/tuples/ages.h"
#include "common/tuples/candidate.h"
#include "common/tuples/decision.h"
#include "common/tuples/record.h"
#include "common/tuples/relay.h"

/* A limit on the number of inputs, since bolts allocate a counter for each. A state that got a new input
 * every minute would need 30 years to reach it. */
#define MOST_INPUTS (1u << 24)

/* These come whole, with a batch's first piece. */
#define SPOUT_PARTS                                                                                          \
    (PART_BIT(PART_RECORDS) | PART_BIT(PART_DELETIONS) | PART_BIT(PART_TERMS) | PART_BIT(PART_DECISIONS) |   \
     PART_BIT(PART_AGES))
/* These change what is remembered of earlier records, which neither a look-up nor a replay does. */
#define CHANGING_PARTS (PART_BIT(PART_DELETIONS) | PART_BIT(PART_DECISIONS) | PART_BIT(PART_AGES))

int batch_refuse(const struct batch *piece, const char *what, struct error *error)
{
    return error_set(error, STATUS_FAILED, "batch %llu is damaged: its %s cannot be right",
                     (unsigned long long)piece->header.number, what);
}

bool batch_headers_agree(struct batch_header a, struct batch_header b)
{
    return a.number == b.number && a.committed == b.committed && a.first_record == b.first_record &&
           a.record_count == b.record_count && a.input == b.input &&
           !((a.flags ^ b.flags) & ~(uint32_t)BATCH_MORE) && a.dropped_records == b.dropped_records &&
           a.candidates_wanted == b.candidates_wanted;
}

static unsigned filled_parts(const struct batch *piece)
{
    unsigned parts = 0;
    for (enum part part = 0; part < PART_COUNT; part++)
        parts |= piece->parts[part].size ? PART_BIT(part) : 0;
    return parts;
}

static bool is_within_batch(const struct inspector *inspector)
{
    return inspector->last.flags & BATCH_MORE;
}

/* The number after that of the batch's last record. */
static uint32_t end_of(const struct inspector *inspector, const struct batch *piece)
{
    return inspector->records + piece->header.record_count;
}

static bool header_fits(const struct inspector *inspector, const struct batch *piece)
{
    const struct batch_header *header = &piece->header;
    unsigned filled = filled_parts(piece);
    if (is_within_batch(inspector))
        return batch_headers_agree(*header, inspector->last) && !(filled & SPOUT_PARTS);
    if (header->committed >= header->number || header->input >= MOST_INPUTS ||
        header->candidates_wanted > MOST_CANDIDATES_WANTED || header->number <= inspector->last.number ||
        (inspector->last.number && !inspector->misses_look_ups &&
         header->number != inspector->last.number + 1) ||
        header->first_record > inspector->records ||
        header->record_count > RECORD_MOST_NUMBER - inspector->records)
        return false;
    if (batch_has(piece, BATCH_RENUMBERED))
        return header->flags == (BATCH_RENUMBERED | BATCH_REPLAY) && !header->record_count && !filled;
    if ((header->record_count && header->first_record != inspector->records) ||
        (batch_has(piece, BATCH_QUERY | BATCH_REPLAY) && filled & CHANGING_PARTS))
        return false;
    if (batch_has(piece, BATCH_REPLAY))
        return !batch_has(piece, BATCH_QUERY | BATCH_LEARN) &&
               end_of(inspector, piece) <= inspector->stored_records;
    /* The replay must be over, since what a bolt has restored refers to all the stored records. */
    return inspector->records >= inspector->stored_records;
}

static size_t count_byte(const char *bytes, size_t size, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == byte;
    return count;
}

static bool must_bring(const struct inspector *inspector, enum part part)
{
    return inspector->whole_parts & PART_BIT(part) && !is_within_batch(inspector);
}

static bool records_fit(const struct inspector *inspector, const struct batch *piece)
{
    const struct buffer *part = &piece->parts[PART_RECORDS];
    return !must_bring(inspector, PART_RECORDS) ||
           (count_byte(part->bytes, part->size, '\0') ==
                piece->header.record_count * (inspector->field_count + 1) &&
            (!part->size || text_is_utf8(part->bytes, part->size)));
}

static size_t count_term_ends(const char *bytes, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += (unsigned char)bytes[i] <= ' ';
    return count;
}

/* A space or the end of a cell follows each term. */
static bool terms_fit(const struct inspector *inspector, const struct batch *piece)
{
    const struct buffer *part = &piece->parts[PART_TERMS];
    size_t lines = 0;
    for (size_t at = 0, length; at < part->size; at += length + 1, lines++) {
        const char *line = part->bytes + at;
        length = (size_t)((const char *)memchr(line, '\n', part->size - at) - line);
        if ((length && line[length - 1] != ' ' && line[length - 1] != TERMS_CELL_END) ||
            (length > RECORD_MOST_TERMS && count_term_ends(line, length) > RECORD_MOST_TERMS))
            return false;
    }
    return !(inspector->whole_parts & PART_BIT(PART_TERMS)) ||
           (lines == piece->header.record_count && !batch_has(piece, BATCH_MORE));
}

static bool deletions_fit(const struct inspector *inspector, const struct batch *piece)
{
    bool fit = true;
    for (size_t i = 0; i < BATCH_COUNT(piece, PART_DELETIONS, uint32_t); i++)
        fit &= BATCH_ITEMS(piece, PART_DELETIONS, uint32_t)[i] < inspector->records;
    return fit;
}

static bool ages_fit(const struct inspector *inspector, const struct batch *piece)
{
    const struct aged_record *aged = BATCH_ITEMS(piece, PART_AGES, struct aged_record);
    bool fit = true;
    for (size_t i = 0; i < BATCH_COUNT(piece, PART_AGES, struct aged_record); i++)
        fit &= aged[i].record >= inspector->records && aged[i].record < end_of(inspector, piece) &&
               aged[i].age < inspector->records;
    return fit;
}

/* A decision names records of earlier batches. The exception is an update, which moves the replaced record's
 * decisions to a new record of this batch; such a batch always has deletions. */
static bool decisions_fit(const struct inspector *inspector, const struct batch *piece)
{
    const struct decision *decisions = BATCH_ITEMS(piece, PART_DECISIONS, struct decision);
    uint32_t end = piece->parts[PART_DELETIONS].size ? end_of(inspector, piece) : inspector->records;
    bool fit = true;
    for (size_t i = 0; i < BATCH_COUNT(piece, PART_DECISIONS, struct decision); i++)
        fit &= decisions[i].earlier < decisions[i].later && decisions[i].later < end &&
               decisions[i].answer < ANSWER_COUNT && decisions[i].purpose < PURPOSE_COUNT &&
               memchr(decisions[i].by, '\0', sizeof decisions[i].by) != NULL;
    return fit;
}

static bool match_fits(const struct inspector *inspector, const struct batch *piece,
                       const struct match *match)
{
    uint32_t end = end_of(inspector, piece);
    if (match->kind >= MATCH_KIND_COUNT || match->basis > BASIS_FORCED ||
        !(match->score >= 0 && match->score <= 1) || batch_has(piece, BATCH_REPLAY))
        return false;
    if (batch_has(piece, BATCH_QUERY))
        return match->kind <= (piece->header.candidates_wanted ? MATCH_CANNOT_LINK : MATCH_LINK) &&
               match->earlier < inspector->records && match->later >= inspector->records &&
               match->later < end;
    if (match_kind_begins(match->kind) || match->kind == MATCH_REVISION_ENDS)
        return !match->earlier && match->later <= end;
    return match->earlier < match->later && match->later < end;
}

static bool matches_fit(const struct inspector *inspector, const struct batch *piece)
{
    bool fit = true;
    for (size_t i = 0; i < BATCH_COUNT(piece, PART_MATCHES, struct match); i++)
        fit &= match_fits(inspector, piece, BATCH_ITEMS(piece, PART_MATCHES, struct match) + i);
    return fit;
}

static bool notes_fit(const struct inspector *inspector, const struct batch *piece)
{
    bool fit = true;
    for (const struct note *note = NULL; (note = note_next(&piece->parts[PART_RELAY], note));)
        fit &= note->kind == NOTE_MODEL
                   ? !batch_has(piece, BATCH_QUERY | BATCH_REPLAY) &&
                         note->match.later <= end_of(inspector, piece)
                   : match_fits(inspector, piece, &note->match) &&
                         (note->kind == NOTE_VERDICT || note->match.earlier < note->match.later);
    return fit;
}

/* Each record has one entry, in order. */
static bool blocks_fit(struct inspector *inspector, const struct batch *piece, enum part part)
{
    const struct buffer *blocks = &piece->parts[part];
    for (size_t at = 0; at < blocks->size;) {
        struct tuple tuple = {0};
        at += frame_read_block(blocks->bytes + at, blocks->size - at, &tuple);
        if (tuple.later != inspector->next_block++)
            return false;
    }
    return batch_has(piece, BATCH_MORE) ? inspector->next_block <= end_of(inspector, piece)
                                        : inspector->next_block == end_of(inspector, piece);
}

/* Returns the name of the part that is wrong, or NULL. The record numbers in candidate pairs are not checked:
 * filters only pass them on, and they are checked once they have become matches. */
static const char *find_fault(struct inspector *inspector, const struct batch *piece)
{
    bool has_own_blocks = inspector->own && inspector->own->read == frame_read_block;
    if (!header_fits(inspector, piece))
        return "header";
    if (batch_has(piece, BATCH_RENUMBERED))
        return NULL;
    if (batch_has(piece, inspector->skipped)) {
        bool lacks_snapshot =
            batch_has(piece, inspector->skipped & BATCH_COVERED) && !inspector->has_snapshot;
        return batch_has(piece, BATCH_REPLAY) && !lacks_snapshot ? NULL : "header";
    }
    if ((has_own_blocks || inspector->whole_parts & PART_BIT(PART_BLOCKS)) &&
        !blocks_fit(inspector, piece, has_own_blocks ? PART_OWN : PART_BLOCKS))
        return "blocks";
    return !records_fit(inspector, piece)     ? "records"
           : !terms_fit(inspector, piece)     ? "terms"
           : !deletions_fit(inspector, piece) ? "deletions"
           : !ages_fit(inspector, piece)      ? "ages"
           : !decisions_fit(inspector, piece) ? "decisions"
           : !matches_fit(inspector, piece)   ? "pairs"
           : !notes_fit(inspector, piece)     ? "notes"
                                              : NULL;
}

int inspector_check(struct inspector *inspector, const struct batch *piece, struct error *error)
{
    if (!is_within_batch(inspector))
        inspector->next_block = inspector->records;
    const char *fault = find_fault(inspector, piece);
    if (fault)
        return batch_refuse(piece, fault, error);
    inspector->last = piece->header;
    if (batch_has(piece, BATCH_RENUMBERED)) {
        inspector->stored_records = piece->header.first_record;
        inspector->records = 0;
        inspector->has_snapshot = false;
    } else if (!batch_has(piece, BATCH_MORE | BATCH_QUERY)) {
        inspector->records += piece->header.record_count;
    }
    return 0;
}
