/* Reads a cell of the column that --newest names, for the spout and as the merger does. */
#pragma once

#include "spout/recency.h"

time_reader time_column_read;
