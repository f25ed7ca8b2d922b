/* The routes that need the whole state, on LANE_ANALYSIS. Each keeps what it has read, where that can be used
 * again. */
#pragma once

#include "server/call.h"

call_handler analysis_explain, analysis_review, analysis_audit, analysis_estimate, analysis_report,
    analysis_download;
/* It needs nothing that a lane keeps, and so runs on any. */
call_handler analysis_sample;

/* Has no route and gives no answer: see preloader.h. */
call_handler analysis_preload;
