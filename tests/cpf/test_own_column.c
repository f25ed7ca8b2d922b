/* Which column is taken for the entity's own CPF, by the cpf bolt and by the cluster bolt. */
#include "bolts/bolts.h"
#include "bolts/cpf/finder.h"
#include "cpf/number.h"
#include "tests/matching/people.h"
#include "tests/support/own_redis.h"
#include "tests/support/report.h"
#include "tests/support/rig.h"

#define FIRST "111.444.777-35"
#define SECOND "529.982.247-25"
#define THIRD "012.345.678-90"

static struct cpf_text cpf_of(uint32_t person)
{
    return cpf_digits(200000000 + 7919 * person);
}

static void add_columns(struct schema *schema, const char *header)
{
    for (char *rest = test_format("%s", header), *name; (name = strsep(&rest, ","));) {
        array_push(&schema->evidence, (uint32_t)schema->names.count);
        text_list_add(&schema->names, name);
    }
}

/* A letter for each column: p for each person's CPF, m for that of a mother of two, n for that of one of six
 * nurses, t for a phone, and - for a word. */
static const struct {
    const char *header, *content, *own;
} layouts[] = {
    {"paciente_nome,paciente_cpf", "-p", "paciente_cpf"},
    {"cpf_mae,CPF do Cliente", "mp", "CPF do Cliente"},
    {"nome,cpf_testemunha,cpfPaciente", "-pp", "cpfPaciente"},
    {"nome,telefone,documento", "-tp", "documento"},
    {"nome,nurse_cpf,nr_cpf", "-pp", "nr_cpf"},
    {"c1,c2,c3,c4", "nmtp", "c4"},
    {"nurse_name,nurse_cpf,city", "-p-", "nurse_cpf"},
    {"nome,cpf_mae", "-m", ""},
    {"nome,nurse_name,nurse_cpf", "--p", ""},
    {"nome,c2", "-n", ""},
    {"nome,c2", "-t", ""},
};

TEST_EVERY_CASE(the_header_or_else_the_values_show_the_own_column, COUNT_OF(layouts))
{
    struct schema schema = {0};
    struct cpf_finder finder;
    add_columns(&schema, layouts[_i].header);
    cpf_finder_open(&finder, &schema, NULL);
    for (uint32_t row = 0; row < 300; row++) {
        struct record record = {.number = row};
        for (size_t i = 0; i < schema.names.count; i++) {
            char kind = layouts[_i].content[i];
            uint32_t person = kind == 'n' ? row % 6 : kind == 'm' ? row / 2 : row;
            record.fields[i] = kind == '-'   ? "Ana"
                               : kind == 't' ? test_format("119876%05u", row * 37)
                                             : test_format("%s", cpf_of(person).text);
        }
        cpf_finder_read(&finder, &record);
    }
    uint32_t own = finder.by_header.count ? finder.by_header.items[0] : cpf_finder_sure_choice(&finder);
    ck_assert_str_eq(own == SCHEMA_NONE ? "" : schema.names.items[own], layouts[_i].own);
    cpf_finder_close(&finder);
    schema_free(&schema);
}

/* Two valid CPFs are linked, and the phones that follow show that the column is something else. */
TEST_EVERY_CASE(a_link_is_judged_by_the_records_before_it_wherever_the_batch_ends, 2)
{
    struct schema schema = {0};
    struct rig rig;
    add_columns(&schema, "c1");
    rig_open_with(&rig, &cluster_bolt, (struct bolt_context){.schema = &schema}, NULL, NULL);
    struct batch batch = {.header.record_count = _i ? 300 : 2};
    for (uint32_t row = 0; row < batch.header.record_count; row++)
        buffer_format(&batch.parts[PART_RECORDS], "%u%c%s%c", row, 0,
                      row < 2 ? cpf_of(row).text : "11987654321", 0);
    buffer_append(&batch.parts[PART_MATCHES], &(struct match){0, 1, 0.9, .kind = MATCH_LINK},
                  sizeof(struct match));
    rig_execute(&rig, &batch);
    ck_assert_uint_eq(rig_counter(&rig, "merges"), 0);
    batch_free(&batch);
    rig_close(&rig);
    schema_free(&schema);
}

TEST(a_nurses_cpf_keeps_no_duplicates_apart_and_is_not_checked)
{
    ck_assert_str_eq(deduplicate("id,paciente_nome,nascimento,enfermeiro_cpf,paciente_cpf\n"
                                 "1,Ana Paz,1980-03-25," SECOND "," FIRST "\n"
                                 "2,Ana Paz,1980-03-25," THIRD "," FIRST "\n"
                                 "3,Rui Luz,1991-06-14," THIRD ",\n"),
                     "1 1 3 ");
    assert_same_lines(read_text("out/cpf.csv"), "id,cpf,status,first_id,reason,dose,run\n"
                                                "1,11144477735,new,,,,1\n"
                                                "2,11144477735,duplicate,1,,,1\n"
                                                "3,,missing,,,,1\n");
}

static const char *const doubtful_headers[] = {"c3", "cpf"};

