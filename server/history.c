#include "server/history.h"

#include "common/base/json_members.h"
#include "common/base/numbers.h"
#include "common/text/terms.h"
#include "query/listing.h"
#include "server/browse.h"
#include "server/search_query.h"

#define USUAL_LIMIT 50
#define MOST_LIMIT 500

static const char *const sides[] = {"id_a", "id_b"};

static bool were_made_together(const json_t *a, const json_t *b)
{
    return !strcmp(text_in(a, "time"), text_in(b, "time")) && !strcmp(text_in(a, "by"), text_in(b, "by"));
}

static bool may_take_out(const json_t *decision)
{
    return !strcmp(text_in(decision, "decision"), "different") &&
           strcmp(text_in(decision, "purpose"), "audit");
}

/* Appends an entry for each of the decisions from `first` to `end`, which were made together. A take-out is
 * stored as many that say `different` of one record, so those share an entry. */
static void group_moment(const json_t *decisions, size_t first, size_t end, json_t *entries)
{
    json_t *counts = json_object(), *by_record = json_object();
    for (size_t i = 2 * first; i < 2 * end; i++) {
        const json_t *decision = json_array_get(decisions, i / 2);
        const char *id = text_in(decision, sides[i % 2]);
        json_object_set_new(counts, id,
                            json_integer((json_int_t)count_in(counts, id) + may_take_out(decision)));
    }
    for (size_t i = first; i < end; i++) {
        json_t *decision = json_array_get(decisions, i);
        const char *a = text_in(decision, "id_a"), *b = text_in(decision, "id_b"),
                   *id = count_in(counts, b) > count_in(counts, a) ? b : a;
        json_t *entry = may_take_out(decision) ? json_object_get(by_record, id) : NULL;
        if (!entry)
            json_array_append_new(entries, entry = json_pack("{ss s[]}", "id", id, "decisions"));
        if (may_take_out(decision))
            json_object_set(by_record, id, entry);
        json_array_append(json_object_get(entry, "decisions"), decision);
    }
    json_decref(counts);
    json_decref(by_record);
}

static json_t *group(const json_t *decisions)
{
    json_t *entries = json_array();
    for (size_t first = 0, end = 0; first < json_array_size(decisions); first = end) {
        while (end < json_array_size(decisions) &&
               were_made_together(json_array_get(decisions, first), json_array_get(decisions, end)))
            end++;
        group_moment(decisions, first, end, entries);
    }
    return entries;
}

struct filter {
    json_t *members; /* an object with the cluster's ids for keys, or NULL for any record */
    struct search_query query;
    json_t *values; /* by id */
};

static void append_terms(struct buffer *terms, json_t *object)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        terms_append(terms, json_string_value(json_object_iter_value(at)),
                     json_string_length(json_object_iter_value(at)));
}

static bool fits(const struct filter *filter, const json_t *decisions)
{
    struct buffer terms = {0};
    bool is_about_member = !filter->members;
    for (size_t i = 0; i < json_array_size(decisions); i++) {
        json_t *decision = json_array_get(decisions, i);
        for (size_t side = 0; side < COUNT_OF(sides); side++) {
            is_about_member |= json_object_get(filter->members, text_in(decision, sides[side])) != NULL;
            if (filter->query.words.count)
                append_terms(&terms, json_object_get(filter->values, text_in(decision, sides[side])));
        }
        if (filter->query.words.count)
            append_terms(&terms, decision);
    }
    bool has_words =
        !filter->query.words.count || search_query_fits(&filter->query, buffer_text(&terms), false);
    buffer_free(&terms);
    return is_about_member && has_words;
}

static int list_members(struct call *call, struct filter *filter)
{
    if (!json_object_get(call->query, "id"))
        return 0;
    if (call_require_clusters(call) || browse_cluster(call))
        return -1;
    const json_t *records = json_object_get(call->reply, "records");
    filter->members = json_object();
    for (size_t i = 0; i < json_array_size(records); i++)
        json_object_set_new(filter->members, text_in(json_array_get(records, i), "id"), json_true());
    json_decref(call->reply);
    call->reply = NULL;
    return 0;
}

static json_t *make_page(const json_t *entries, const struct filter *filter, uint64_t offset, uint64_t limit)
{
    json_t *page = json_array(), *values = json_object();
    uint64_t total = 0;
    for (size_t i = json_array_size(entries); i--;) {
        json_t *entry = json_array_get(entries, i), *decisions = json_object_get(entry, "decisions");
        if (!fits(filter, decisions) || total++ < offset || total > offset + limit)
            continue;
        json_array_append(page, entry);
        for (size_t place = 0; place < 2 * json_array_size(decisions); place++) {
            const char *id = text_in(json_array_get(decisions, place / 2), sides[place % 2]);
            json_object_set(values, id, json_object_get(filter->values, id));
        }
    }
    return json_pack("{sI so so}", "total", (json_int_t)total, "entries", page, "values", values);
}

int history_list(struct call *call)
{
    uint64_t offset = 0, limit = USUAL_LIMIT;
    struct filter filter = {0};
    if (call_number(call, "offset", 0, UINT32_MAX, &offset) ||
        call_number(call, "limit", 1, MOST_LIMIT, &limit) || list_members(call, &filter))
        return -1;
    search_query_open(&filter.query, text_in(call->query, "q"));
    filter.values = json_object();
    json_t *decisions = listing_decisions(call->lane->store, &call->lane->state, filter.values, &call->error),
           *entries = group(decisions);
    call->reply = decisions ? make_page(entries, &filter, offset, limit) : NULL;
    json_decref(entries);
    json_decref(decisions);
    json_decref(filter.members);
    json_decref(filter.values);
    search_query_close(&filter.query);
    return call->reply ? 0 : -1;
}
