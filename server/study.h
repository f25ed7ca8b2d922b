/* The routes that need the whole state, on LANE_STUDY. Each keeps what it has read, where that can be used
 * again. */
#pragma once

#include "server/call.h"

call_handler study_explain, study_review, study_audit, study_estimate, study_report, study_download;
