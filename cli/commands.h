/* The subcommands of doppel, each defined in the file of its name. */
#pragma once

#include "cli/command.h"
