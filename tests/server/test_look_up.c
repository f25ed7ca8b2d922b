/* Ranked candidates, from doppel match --top and from /api/match. */
#include "common/base/json_members.h"
#include "common/base/random.h"
#include "matching/compare/spelling.h"
#include "tests/server/api.h"
#include "tests/support/test.h"

#define PEOPLE                                                                                               \
    "id,name,aliases,born,email,passport\n"                                                                  \
    "1,Nora Quill,,1980-03-25,nq@mail.example,A1001\n"                                                       \
    "2,Nora Quill,,1955-11-02,quill@post.example,B7342\n"                                                    \
    "3,Nora Quill,,1991-06-14,nora91@web.example,C5518\n"                                                    \
    "4,Nora Quill,,1962-01-30,n.quill@firm.example,D9087\n"                                                  \
    "5,Nora Quill,,2001-09-09,noraq@uni.example,E2276\n"                                                     \
    "6,Nora Quilt,,1973-12-12,quilt@home.example,F8841\n"                                                    \
    "7,Ivo Brandt,Viktor Marlowe; Ian Brand,1948-04-04,ib@post.example,G3395\n"                              \
    "8,Ada Frost,Ada Winter,1985-07-21,af@post.example,H6620\n"                                              \
    "9,Leo Marsh,,1999-02-17,lm@post.example,J4453\n"

static struct api serve(const char *csv, const char *setting)
{
    write_text("in.csv", csv);
    struct api api = api_start("in.csv", "--state", "state", "--set", setting);
    api_settle(&api);
    return api;
}

static json_t *nearest(const struct api *api, int limit, const char *values)
{
    return json_object_get(
        api_post(api, "/api/match", test_format("{'threshold':0,'limit':%d,'values':{%s}}", limit, values)),
        "matches");
}

TEST(namesakes_typing_errors_and_aliases_are_listed_with_their_reasons)
{
    struct api api = serve(PEOPLE, "apart_if_different=passport");
    json_t *found = nearest(&api, 10, "'name':'Nora Quill'");
    ck_assert_str_eq(pick(found, "*.id"), "1 2 3 4 5 6");
    assert_contains(pick(found, "0.reason"), "equal: name (given), name (family)");
    assert_contains(pick(found, "5.reason"), "equal: name (given); one_edit: name (family)");
    ck_assert_str_eq(pick(nearest(&api, 2, "'name':'Nora Quill'"), "*.id"), "1 2");
    ck_assert_str_eq(pick(nearest(&api, 5, "'name':'Nroa Quill'"), "*.id"), "1 2 3 4 5");
    ck_assert_str_eq(pick(nearest(&api, 5, "'name':'Zed Yarrow'"), ""), "[]");

    const char *third = "'name':'Nora Quill','born':'1991-06-14','email':'nora91@web.example'";
    found = nearest(&api, 2, third);
    ck_assert_str_eq(pick(found, "0.id"), "3");
    ck_assert_str_eq(pick(found, "*.match"), "true false");
    assert_contains(pick(found, "1.reason"), "different: ");
    found = nearest(&api, 1, test_format("%s,'passport':'C5519'", third));
    ck_assert_str_eq(pick(found, "*.match"), "false");
    assert_contains(pick(found, "0.reason"), "kept apart");

    found = nearest(&api, 1, "'name':'Viktor Marlowe'");
    ck_assert_str_eq(pick(found, "*.id"), "7");
    assert_contains(pick(found, "0.reason"),
                    "equal: name (given), name (family); under another name: aliases");
    found = nearest(&api, 1, "'name':'Viktor Barlowe'");
    ck_assert_str_eq(pick(found, "*.id"), "7");
    assert_contains(pick(found, "0.reason"), "one_edit: name (family); under another name: aliases");

    /* The threshold cuts the list, and without one there are only matches. */
    const char *ask = "{%s'values':{%s}}";
    ck_assert_str_eq(
        pick(api_post(&api, "/api/match", test_format(ask, "'threshold':0.9,", third)), "matches.*.id"), "3");
    ck_assert_str_eq(
        pick(api_post(&api, "/api/match", test_format(ask, "'limit':9,", third)), "matches.*.match"), "true");
    assert_lacks(pick(api_post(&api, "/api/match", test_format(ask, "", third)), ""), "reason");

    const char *said = doppel_ok("match", "--state", "state", "--top", "5", "name=Nora Quill").out;
    ck_assert_uint_eq(count_lines(said), 5);
    assert_contains(said, "\"reason\":\"equal: ");
    said = doppel_ok("match", "--state", "state", "name=Leo Marsh", "email=lm@post.example").out;
    assert_contains(said, "{\"id\":\"9\",\"score\":");
    assert_contains(said, "},\"cluster_id\":\"9\"}\n");
    assert_lacks(said, "\"match\"");

    api_expect(&api, 200, "DELETE", "/api/records?id=2", NULL);
    ck_assert_str_eq(pick(nearest(&api, 5, "'name':'Nora Quill'"), "*.id"), "1 3 4 5 6");
    live_stop(&api.process);
}

