#include "tests/matching/people.h"

#include <jansson.h>

void people_generate(const char *path, unsigned originals)
{
    doppel_ok("generate", "--originals", test_format("%u", originals), "--duplicates",
              test_format("%u", originals / 3), "--changes-per-field", "2", "--changes-per-record", "5",
              "--out", path);
}

void people_rewrite(const char *from, const char *program, const char *to)
{
    write_text(to, process_output(WORDS("awk", "-F", ", *", "-v", "OFS=,", program, from)));
}

const char *cluster_ids(void)
{
    return process_output(WORDS("awk", "-F,", "NR > 1 { printf \"%s \", $2 }", "out/clusters.csv"));
}

const char *results_in(const char *folder)
{
    return process_output(WORDS("sed", "s/,[^,]*$//", test_format("%s/pairs.csv", folder),
                                test_format("%s/clusters.csv", folder)));
}

double cluster_figure(const char *name)
{
    json_t *report = json_load_file("out/report.json", 0, NULL),
           *clusters = json_object_get(report, "clusters");
    json_t *figure = json_object_get(clusters, name);
    figure = figure ? figure : json_object_get(json_object_get(clusters, "quality"), name);
    ck_assert_msg(json_is_number(figure), "the report has no %s", name);
    double value = json_number_value(figure);
    json_decref(report);
    return value;
}
