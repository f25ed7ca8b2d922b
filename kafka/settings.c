#include "kafka/settings.h"

#include <ctype.h>
#include <fnmatch.h>
#include <librdkafka/rdkafka.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/numbers.h"

#define MOST_TOPIC_BYTES 249

static const char *const defaults[][2] = {
    {"client.id", "doppel"},
    {"reconnect.backoff.max.ms", "1000"},
    {"socket.keepalive.enable", "true"},
    {"socket.nagle.disable", "true"}, /* a transaction is a chain of small requests */
    {"fetch.wait.max.ms", "100"},     /* a seek waits for the fetch that is under way */
    {"queued.max.messages.kbytes", "32768"},
    {"partitioner", "murmur2_random"}, /* as Java's clients have it */
};

/* Each message counts once only while these stay as doppel sets them. */
static const char *const reserved[] = {
    "acks",
    "allow.auto.create.topics",
    "auto.offset.reset",
    "enable.auto.commit",
    "enable.auto.offset.store",
    "enable.idempotence",
    "enable.partition.eof",
    "isolation.level",
    "request.required.acks",
};

/* Those for which doppel has an option. */
static const char *const replaced[][2] = {
    {"bootstrap.servers", "kafka_brokers"},
    {"metadata.broker.list", "kafka_brokers"},
    {"group.id", "the spout's group"},
    {"transactional.id", "kafka_transactional_id"},
};

const char *kafka_brokers(const struct kafka_settings *settings)
{
    const char *brokers =
        settings->brokers && *settings->brokers ? settings->brokers : getenv(KAFKA_BROKERS_VARIABLE);
    return brokers && *brokers ? brokers : NULL;
}

int kafka_check_brokers(const char *brokers, struct error *error)
{
    if (!strpbrk(brokers, "@/"))
        return 0;
    return error_set(error, STATUS_USAGE,
                     "brokers are no URL; write HOST:PORT,HOST:PORT, and give a login as properties");
}

int kafka_check_topic(const char *name, struct error *error)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("._-", name[length])))
        length++;
    if (!name[length] && length <= MOST_TOPIC_BYTES && strcmp(name, ".") && strcmp(name, ".."))
        return 0;
    return error_set(error, STATUS_USAGE,
                     "\"%s\" cannot name a topic; use up to %d letters, digits, dots, dashes and underscores",
                     name, MOST_TOPIC_BYTES);
}

/* librdkafka's own complaints quote the value, which may be a secret in the wrong place. */
static int set_property(rd_kafka_conf_t *conf, const char *name, const char *value, struct error *error)
{
    const char *bare = strncmp(name, "topic.", strlen("topic.")) ? name : name + strlen("topic.");
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (!strcmp(bare, reserved[i]))
            return error_set(error, STATUS_USAGE,
                             "doppel sets the Kafka property %s itself, so that each message counts once; "
                             "leave it out",
                             name);
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        if (!strcmp(name, replaced[i][0]))
            return error_set(error, STATUS_USAGE, "the Kafka property %s is not passed on; set %s instead",
                             name, replaced[i][1]);
    char complaint[256];
    rd_kafka_conf_res_t result = rd_kafka_conf_set(conf, name, value, complaint, sizeof complaint);
    if (result == RD_KAFKA_CONF_OK)
        return 0;
    return error_set(error, STATUS_USAGE,
                     result == RD_KAFKA_CONF_UNKNOWN
                         ? "librdkafka has no property \"%s\"; `kcat -X list` shows those that it has"
                         : "librdkafka does not take that value for %s; `kcat -X list` shows what it takes",
                     name);
}

/* The property that an entry of the environment sets, for the caller to free; or NULL. */
static char *property_of(const char *assignment)
{
    size_t prefix = strlen(KAFKA_VARIABLE_PREFIX), length = strcspn(assignment, "=");
    if (strncmp(assignment, KAFKA_VARIABLE_PREFIX, prefix) || !assignment[length] || !assignment[length + 1])
        return NULL;
    char *name = memory_copy_text(assignment + prefix, length - prefix);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '_' ? '.' : tolower((unsigned char)*at));
    return name;
}

static bool is_property(const char *name)
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    char complaint[256];
    bool is_known = rd_kafka_conf_set(conf, name, "", complaint, sizeof complaint) != RD_KAFKA_CONF_UNKNOWN;
    rd_kafka_conf_destroy(conf);
    return is_known;
}

/* For a service called doppel-kafka or doppel-kafka-NAME, Kubernetes gives every pod variables such as
 * DOPPEL_KAFKA_SERVICE_HOST and DOPPEL_KAFKA_NAME_PORT_9092_TCP. */
static bool is_of_kubernetes(const char *assignment)
{
    return !fnmatch("*_SERVICE_HOST=*", assignment, 0) || !fnmatch("*_PORT[_=]*", assignment, 0);
}

static void warn_of_unknown_variables(void)
{
    static bool has_warned; /* the source and the sink are both checked */
    for (char **variable = environ; !has_warned && *variable; variable++) {
        char *name = property_of(*variable);
        if (name && !is_property(name) && !is_of_kubernetes(*variable))
            log_warning(
                "%.*s is ignored, since librdkafka has no property \"%s\"; `kcat -X list` shows those "
                "that it has",
                (int)strcspn(*variable, "="), *variable, name);
        free(name);
    }
    has_warned = true;
}

static int set_from_variable(rd_kafka_conf_t *conf, const char *assignment, struct error *error)
{
    char *name = property_of(assignment);
    if (!name || !is_property(name)) {
        free(name);
        return 0;
    }
    size_t length = strcspn(assignment, "=");
    const char *value = assignment + length + 1;
    int result = strcmp(name, "bootstrap.servers") ? set_property(conf, name, value, error)
                                                   : kafka_check_brokers(value, error);
    free(name);
    return result ? error_wrap(error, "%.*s", (int)length, assignment) : 0;
}

rd_kafka_conf_t *kafka_configure(const struct kafka_settings *settings, struct error *error)
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    int result = 0;
    for (size_t i = 0; !result && i < COUNT_OF(defaults); i++)
        result = set_property(conf, defaults[i][0], defaults[i][1], error);
    for (char **variable = environ; !result && *variable; variable++)
        result = set_from_variable(conf, *variable, error);
    for (size_t i = 0; !result && i + 1 < settings->properties.count; i += 2)
        result = set_property(conf, settings->properties.items[i], settings->properties.items[i + 1], error);
    if (!result)
        return conf;
    rd_kafka_conf_destroy(conf);
    return NULL;
}

int kafka_check_properties(const struct kafka_settings *settings, struct error *error)
{
    warn_of_unknown_variables();
    rd_kafka_conf_t *conf = kafka_configure(settings, error);
    if (!conf)
        return -1;
    rd_kafka_conf_destroy(conf);
    return 0;
}