TEST(an_organisation_is_found_by_a_misspelt_name_or_alias)
{
    struct api api = serve("id,company,aliases,city\n"
                           "1,Acme Ltd,Roadrunner Supplies,Austin\n"
                           "2,Borealis Shipping Inc,Polar Freight Lines,Oslo\n"
                           "3,Cobalt Mining Corp,,Perth\n"
                           "4,Dunmore Bakery LLC,,Cork\n",
                           "entity=organisation");
    ck_assert_str_eq(pick(nearest(&api, 1, "'company':'Acne'"), "*.id"), "1");
    ck_assert_str_eq(pick(nearest(&api, 1, "'company':'Cobolt Minning'"), "*.id"), "3");
    json_t *found = nearest(&api, 1, "'company':'Polar Frieght Lines'");
    ck_assert_str_eq(pick(found, "*.id"), "2");
    assert_contains(pick(found, "0.reason"), "under another name");
    live_stop(&api.process);
}

TEST(a_common_name_is_no_rarer_in_the_wrong_columns)
{
    struct buffer csv = {0};
    buffer_append_text(&csv, "id,first_name,last_name,email\nswapped,Quill,Nora,x@mail.example\n");
    for (int i = 0; i < 30; i++)
        buffer_format(&csv, "%d,Nora,Quill,m%d@mail.example\n", i, 7919 * i);
    struct api api = serve(test_keep_text(&csv), "entity=person");
    const json_t *right = nearest(&api, 1, "'first_name':'Nora','last_name':'Quill'"),
                 *swapped = nearest(&api, 1, "'first_name':'Quill','last_name':'Nora'");
    ck_assert_str_eq(pick(swapped, "0.id"), "swapped");
    ck_assert_str_eq(pick(swapped, "0.score"), pick(right, "0.score"));
    live_stop(&api.process);
}

enum {
    CROWD = 1500,
    ASKED = 40,
    NAME_SIZE = 8,
};

struct person {
    char names[2][NAME_SIZE];
};

/* So few letters give many namesakes, and many names that are one typing error apart. */
static void invent_name(struct random *random, char *name, const char *start)
{
    snprintf(name, NAME_SIZE, "%s%c%c%c", start, "bdklm"[random_below(random, 5)],
             "aio"[random_below(random, 3)], "nrt"[random_below(random, 3)]);
}

/* The naive search: at most one typing error in the whole name. */
static bool is_near(const struct person *a, const struct person *b)
{
    for (size_t same = 0; same < 2; same++)
        if (!strcmp(a->names[same], b->names[same]) &&
            (!strcmp(a->names[!same], b->names[!same]) ||
             cells_one_edit_apart(cell_of_text(a->names[!same]), cell_of_text(b->names[!same]))))
            return true;
    return false;
}

/* With an e-mail and a birth date in each row, a name has only one key. */
TEST_EVERY_CASE(a_batch_finds_every_name_within_one_typing_error, 2)
{
    struct random random = {(uint64_t)_i};
    static struct person people[CROWD], asked[ASKED];
    struct buffer csv = {0}, records = {0};
    buffer_append_text(&csv, "id,first_name,last_name,born,email\n");
    for (size_t i = 0; i < CROWD; i++) {
        invent_name(&random, people[i].names[0], "ve");
        invent_name(&random, people[i].names[1], "sto");
        buffer_format(&csv, "%zu,%s,%s,19%02u-%02u-%02u,m%u@mail.example\n", i, people[i].names[0],
                      people[i].names[1], 30 + random_below(&random, 70), 1 + random_below(&random, 12),
                      1 + random_below(&random, 28), (uint32_t)random_next(&random));
    }
    for (size_t i = 0; i < ASKED; i++) {
        asked[i] = people[CROWD - 1 - i];
        if (i % 3)
            asked[i].names[i % 3 - 1][random_below(&random, 5)] = "xpgu"[random_below(&random, 4)];
        buffer_format(&records, "%s{'values':{'first_name':'%s','last_name':'%s'}}", i ? "," : "",
                      asked[i].names[0], asked[i].names[1]);
    }
    struct api api = serve(test_keep_text(&csv), _i ? "shards=2" : "warm_up=256");
    const json_t *results = json_object_get(
        api_post(&api, "/api/match",
                 test_format("{'threshold':0,'limit':60,'records':[%s]}", test_keep_text(&records))),
        "results");
    ck_assert_uint_eq(json_array_size(results), ASKED);
    for (size_t i = 0; i < ASKED; i++) {
        const json_t *matches = json_object_get(json_array_get(results, i), "matches");
        bool is_listed[CROWD] = {0};
        for (size_t at = 0; at < json_array_size(matches); at++) {
            const json_t *match = json_array_get(matches, at);
            ck_assert(!is_listed[strtoul(text_in(match, "id"), NULL, 10)]);
            is_listed[strtoul(text_in(match, "id"), NULL, 10)] = true;
            ck_assert(!at || real_in(match, "score") <= real_in(json_array_get(matches, at - 1), "score"));
        }
        for (size_t stored = 0; stored < CROWD; stored++)
            if (is_near(&asked[i], &people[stored]) && !is_listed[stored])
                ck_abort_msg("%s %s did not find record %zu", asked[i].names[0], asked[i].names[1], stored);
    }
    const char *last = test_format("'first_name':'%s','last_name':'%s'", asked[ASKED - 1].names[0],
                                   asked[ASKED - 1].names[1]);
    ck_assert(
        json_equal(nearest(&api, 60, last), json_object_get(json_array_get(results, ASKED - 1), "matches")));
    json_t *by_surname = nearest(&api, 10, test_format("'last_name':'%s'", people[0].names[1]));
    ck_assert_uint_eq(json_array_size(by_surname), 10);
    ck_assert_str_eq(pick(by_surname, "9.values.last_name"), people[0].names[1]);
    /* The newest records are not yet among the counts. */
    api_post(&api, "/api/records",
             "{'records':[{'id':'new','values':{'first_name':'Ada','last_name':'Frost'}}]}");
    ck_assert_str_eq(pick(nearest(&api, 1, "'first_name':'Ada','last_name':'Prost'"), "*.id"), "new");
    live_stop(&api.process);
}

