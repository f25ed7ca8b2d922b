/* Ids that are joined from several columns, and the limit on an id's length. */
#include "tests/server/api.h"
#include "tests/support/test.h"

#define PEOPLE "tenant,id,name,email\n1,7,Grace Hopper,grace@navy.mil\n2,7,Alan Turing,alan@bletchley.uk\n"

/* The id column of a result file that has no quoted cell, on one line. */
static const char *ids_in(const char *path)
{
    const char *program =
        "NR == 1 { for (i = NF; i; i--) if ($i == \"id\") at = i } NR > 1 { printf \"%s \", $at }";
    return process_output(WORDS("awk", "-F,", program, path));
}

TEST(rows_that_share_one_part_stay_apart_and_a_state_remembers_the_parts)
{
    write_text("monday.csv", PEOPLE);
    doppel_ok("run", "monday.csv", "--id", "Tenant+ID", "--state", "state", "--set", "on_repeated_id=update");
    ck_assert_str_eq(ids_in("out/clusters.csv"), "1:7 2:7 ");
    assert_contains(read_text("out/records.csv"), ",tenant+id,tenant,id,name,email\n1:7,1,1:7,1,7,Grace");

    write_text("tuesday.jsonl", "{\"id\":7,\"name\":\"Alan M Turing\",\"tenant\":2}\n");
    doppel_ok("run", "tuesday.jsonl", "--state", "state");
    ck_assert_str_eq(ids_in("out/clusters.csv"), "1:7 2:7 ");
    assert_contains(read_text("out/records.csv"), "2:7,2,7,Alan M Turing");
    doppel_ok("forget", "1:7", "--state", "state");
    doppel_ok("rebuild", "--state", "state");
    ck_assert_str_eq(ids_in("out/clusters.csv"), "2:7 ");
}

TEST(different_parts_never_give_one_id_and_an_empty_part_gives_none)
{
    write_text("a.csv", "a,b,name\nx:y,z,Ana\nx,y:z,Bia\nx\\,y:z,Caio\nx,,Dora\n");
    doppel_ok("run", "a.csv", "--id", "a+b");
    ck_assert_str_eq(ids_in("out/clusters.csv"), "x\\:y:z x:y\\:z x\\\\:y\\:z ");
    assert_contains(read_text("out/rejects.csv"), "a part of its id is empty,\"x,,Dora\"");
}

TEST(a_column_with_the_letters_of_the_parts_is_not_taken_for_them)
{
    write_text("a.csv", "tenant_id,tenant,id,name\n9,1,7,Ana\n9,2,7,Bia\n");
    doppel_ok("run", "a.csv", "--id", "tenant+id", "--state", "state");
    doppel_ok("run", "a.csv", "--reread", "--state", "state");
    ck_assert_str_eq(ids_in("out/clusters.csv"), "1:7 2:7 ");
    write_text("b.csv", "tenant_id,name\n9,Caio\n");
    ck_assert_int_eq(doppel("run", "b.csv", "--state", "state").status, 2);
}

TEST(map_joins_an_id_and_renames_a_part)
{
    write_text("a.csv", PEOPLE);
    write_text("b.csv", "shop,id,name\n3,7,Ada Lovelace\n");
    doppel_ok("run", "a.csv", "b.csv", "--id", "tenant+id", "--map", "tenant=shop");
    ck_assert_str_eq(ids_in("out/clusters.csv"), "1:7 2:7 3:7 ");
    doppel_ok("run", "a.csv", "--map", "id=tenant+id");
    ck_assert_str_eq(ids_in("out/clusters.csv"), "1:7 2:7 ");
}

TEST(the_parts_are_no_evidence_and_a_merged_record_has_those_of_its_id)
{
    write_text("a.csv", "tenant,id,name,email\n1,5,Grace Hopper,grace@navy.mil\n"
                        "2,77,Grace Hopper,grace@navy.mil\n2,88,Grace Hopper,grace@navy.mil\n");
    doppel_ok("run", "a.csv", "--id", "tenant+id");
    assert_contains(read_text("out/deduplicated.csv"), "\n1:5,1,5,Grace Hopper,");
    doppel_ok("run", "a.csv", "--id", "tenant+id", "--topology", "jaccard", "--threshold", "1");
    ck_assert_uint_eq(count_lines(read_text("out/pairs.csv")), 4);
    assert_contains(doppel_ok("profile", "a.csv", "--id", "tenant+id", "--json").out, "\"tenant+id\"");
}

TEST(a_misspelt_part_and_a_state_with_other_ids_are_refused)
{
    write_text("a.csv", PEOPLE);
    assert_contains(doppel("run", "a.csv", "--id", "tenat+id").err, "\"tenat\"; did you mean \"tenant\"?");
    doppel_ok("run", "a.csv", "--state", "state");
    struct outcome outcome = doppel("run", "a.csv", "--id", "tenant+id", "--state", "state");
    assert_contains(outcome.err, "feed the inputs to a new state");
    ck_assert_int_eq(outcome.status, 2);
}

TEST(the_api_joins_an_id_from_a_records_values)
{
    write_text("a.csv", PEOPLE);
    struct api api = api_start("a.csv", "--id", "tenant+id");
    api_settle(&api);
    json_t *reply =
        api_post(&api, "/api/records", "{'records':[{'values':{'id':7,'Tenant':2,'name':'Al'}}]}");
    ck_assert_str_eq(pick(reply, "records.0.id"), "2:7");
    ck_assert_str_eq(pick(reply, "records.0.result"), "updated");
    api_expect(&api, 400, "POST", "/api/records", "{'records':[{'values':{'id':7,'name':'Al'}}]}");
    reply = api_post(&api, "/api/records", test_format("{'records':[{'id':'%016385d','values':{}}]}", 1));
    ck_assert_str_eq(pick(reply, "records.0.result"), "rejected");
}

TEST(init_writes_a_topology_with_the_joined_id)
{
    write_text("a.csv", PEOPLE);
    doppel_ok("init", "a.csv", "--id", "tenant+id", "--out", "t.yaml");
    doppel_ok("run", "a.csv", "--topology", "t.yaml");
    ck_assert_str_eq(ids_in("out/clusters.csv"), "1:7 2:7 ");
}

TEST(an_id_past_the_limit_is_rejected)
{
    write_text("a.csv", test_format("id,name\n%016384d,Ana\n%016385d,Bia\n", 1, 2));
    doppel_ok("run", "a.csv");
    ck_assert_uint_eq(count_lines(read_text("out/clusters.csv")), 2);
    assert_contains(read_text("out/rejects.csv"), "3,its id is longer than the limit of 16 KB");
}
