/* POST /api/preview says what a change would do to the clusters. POST /api/apply makes one that judges all
 * records again, if the state is still as it was for the preview, and says what it has done. */
#pragma once

#include "server/call.h"

call_handler changes_preview, changes_apply;
