/* The routes that the topology answers: they check a request, and pass it on as a question. */
#pragma once

#include "server/call.h"

call_handler relay_match, relay_put, relay_delete_one, relay_delete, relay_learn;
