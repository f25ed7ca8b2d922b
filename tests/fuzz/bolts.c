/* Frames from a network: whatever run of pieces passes the checks, no bolt reads out of bounds.
 *
 * Raw bytes would hardly ever make a header that fits. So the input is a script: each byte is one small
 * number of a header or a tuple, counted from the value that a sound sender would give. */
#include "common/base/numbers.h"
#include "common/tuples/blocks.h"
#include "common/tuples/decision.h"
#include "common/tuples/inspector.h"
#include "common/tuples/relay.h"
#include "redis/state.h"
#include "redis/writes.h"
#include "runtime/supervisor/backend.h"
#include "runtime/topology/catalogue.h"
#include "tests/fuzz/fuzz.h"

#define FIELD_COUNT 3
#define MOST_PIECES 24

struct script {
    const uint8_t *at, *end;
};

static uint32_t take(struct script *script)
{
    return script->at < script->end ? *script->at++ : 0;
}

/* Mostly `usual`; otherwise a little more or less, or far more. */
static uint32_t near(struct script *script, uint32_t usual)
{
    uint32_t byte = take(script);
    return byte < 248 ? usual : byte == 252 ? usual + 0x7fff0000 : usual + byte - 252;
}

static uint32_t below(struct script *script, uint32_t limit)
{
    uint32_t byte = take(script);
    return byte < 248 && limit ? byte % limit : limit + (byte == 255 ? 0x7fff0000 : byte % 4);
}

static void add_number(struct buffer *part, uint32_t number)
{
    buffer_append(part, &number, sizeof number);
}

static void add_text(struct script *script, struct buffer *part, char end)
{
    static const char *const texts[] = {"",           "ana",        "ana paz",     "rui melo",
                                        "1990-01-31", "1991-01-31", "52998224725", "11144477735",
                                        "jo\xc3\xa3o"};
    uint32_t choice = take(script);
    if (choice < 240)
        buffer_append_text(part, texts[choice % COUNT_OF(texts)]);
    for (; choice >= 240 && choice < 256; choice++)
        buffer_append_byte(part, (char)take(script));
    buffer_append_byte(part, end);
}

static struct match make_match(struct script *script, uint32_t end)
{
    uint32_t kind = take(script), later = end - 1 - below(script, end);
    struct match match = {below(script, later), later, take(script) / 250.0,
                          kind < 128 ? MATCH_LINK : kind % (MATCH_KIND_COUNT + 1),
                          .basis = (uint16_t)(kind % 3)};
    if (match_kind_begins(match.kind) || match.kind == MATCH_REVISION_ENDS)
        match = (struct match){.later = match_kind_begins(match.kind) ? later + 1 : 0, .kind = match.kind};
    return match;
}

static void add_block(struct script *script, struct buffer *part, uint32_t record, bool ends_with_itself)
{
    uint32_t terms = take(script) % 4, names = take(script) % 8, each = take(script) % 3;
    buffer_append(
        part, &(struct blocked_record){near(script, record), terms, terms * (each + ends_with_itself), names},
        sizeof(struct blocked_record));
    for (uint32_t i = 0; i < terms; i++)
        add_number(part, below(script, 16));
    for (uint32_t i = 0; i < names; i++)
        buffer_append(part, "abc", sizeof(uint32_t));
    for (uint32_t i = 0; i < terms * (each + ends_with_itself); i++)
        add_number(part,
                   ends_with_itself && i % (each + 1) == each ? near(script, record) : below(script, record));
}

static void add_pair(struct script *script, struct buffer *part)
{
    const struct pair_side sides[] = {{take(script), take(script) % 8}, {take(script), take(script) % 8}};
    buffer_append(part, sides, sizeof sides);
    for (uint32_t i = 0; i < sides[0].term_count + sides[1].term_count; i++)
        add_number(part, take(script));
}

static void add_tuple(struct script *script, const struct inspector *inspector, enum part part,
                      struct batch *piece)
{
    struct buffer *out = &piece->parts[part];
    uint32_t first = inspector->records, end = first + piece->header.record_count;
    if (part == PART_DELETIONS) {
        add_number(out, below(script, first));
    } else if (part == PART_PAIRS || part == PART_OWN) {
        add_pair(script, out);
    } else if (part == PART_AGES) {
        add_number(out, first + below(script, end - first));
        add_number(out, below(script, first));
    } else {
        struct match match = make_match(script, end);
        const struct decision decision = {match.earlier, match.later, below(script, ANSWER_COUNT),
                                          .purpose = below(script, PURPOSE_COUNT)};
        if (part == PART_RELAY)
            note_append(out, below(script, NOTE_KIND_COUNT), match, NULL, 0);
        else if (part == PART_DECISIONS)
            buffer_append(out, &decision, sizeof decision);
        else
            buffer_append(out, &match, sizeof match);
    }
}

static void fill_part(struct script *script, const struct inspector *inspector, enum part part,
                      struct batch *piece)
{
    struct buffer *out = &piece->parts[part];
    bool goes_on = inspector->last.flags & BATCH_MORE;
    bool has_blocks = part == PART_BLOCKS || (part == PART_OWN && inspector->own->read == frame_read_block);
    if (part != PART_RECORDS && part != PART_TERMS && !has_blocks) {
        for (uint32_t byte = take(script), count = byte < 128 ? 0 : byte % 8; count--;)
            add_tuple(script, inspector, part, piece);
        return;
    }
    for (uint32_t i = 0, count = near(script, goes_on ? 0 : piece->header.record_count) % 16; i < count;
         i++) {
        if (has_blocks)
            add_block(script, out, inspector->records + i, part == PART_OWN);
        for (uint32_t texts = part == PART_RECORDS ? 1 + FIELD_COUNT
                              : has_blocks         ? 0
                                                   : take(script) % 6;
             texts--;)
            add_text(script, out, part == PART_RECORDS ? '\0' : ' ');
        if (part == PART_TERMS)
            buffer_append_byte(out, '\n');
    }
}

