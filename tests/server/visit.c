#include "tests/server/visit.h"

#include "tests/support/test.h"

void visit_open(struct visit *visit, const char *screen)
{
    browser_open(&visit->browser, test_format("http://127.0.0.1:%d/%s", visit->api.port, screen));
}

static void open_link(struct visit *visit)
{
    api_settle(&visit->api);
    visit_open(visit, test_format("#token=%s", visit->api.token));
    browser_find(&visit->browser, "#status", " records"); /* the script has taken the token */
}

struct visit visit_start(enum browser_kind kind, const char *topology)
{
    struct visit visit = {api_start("in.csv", "--state", "state", "--topology", topology),
                          browser_start(kind)};
    open_link(&visit);
    return visit;
}

void visit_end(struct visit *visit)
{
    browser_stop(&visit->browser);
    live_stop(&visit->api.process);
}

void visit_restart(struct visit *visit, bool keeps_state)
{
    browser_open(&visit->browser, "about:blank");
    live_stop(&visit->api.process);
    if (!keeps_state)
        process_output(WORDS("rm", "-r", "state"));
    visit->api = api_start("--state", "state", keeps_state ? NULL : "in.csv");
    open_link(visit);
}

const char *visit_question(struct browser *browser)
{
    return browser_await(browser,
                         "all('.stage:not([aria-busy]) thead th').slice(1).map(e => e.textContent).join()");
}

const char *visit_answer(struct browser *browser, const char *key, const char *reply)
{
    const char *ids = visit_question(browser);
    browser_type(browser, key); /* it replaces the last message before it returns */
    browser_find(browser, ".controls .outlet", reply);
    return ids;
}

const char *stored_decisions(void)
{
    return doppel_ok("decide", "--list", "--state", "state").out;
}

void generate_records(void)
{
    doppel_ok("generate", "--originals", "300", "--duplicates", "200", "--changes-per-record", "6", "--out",
              "in.csv");
}
