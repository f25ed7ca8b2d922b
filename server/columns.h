/* The routes that need only the model: what the columns may be taken for, and how their values are read. */
#pragma once

#include "server/call.h"

call_handler columns_describe, columns_mark;