/* Nothing but the user can tell that these CPFs are the nurses'. */
TEST_EACH(a_cpf_that_is_given_another_subject_parts_nobody_and_is_not_checked, COUNT_OF(doubtful_headers))
{
    write_text("in.csv", test_format("id,nome,nascimento,email,%s\n"
                                     "1,Ana Paz,1980-03-25,ana@correio.example," FIRST "\n"
                                     "2,Ana Paz,1980-03-25,ana@correio.example," SECOND "\n"
                                     "3,Rui Luz,1991-06-14,rui@correio.example," SECOND "\n",
                                     doubtful_headers[_i]));
    doppel_ok("run", "in.csv", "--state", "state");
    assert_contains(read_text("out/clusters.csv"), "\n2,2,");
    assert_contains(read_text("out/cpf.csv"), "\n3,52998224725,duplicate,2,");
    doppel_ok("rebuild", "--state", "state", "--subject", test_format("%s=occasion", doubtful_headers[_i]));
    assert_contains(read_text("out/clusters.csv"), "\n2,1,");
    ck_assert_uint_eq(count_lines(read_text("out/cpf.csv")), 1);
}

TEST(a_cpf_that_is_given_to_the_entity_is_checked_whatever_its_header_says)
{
    write_text("in.csv", "id,nome,cpf_mae\n1,Ana Paz," FIRST "\n2,Ana Paz," FIRST "\n");
    doppel_ok("run", "in.csv", "--subject", "cpf_mae=entity");
    assert_contains(read_text("out/cpf.csv"), "\n2,11144477735,duplicate,1,");
}

#define ONLY_CPF_BOLT "--topology", "vaccination", "--set", "cpf.by_dose=false"

static const char *const batch_sizes[] = {"batch_size=7", "batch_size=1", "batch_size=8192"};

TEST_EACH(a_column_found_by_its_values_gets_the_verdicts_of_a_named_one, COUNT_OF(batch_sizes))
{
    struct buffer rows = {0};
    buffer_append_text(&rows, "id,c1,c2\nx,,111.444.777-53\ny,,\n");
    for (uint32_t row = 0; row < 400; row++)
        buffer_format(&rows, "%u,%s,%s\n", row, cpf_of(1000 + row % 6).text, cpf_of(row % 170).text);
    write_text("in.csv", test_keep_text(&rows));
    const char *named =
        doppel_ok("run", "in.csv", ONLY_CPF_BOLT, "--events", "--cpf", "c2", "--out", "named").out;
    struct outcome found = doppel_ok("run", "in.csv", ONLY_CPF_BOLT, "--events", "--set", batch_sizes[_i]);
    assert_contains(found.err, "170 new, 230 duplicate, 1 invalid, 1 missing");
    assert_same_lines(found.out, named);
    assert_same_lines(read_text("out/cpf.csv"), read_text("named/cpf.csv"));
}

TEST(a_search_goes_on_through_restarts_and_updates_and_the_state_keeps_its_column)
{
    static const char *const days[] = {
        "id,c1\na,11144477735\nb,11144477735\n", /* one number may be a phone */
        "id,c1\na,52998224725\nc,11144477735\n",
        "id,c1\nd,52998224725\n",
    };
    for (size_t day = 0; day < COUNT_OF(days); day++) {
        write_text(test_format("%zu.csv", day), days[day]);
        doppel_ok("run", test_format("%zu.csv", day), ONLY_CPF_BOLT, "--state", "state", "--id", "id",
                  "--set", "on_repeated_id=update");
        ck_assert_int_eq(json_is_null(report_member("out", "cpf")), day == 0);
    }
    const char *verdicts = read_text("out/cpf.csv");
    ck_assert_uint_eq(count_lines(verdicts), 5);
    assert_contains(verdicts, "\nb,11144477735,new,");
    assert_contains(verdicts, "\nc,11144477735,duplicate,b,");
    assert_contains(verdicts, "\nd,52998224725,duplicate,a,");
}

/* Version 0.1.0 checked no such column, and so stored neither of the bolt's keys. */
TEST_EVERY_CASE(a_state_whose_cpfs_were_never_checked_catches_up_if_it_is_small_and_else_rests, 2)
{
    struct own_redis redis = own_redis_start(NULL);
    struct buffer rows = {0};
    buffer_append_text(&rows, "id,paciente_cpf\na," FIRST "\n");
    for (uint32_t row = 0; row < (_i ? 5000 : 5); row++)
        buffer_format(&rows, "%u,%s\n", row, cpf_of(row).text);
    write_text("monday.csv", test_keep_text(&rows));
    write_text("tuesday.csv", "id,paciente_cpf\nb," FIRST "\n");
    doppel_ok("run", "monday.csv", ONLY_CPF_BOLT, "--redis", redis.url);
    ck_assert_str_eq(redis_cli("DEL", "vaccination:cpf", "vaccination:cpf_figures"), "2\n");
    doppel_ok("run", "tuesday.csv", ONLY_CPF_BOLT, "--redis", redis.url);
    if (_i)
        ck_assert_uint_eq(count_lines(read_text("out/cpf.csv")), 1);
    else
        assert_contains(read_text("out/cpf.csv"), "\nb,11144477735,duplicate,a,");
    own_redis_kill(&redis);
}
