#include "server/routes.h"

#include "common/base/embed.h"
#include "server/analysis.h"
#include "server/browse.h"
#include "server/changes.h"
#include "server/columns.h"
#include "server/decide.h"
#include "server/description.h"
#include "server/history.h"
#include "server/relay.h"
#include "server/status.h"

#define API "/api/"
#define SCRIPT "text/javascript; charset=utf-8"

EMBED(served_page, "server/page/index.html");
EMBED(served_script, "server/page/page.js");
EMBED(served_api, "server/page/api.js");
EMBED(served_audit, "server/page/audit.js");
EMBED(served_cluster, "server/page/cluster.js");
EMBED(served_clusters, "server/page/clusters.js");
EMBED(served_corrections, "server/page/corrections.js");
EMBED(served_download, "server/page/download.js");
EMBED(served_elements, "server/page/elements.js");
EMBED(served_estimate, "server/page/estimate.js");
EMBED(served_interview, "server/page/interview.js");
EMBED(served_overview, "server/page/overview.js");
EMBED(served_related, "server/page/related.js");
EMBED(served_review, "server/page/review.js");
EMBED(served_values, "server/page/values.js");
EMBED(served_waterfall, "server/page/waterfall.js");
EMBED(served_access, "server/page/access.js");
EMBED(served_clash, "server/page/clash.js");
EMBED(served_columns, "server/page/columns.js");
EMBED(served_decisions, "server/page/decisions.js");
EMBED(served_outcome, "server/page/outcome.js");
EMBED(served_style, "server/page/page.css");

const struct route routes[] = {
    {"GET", "/", .text = served_page, .type = "text/html; charset=utf-8"},
    {"GET", "/page.js", .text = served_script, .type = SCRIPT},
    {"GET", "/api.js", .text = served_api, .type = SCRIPT},
    {"GET", "/audit.js", .text = served_audit, .type = SCRIPT},
    {"GET", "/cluster.js", .text = served_cluster, .type = SCRIPT},
    {"GET", "/clusters.js", .text = served_clusters, .type = SCRIPT},
    {"GET", "/corrections.js", .text = served_corrections, .type = SCRIPT},
    {"GET", "/download.js", .text = served_download, .type = SCRIPT},
    {"GET", "/elements.js", .text = served_elements, .type = SCRIPT},
    {"GET", "/estimate.js", .text = served_estimate, .type = SCRIPT},
    {"GET", "/interview.js", .text = served_interview, .type = SCRIPT},
    {"GET", "/overview.js", .text = served_overview, .type = SCRIPT},
    {"GET", "/related.js", .text = served_related, .type = SCRIPT},
    {"GET", "/review.js", .text = served_review, .type = SCRIPT},
    {"GET", "/values.js", .text = served_values, .type = SCRIPT},
    {"GET", "/waterfall.js", .text = served_waterfall, .type = SCRIPT},
    {"GET", "/access.js", .text = served_access, .type = SCRIPT},
    {"GET", "/clash.js", .text = served_clash, .type = SCRIPT},
    {"GET", "/columns.js", .text = served_columns, .type = SCRIPT},
    {"GET", "/decisions.js", .text = served_decisions, .type = SCRIPT},
    {"GET", "/outcome.js", .text = served_outcome, .type = SCRIPT},
    {"GET", "/page.css", .text = served_style, .type = "text/css; charset=utf-8"},
    {"GET", "/openapi.json", .text = served_description, .type = "application/json"},
    {"GET", "/healthz", status_health, .lane = NO_LANE},
    {"GET", API "status", status_describe, .lane = LANE_STATUS},
    {"POST", API "match", relay_match, .lane = NO_LANE},
    {"POST", API "records", relay_put, .lane = NO_LANE},
    {"DELETE", API "records", relay_delete_one, .lane = NO_LANE},
    {"POST", API "records/delete", relay_delete, .lane = NO_LANE},
    {"POST", API "decisions", decide_store, .lane = NO_LANE},
    {"POST", API "learn", relay_learn, .lane = NO_LANE},
    {"POST", API "preview", changes_preview, .lane = NO_LANE},
    {"POST", API "apply", changes_apply, .lane = NO_LANE},
    {"GET", API "columns", columns_describe, .lane = LANE_MODEL},
    {"POST", API "marks", columns_mark, .lane = LANE_MODEL},
    {"GET", API "history", history_list, .lane = LANE_BROWSE},
    {"GET", API "records", browse_record, .lane = LANE_BROWSE},
    {"GET", API "search", browse_search, .lane = LANE_BROWSE},
    {"GET", API "clusters", browse_clusters, .lane = LANE_BROWSE},
    {"GET", API "cluster", browse_cluster, .lane = LANE_BROWSE},
    {"GET", API "decisions", browse_decisions, .lane = LANE_BROWSE},
    {"GET", API "explanation", analysis_explain, .lane = LANE_ANALYSIS},
    {"GET", API "review", analysis_review, .lane = LANE_ANALYSIS},
    {"POST", API "audit", analysis_audit, .lane = LANE_ANALYSIS},
    {"GET", API "audit", analysis_sample, .lane = LANE_MODEL},
    {"GET", API "estimate", analysis_estimate, .lane = LANE_ANALYSIS},
    {"GET", API "report", analysis_report, .lane = LANE_ANALYSIS},
    {"GET", API "download", analysis_download, .lane = LANE_ANALYSIS},
    {0},
};

bool routes_need_token(const char *path)
{
    return !strncmp(path, API, strlen(API));
}

const struct route *routes_find(const char *method, const char *path, struct call *call)
{
    char *allowed = call->allowed_methods;
    for (const struct route *route = routes; route->path; route++) {
        if (strcmp(route->path, path))
            continue;
        bool is_get = !strcmp(route->method, "GET");
        if (!strcmp(route->method, method) || (is_get && !strcmp(method, "HEAD")))
            return route;
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof call->allowed_methods - used, "%s%s", used ? ", " : "",
                 is_get ? "GET, HEAD" : route->method);
    }
    if (*allowed)
        call_fail(call, CODE_WRONG_METHOD, "%s takes another method: %s", path, allowed);
    else
        call_fail(call, CODE_NOT_FOUND, "there is no such route; /openapi.json lists them");
    return NULL;
}
