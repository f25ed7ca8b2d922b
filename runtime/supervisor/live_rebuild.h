/* A rebuild within a running topology, for other roles or subjects of its columns:
 *
 *   {"verb":"rebuild","roles":"COL=ROLE,...","subjects":"COL=WHAT,..."}   gives   {}
 *
 * Each text amends the score bolt's option of that name, as a flag of `doppel rebuild` does. The reply comes
 * once the settings are stored. The records are judged again after that, before any question is answered. */
#pragma once

#include "runtime/control/control.h"

/* Takes the control's due request, while no child runs. A mistake in it is the asker's, and changes nothing.
 * After a failure the request is still due. */
int live_rebuild(struct run *run, struct control *control, struct error *error);
