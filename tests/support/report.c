#include "tests/support/report.h"

#include <stdlib.h>

#include "tests/support/test.h"

const json_t *report_member(const char *folder, const char *path)
{
    static json_t *kept;
    kept = kept ? kept : json_array();
    json_t *member = json_load_file(test_format("%s/report.json", folder), 0, NULL);
    ck_assert_msg(member, "%s/report.json is not JSON", folder);
    json_array_append_new(kept, member);
    for (char *rest = test_format("%s", path), *step; (step = strsep(&rest, "."));)
        member = json_is_array(member) ? json_array_get(member, strtoul(step, NULL, 10))
                                       : json_object_get(member, step);
    return member;
}

double report_number(const char *folder, const char *path)
{
    const json_t *member = report_member(folder, path);
    ck_assert_msg(json_is_number(member), "the report's %s is not a number", path);
    return json_number_value(member);
}
