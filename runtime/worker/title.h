#pragma once

/* Makes a forked process show in ps as "doppel: ROLE [TOPOLOGY]", and in top as "doppel:ROLE". It writes over
 * the command line, so nothing may point into that. */
void title_set(const char *role, const char *topology);
