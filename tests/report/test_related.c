/* --related: possible matches, households and shared addresses. */
#include "tests/server/api.h"
#include "tests/support/browser.h"
#include "tests/support/test.h"

#define HEADER "id,first_name,last_name,birth_date,phone,street,city,zip\n"

/* The rows of one relation, as "1,2 1,3 ". */
static const char *related_as(const char *relation)
{
    return process_output(WORDS("awk", "-F,",
                                test_format("$3 == \"%s\" { printf \"%%s,%%s \", $1, $2 }", relation),
                                "out/related.csv"));
}

static const char street[] = HEADER "1,Nora,Quill,1980-03-25,3125550142,9 Elm Street,Salem,97301\n"
                                    "2,Nora,Quill,1980-03-25,3125550142,9 Elm St,Salem,97301\n"
                                    "3,<b>Ivo,Brandt,1977-11-02,3035550100,9 ELM ST.,Salem,\n"
                                    "4,Ada,Quill,1951-06-30,2125550188,11 Elm St,Salem,97301\n"
                                    "5,Leo,Quill,1990-01-17,6175550111,9 Elm St,Dover,19901\n"
                                    "6,Kai,Oduya,1964-08-09,7755550123,40 Bay Rd Apt 1,Reno,89501\n"
                                    "7,Uma,Reyes,1999-12-12,7755550456,40 Bay Rd Apt 2,Reno,89501\n"
                                    "8,Zoe,Oduya,2001-05-21,7755550789,40 Bay Rd,Reno,89501\n"
                                    "9,Tom,Finch,1958-02-14,2545550100,Mill Lane,Waco,76701\n"
                                    "10,Eve,Marsh,1985-07-07,2545550199,Mill Lane,Waco,76701\n";

TEST(a_household_has_one_door_whatever_its_names_and_is_gone_with_its_records)
{
    write_text("in.csv", street);
    assert_contains(doppel_ok("run", "in.csv", "--state", "state", "--related").err, "2 in a household");
    assert_contains(read_text("out/related.csv"), "cluster_a,cluster_b,relation,score\n1,3,household,0.7");
    ck_assert_str_eq(related_as("household"), "1,3 6,8 ");
    ck_assert_str_eq(related_as("same_address"), "");
    doppel_ok("forget", "1", "8", "--state", "state");
    doppel_ok("run", "in.csv", "--state", "state");
    ck_assert_str_eq(related_as("household"), "2,3 ");
}

TEST(firms_share_an_address_and_no_household)
{
    write_text("in.csv", "id,company,address\n1,Quill Bakery Ltd,9 Elm St\n2,Brandt Motors Inc,9 Elm Street\n"
                         "3,Frost Dental LLC,11 Elm St\n");
    doppel_ok("run", "in.csv", "--state", "state");
    doppel_ok("report", "--state", "state", "--related");
    ck_assert_str_eq(read_text("out/related.csv"),
                     "cluster_a,cluster_b,relation,score\n1,2,same_address,1\n");
    struct outcome outcome = doppel("run", "in.csv", "--topology", "jaccard", "--related");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "--related needs a topology with a score and a cluster bolt");
}

#define CROWD 300

/* All but the couple give the front desk's phone. */
TEST(a_crowded_address_has_a_row_for_each_and_still_shows_a_couple)
{
    struct buffer csv = {0};
    buffer_append_text(&csv, "id,first_name,last_name,phone,street,zip,member\n");
    for (unsigned i = 0; i < CROWD; i++) {
        const char word[] = {(char)('a' + i % 26),     'o', (char)('a' + i / 26), 'e',
                             (char)('a' + i * 7 % 26), 0};
        buffer_format(&csv, "%u,Ar%s,Mc%sson,%s,1 Hostel Rd,97301,%u\n", i, word, word,
                      i == 100 || i == 200 ? "5035550177" : "3125550142", i);
    }
    write_text("in.csv", test_keep_text(&csv));
    doppel_ok("run", "in.csv", "--related", "--set", "apart_if_different=member", "--role",
              "first_name=given_name,last_name=family_name,phone=phone,street=address,zip=postcode");
    ck_assert_str_eq(related_as("household"), "100,200 ");
    ck_assert_str_eq(process_output(WORDS("grep", "-c", "^0,.*same_address", "out/related.csv")), "299\n");
    ck_assert_uint_le(count_lines(read_text("out/related.csv")), 6 * CROWD);
}

TEST(the_api_and_the_page_show_relations_as_the_state_changes)
{
    write_text("in.csv", street);
    struct api api = api_start("in.csv", "--related", "--stable-ids", "--set", "apart_if_different=phone");
    api_settle(&api);
    api_post(
        &api, "/api/records",
        "{'records':[{'id':'11','values':{'first_name':'Nora','last_name':'Quill','birth_date':'1980-03-25',"
        "'phone':'3125550143','street':'9 Elm St','city':'Salem','zip':'97301'}}]}");
    json_t *cluster = api_get(&api, "/api/cluster?id=2");
    ck_assert_str_eq(pick(cluster, "related.*.relation"), "possible_match household household");
    ck_assert_str_eq(pick(cluster, "related.*.cluster_id"), "ent_11 ent_11 ent_3");
    api_post(&api, "/api/decisions", "{'decisions':[{'id_a':'2','id_b':'11','decision':'different'}]}");
    ck_assert_str_eq(pick(api_get(&api, "/api/cluster?id=2"), "related.*.relation"), "household household");
    api_expect(&api, 200, "DELETE", "/api/records?id=11", NULL);

    struct browser browser = browser_start(CHROMIUM);
    browser_open(&browser, test_format("http://127.0.0.1:%d/#token=%s", api.port, api.token));
    browser_find(&browser, "#status", " records");
    browser_click(&browser, "nav a", "Clusters");
    browser_click(&browser, "tr.opens a", "ent_1");
    assert_contains(browser_find(&browser, ".related tbody", "Household"), "<b>Ivo");
    ck_assert_str_eq(browser_await(&browser, "String(all('.related tbody tr').length)"), "1");
    browser_click(&browser, ".related a", "ent_3");
    browser_find(&browser, "h1", "ent_3");
    browser_stop(&browser);
    live_stop(&api.process);
}
