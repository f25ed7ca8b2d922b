#include "kafka/outage.h"

#include "common/base/clock.h"
#include "common/base/log.h"

/* A cluster that has never answered has more likely been misspelt than gone away. */
#define FIRST_CONTACT_SECONDS 10

int kafka_outage_bear(struct kafka_outage *outage, double began_at, double patience, bool was_refused,
                      struct error *error)
{
    if (error->status != STATUS_RETRY)
        return -1;
    if (was_refused && !outage->has_answered) {
        struct error cause = *error;
        return error_set(error, STATUS_USAGE, "%s; check the sasl and ssl properties", cause.message);
    }
    if (!outage->has_answered && !outage->is_known && patience > FIRST_CONTACT_SECONDS)
        patience = FIRST_CONTACT_SECONDS;
    bool is_first = outage->since == 0;
    outage->since = is_first ? began_at : outage->since;
    if (clock_seconds() - outage->since > patience) {
        error->status = STATUS_FAILED;
        return error_wrap(error,
                          outage->has_answered || outage->is_known
                              ? "gave up waiting for Kafka; the same command resumes from the last commit"
                              : "cannot reach Kafka; check the brokers and security.protocol");
    }
    if (is_first)
        log_warning("%s; waiting up to %g s for it", error->message, patience);
    return 0;
}

void kafka_outage_end(struct kafka_outage *outage, const char *topic)
{
    if (outage->since > 0)
        log_info("topic %s is back", topic);
    *outage = (struct kafka_outage){.has_answered = true};
}
