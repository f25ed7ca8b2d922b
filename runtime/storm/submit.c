#include "runtime/storm/submit.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/build.h"
#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "report/summary.h"
#include "runtime/control/running.h"

#define JAR "doppel-storm.jar"
#define LOOK_MILLISECONDS 250

/* The adapter's Submit, running. It prints SUBMITTED, or else why it has failed. After SUBMITTED it watches
 * the topology until its input is closed; if a task fails meanwhile, it removes the topology and prints why.
 */
#define SUBMITTED "submitted\n"
struct submitter {
    pid_t pid;
    int input, output;
    struct buffer said;
};

/* Cuts `levels` names off the end of a path. */
static char *folder_above(char *path, int levels)
{
    for (char *slash; path && levels-- && (slash = strrchr(path, '/'));)
        *slash = '\0';
    return path;
}

/* The folder above that of the `storm` command, or NULL. */
static char *find_storm_on_path(void)
{
    char *found = NULL;
    for (const char *at = getenv("PATH"); at && *at && !found; at += strcspn(at, ":"), at += *at == ':') {
        char *command = memory_format("%.*s/storm", (int)strcspn(at, ":"), at);
        found = access(command, X_OK) ? NULL : folder_above(realpath(command, NULL), 2);
        free(command);
    }
    return found;
}

static int find_storm(const char *given, char **home, struct error *error)
{
    given = given ? given : getenv("STORM_HOME");
    if (!(*home = given ? memory_format("%s", given) : find_storm_on_path()))
        return error_set(error, STATUS_USAGE,
                         "cannot find Apache Storm; name its folder with --storm or STORM_HOME, or put its "
                         "storm command on the PATH");
    char *pattern = memory_format("%s/lib/storm-client-2.*.jar", *home);
    glob_t found;
    bool is_there = !glob(pattern, 0, NULL, &found);
    globfree(&found);
    free(pattern);
    return is_there
               ? 0
               : error_set(error, STATUS_USAGE,
                           "%s has no lib/storm-client-2.*.jar; name the folder of Storm 2.8 with --storm",
                           *home);
}

/* It lies beside the program in a build, and in share/doppel once it is installed. */
static int find_jar(const char *given, char **jar, struct error *error)
{
    char *folder = folder_above(realpath("/proc/self/exe", NULL), 1);
    const char *const places[] = {"/", "/../share/doppel/"};
    for (size_t i = 0; !*jar && i < COUNT_OF(places); i++) {
        char *path = given ? memory_format("%s", given) : memory_format("%s%s" JAR, folder, places[i]);
        *jar = realpath(path, NULL);
        free(path);
    }
    free(folder);
    if (!*jar && given)
        return error_system(error, STATUS_USAGE, "--jar %s", given);
    return *jar ? 0
                : error_set(error, STATUS_USAGE,
                            "cannot find " JAR "; `make jar` builds it and `make install` then installs it, "
                            "or name it with --jar");
}

static int compose_command(const struct submit_settings *settings, const struct topology *topology,
                           struct text_list *words, struct error *error)
{
    for (size_t i = 0; i < settings->storm_sets.count; i++)
        if (!strchr(settings->storm_sets.items[i], '='))
            return error_set(error, STATUS_USAGE, "--storm-set %s has no value; write KEY=VALUE",
                             settings->storm_sets.items[i]);
    char *home = NULL, *jar = NULL;
    int result = find_storm(settings->storm, &home, error) ? -1 : find_jar(settings->jar, &jar, error);
    if (!result) {
        const char *java = getenv("JAVA_HOME"), *conf = getenv("STORM_CONF_DIR");
        array_push(words, memory_format("%s%sjava", java ? java : "", java ? "/bin/" : ""));
        text_list_add(words, "-XX:TieredStopAtLevel=1");
        text_list_add(words, "-Dlog4j2.level=OFF");
        array_push(words, memory_format("-Dstorm.home=%s", home));
        array_push(words, memory_format("-Dstorm.jar=%s", jar));
        array_push(words, memory_format("--class-path=%s/lib/*:%s/extlib/*:%s%s:%s", home, home,
                                        conf ? conf : home, conf ? "" : "/conf", jar));
        text_list_add(words, "doppel.storm.Submit");
        text_list_add(words, topology->name);
        text_list_add(words, settings->program);
        array_push(words, memory_format(
                              "topology.workers=%u",
                              (unsigned)(settings->workers ? settings->workers : topology->config.shards)));
        for (size_t i = 0; i < settings->storm_sets.count; i++)
            text_list_add(words, settings->storm_sets.items[i]);
        array_push(words, NULL);
    }
    free(home);
    free(jar);
    return result;
}

