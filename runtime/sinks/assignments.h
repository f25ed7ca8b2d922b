/* What a stretch of events does to each id's cluster. Only the last word on an id is kept, so an update,
 * which deletes a record and adds its successor, never shows the id as gone. A zeroed struct is empty. */
#pragma once

#include "common/containers/array.h"
#include "common/containers/buffer.h"
#include "common/containers/dictionary.h"

struct assignments {
    struct dictionary ids; /* in the order of their first events */
    ARRAY(struct assignment {
        size_t start;   /* in `text` */
        size_t size;    /* 0 for an id that has gone */
    }) latest;          /* by id */
    struct buffer text; /* {"id":"91","cluster_id":"7"} and the like */
};

/* `event` is one line, without its end. Those that assign nothing are passed over. */
void assignments_take(struct assignments *assignments, const char *event, size_t size);
void assignments_free(struct assignments *assignments);