static bool make_piece(struct script *script, const struct inspector *inspector, unsigned parts,
                       struct batch *piece)
{
    static const uint32_t flags[] = {0,
                                     0,
                                     0,
                                     0,
                                     0,
                                     BATCH_QUIET,
                                     BATCH_QUERY,
                                     BATCH_LEARN,
                                     BATCH_REFERENCE,
                                     BATCH_QUIET | BATCH_SETTLE,
                                     BATCH_ASKED,
                                     BATCH_REPLAY,
                                     BATCH_END};
    piece->header = inspector->last;
    if (!(inspector->last.flags & BATCH_MORE)) {
        piece->header = (struct batch_header){inspector->last.number + 1,
                                              .first_record = near(script, inspector->records)};
        piece->header.record_count = below(script, 8);
        piece->header.input = below(script, 2);
        piece->header.flags = flags[take(script) % COUNT_OF(flags)];
    }
    piece->header.flags =
        (piece->header.flags & ~(uint32_t)BATCH_MORE) | (take(script) >= 224 ? BATCH_MORE : 0);
    bool is_whole = true;
    batch_free(piece);
    for (enum part part = 0; part < PART_COUNT; part++) {
        struct buffer *frame = &piece->parts[part];
        if (parts & PART_BIT(part))
            fill_part(script, inspector, part, piece);
        is_whole &= !frame->size || frame_is_whole(part == PART_OWN ? inspector->own : &part_tuples[part],
                                                   frame->bytes, frame->size);
    }
    return is_whole;
}

static int discard(struct batch *output, struct error *error)
{
    (void)error;
    assert(writes_are_sound(&output->parts[PART_WRITES]));
    batch_clear(output);
    return 0;
}

static void feed(struct script *script, const struct bolt_type *type, struct bolt *bolt, struct error *error)
{
    struct inspector inspector = {PART_BIT(type->takes) | type->also_takes, FIELD_COUNT,
                                  .own = type->own_input};
    bool is_relayed = type->sharding == SHARDING_IN_A_ROW && bolt->context->shard.index;
    unsigned parts = type->also_takes | PART_BIT(is_relayed ? PART_RELAY : type->takes);
    struct batch input = {0}, output = {.ship = type->stateless ? NULL : discard, .piece_bytes = 64};
    for (int pieces = 0; pieces < MOST_PIECES && script->at < script->end; pieces++) {
        if (!make_piece(script, &inspector, parts, &input) || inspector_check(&inspector, &input, error))
            break;
        output.header = input.header;
        bool ends = !batch_has(&input, BATCH_MORE);
        if (type->execute(bolt, &input, &output, error) ||
            (ends && batch_has(&input, BATCH_QUIET | BATCH_END) && type->flush &&
             type->flush(bolt, &output, error)) ||
            discard(&output, error) || (ends && batch_has(&input, BATCH_END)))
            break;
    }
    batch_free(&input);
    batch_free(&output);
}

static struct backend backend;
static struct store *store; /* of an empty state, since nothing is ever committed */
static struct schema schema;

static void tidy_up(void)
{
    store_close(store);
    backend_close(&backend);
}

static void set_up(void)
{
    struct error error;
    json_t *columns = json_pack("{s[sss] s[sss] s[]}", "fields", "name", "born", "cpf", "evidence", "name",
                                "born", "cpf", "missing");
    if (!schema_from_json(columns, &schema) || backend_open(&backend, NULL, NULL, BACKEND_WRITE, &error) ||
        !(store = backend_connect(&backend, "fuzz", &error)) || atexit(tidy_up))
        __builtin_trap();
    json_decref(columns);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const sets[][2] = {{"warm_up", "4"},          {"block_cap", "2"},
                                          {"candidates", "2"},       {"signature", "false"},
                                          {"across_inputs", "true"}, {"one_to_one", "true"}};
    if (!store)
        set_up();
    struct script script = {data, data + size};
    size_t type_count = 1; /* there is at least one */
    while (bolt_types[type_count])
        type_count++;
    const struct bolt_type *type = bolt_types[take(&script) % type_count];
    uint32_t choices = take(&script), shards = type->sharding ? 1 + take(&script) % 3 : 1;
    struct bolt_context context = {.schema = &schema,
                                   .threshold = {1 + take(&script) % 10, 10},
                                   .events = true,
                                   .across_inputs = choices & 16,
                                   .one_to_one = (choices & 48) == 48,
                                   .store = store};
    context.shard = (struct shard){take(&script) % shards, shards - 1};
    struct error error;
    void *settings = memory_zeroed(1, type->settings_size);
    options_preset(type->options, settings);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (choices >> i & 1 && options_find(type->options, sets[i][0]))
            option_parse(options_find(type->options, sets[i][0]), settings, sets[i][1], &error);
    struct bolt bolt = {&context, settings, (uint64_t[BOLT_MOST_COUNTERS]){0}, NULL};
    if (!(type->open && type->open(&bolt, &error)) && !(type->restore && type->restore(&bolt, &error)))
        feed(&script, type, &bolt, &error);
    if (type->close)
        type->close(&bolt);
    options_free(type->options, settings);
    free(settings);
    return 0;
}