/* The job may hold a password, so it goes by standard input. */
static int start_submitter(struct submitter *submitter, char *const *words, const char *lines,
                           struct error *error)
{
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC))
        return error_system(error, STATUS_FAILED, "cannot make a pipe");
    *submitter = (struct submitter){.input = input[1], .output = output[0]};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    int failure = posix_spawnp(&submitter->pid, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    if (failure)
        return error_set(error, STATUS_USAGE, "cannot run %s: %s; install Java 17 or later, or set JAVA_HOME",
                         words[0], strerror(failure));
    file_write_all(submitter->input, lines, strlen(lines)); /* if it has ended, it has said why */
    return 0;
}

/* False once its output has ended. */
static bool listen_to(struct submitter *submitter, int milliseconds)
{
    enum {
        STEP = 4096
    };
    if (poll(&(struct pollfd){.fd = submitter->output, .events = POLLIN}, 1, milliseconds) <= 0)
        return true;
    ssize_t got = read(submitter->output, buffer_reserve(&submitter->said, STEP), STEP);
    submitter->said.size += got > 0 ? (size_t)got : 0;
    return got > 0;
}

static int end_submitter(struct submitter *submitter, struct error *error)
{
    close(submitter->input);
    while (listen_to(submitter, -1))
        ;
    close(submitter->output);
    int status = 0;
    waitpid(submitter->pid, &status, 0);
    const char *said = buffer_text(&submitter->said), *after = strstr(said, SUBMITTED);
    said = after ? after + strlen(SUBMITTED) : said;
    if (status)
        error_format(error, WEXITSTATUS(status) == STATUS_USAGE ? STATUS_USAGE : STATUS_FAILED, "%.*s",
                     *said ? (int)strcspn(said, "\n") : INT32_MAX,
                     *said ? said : "Java could not run " JAR ", which needs Java 17 and Storm 2.8");
    buffer_free(&submitter->said);
    return status ? -1 : 0;
}

static int find_running(const struct topology *topology, bool *is_there, bool *has_started,
                        struct error *error)
{
    const struct config *config = &topology->config;
    struct redis_address address;
    running_list found = {0};
    int result = redis_address_of_state(&address, config->redis, config->redis_password, error)
                     ? -1
                     : running_find_through(&address, topology->name, &found, error);
    const char *status = found.count ? text_in(found.items[0].status, "status") : "";
    *is_there = found.count;
    *has_started = !strcmp(status, "active") || !strcmp(status, "restoring");
    running_free(&found);
    return result;
}

static int submit_and_wait(const struct topology *topology, char *const *words, const char *lines,
                           double wait, struct error *error)
{
    bool is_there, has_started;
    struct submitter submitter;
    if (find_running(topology, &is_there, &has_started, error))
        return -1;
    if (is_there)
        return error_set(
            error, STATUS_USAGE,
            "\"%s\" is running on that Redis already; end it with `doppel kill`, or choose another "
            "--name",
            topology->name);
    if (start_submitter(&submitter, words, lines, error))
        return -1;
    bool is_alive = true;
    while (is_alive && !strstr(buffer_text(&submitter.said), SUBMITTED))
        is_alive = listen_to(&submitter, -1);
    if (is_alive)
        log_info("submitted %s; waiting for Storm to start its tasks", topology->name);
    for (double deadline = clock_seconds() + wait;
         !has_started && clock_seconds() < deadline && listen_to(&submitter, LOOK_MILLISECONDS);)
        find_running(topology, &is_there, &has_started, &(struct error){0});
    if (end_submitter(&submitter, error))
        return -1;
    if (!has_started)
        return error_set(
            error, STATUS_FAILED,
            "%s has not started within %g s, and stays submitted; see whether the cluster has free "
            "slots, or remove it with `storm kill`",
            topology->name, wait);
    log_info("%s is running; `doppel monitor`, `match`, `report` and `kill` reach it with the same --redis",
             topology->name);
    return 0;
}

/* The submitter's input. */
static int compose_lines(struct job *job, const struct topology *topology, struct buffer *lines,
                         struct error *error)
{
    job->tasks = job_list_tasks(topology);
    json_t *json = job_to_json(job);
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    if (!text)
        return error_set(error, STATUS_USAGE,
                         "%s, the settings and the paths must be UTF-8 to go to a cluster", job->source);
    buffer_format(lines, "%s\n%s\n", job->tasks, text);
    free(text);
    return 0;
}

int submit_job(struct job *job, const struct submit_settings *settings, struct error *error)
{
    struct topology topology;
    struct text_list words = {0};
    char *folder = getcwd(NULL, 0);
    job->build = memory_format("%s", this_build);
    job->folder = folder ? folder : memory_format("/");
    struct buffer lines = {0};
    bool failed = job_load_topology(job, &topology, error) || compose_lines(job, &topology, &lines, error) ||
                  compose_command(settings, &topology, &words, error) ||
                  submit_and_wait(&topology, words.items, buffer_text(&lines), settings->wait, error);
    buffer_free(&lines);
    text_list_free(&words);
    topology_free(&topology);
    return failed ? -1 : 0;
}