static const char *batch_of(size_t count, const char *terms)
{
    struct buffer body = {0};
    buffer_format(&body, "{%s'records':[", terms);
    for (size_t i = 0; i < count; i++)
        buffer_format(&body, "%s{'values':{'name':'%s'}}", i ? "," : "", i % 2 ? "ana paz" : "rui luz");
    buffer_append_text(&body, "]}");
    return test_keep_text(&body);
}

TEST(a_batch_has_up_to_a_thousand_records)
{
    write_text("in.csv", "id,name\n1,ana paz\n");
    struct api api = api_start("in.csv", "--topology", "jaccard");
    api_settle(&api);
    json_t *reply = api_post(&api, "/api/match", batch_of(1000, ""));
    ck_assert_str_eq(pick(reply, "results.998.matches"), "[]");
    ck_assert_str_eq(pick(reply, "results.999.matches.*.match"), "true");
    assert_contains(pick(api_expect(&api, 400, "POST", "/api/match", batch_of(1001, "")), "error"),
                    "1 to 1,000");
    assert_contains(pick(api_expect(&api, 400, "POST", "/api/match", batch_of(65, "'limit':1000,")), "error"),
                    "64,000");
    live_stop(&api.process);
}

TEST(a_search_forgives_a_typing_error_and_the_format_of_a_phone)
{
    write_text("in.csv", "id,name,phone,zip\n"
                         "a,Nora Quill,(312) 555-0142,60601\n"
                         "b,Nora Quilt,+1 312.555.0142 x7,\n"
                         "c,Ivo Brandt,4155550142,94107\n"
                         "d,Ada Frost,020 7946 0958,\n"
                         "e,Leo Marsh,312 555,0142\n");
    struct api api = api_start("in.csv", "--topology", "jaccard");
    api_settle(&api);
    static const char *const cases[][3] = {
        {"quill", "a", "false"},
        {"qiull", "a", "true"},
        {"nroa+quilx", "a b", "true"},
        {"brandtt", "c", "true"},
        {"bradtn", "", "false"},
        {"qiull&exact=true", "", "false"},
        {"94108", "", "false"},
        {"3125550142", "a b", "false"},
        {"%2B13125550142", "a b", "false"},
        {"quilt+001+312+5550142", "b", "false"},
        {"(415)+555-0142", "c", "false"},
        {"%2B44+20+7946+0958", "d", "false"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const json_t *found = api_get(&api, test_format("/api/search?q=%s", cases[i][0]));
        ck_assert_msg(!strcmp(pick(found, "records.*.id"), cases[i][1]), "%s: %s", cases[i][0],
                      pick(found, ""));
        ck_assert_str_eq(pick(found, "misspelt"), cases[i][2]);
    }
    live_stop(&api.process);
}

/* A misspelt common name weighs as much as the name itself. */
TEST(an_exact_name_comes_before_its_misspellings)
{
    struct buffer csv = {0};
    buffer_append_text(&csv, "id,first_name,last_name,born,email\n");
    for (unsigned i = 0; i < 300; i++)
        buffer_format(&csv, "%u,%s,%s,19%02u-%02u-%02u,m%u@mail.example\n", i, i % 60 ? "Ivo" : "Nora",
                      i ? "Smith" : "Smitj", 30 + i % 67, 1 + i % 12, 1 + i % 28, i * i * 7919);
    struct api api = serve(test_keep_text(&csv), "warm_up=256");
    ck_assert_str_eq(pick(nearest(&api, 5, "'first_name':'Nora','last_name':'Smith'"), "*.id"),
                     "60 120 180 240 0");
    live_stop(&api.process);
}
