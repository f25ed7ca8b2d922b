/* GET /api/history: the decisions as people made them, newest first, a page at a time. */
#pragma once

#include "server/call.h"

call_handler history_list;
