/* Columns that say the same thing in different inputs, such as one system's `Email` and another's
 * `invoice_email`. Before a merge each record gets its value into all of them, so that they are merged as
 * one.
 *
 * Two columns are lined up if the matcher compares them with each other, and hardly any input fills both. So
 * one file's `phone` and `mobile` stay two columns. A column of full names is lined up in the same way with
 * those of a name's parts. */
#pragma once

#include "matching/records/normalizer.h"

/* The model's columns are meant throughout, and not the schema's fields. */
struct line_up {
    struct normalizer *normalizer;
    u32_array candidates; /* the columns that are compared with some other */
    u32_array filled;     /* by input, and then by candidate: how many records have a value */
    bool is_settled;
    u32_array leaders; /* by candidate: the first column of those that are lined up with it, or itself */
    uint32_t whole;    /* the leader of the full names, or SCHEMA_NONE */
    u32_array parts;   /* the leaders of its parts, in the order of writing */
    uint64_t digest;   /* 0 if nothing is lined up */
    struct text_list made;
};

/* The normalizer must outlive it. */
void line_up_open(struct line_up *line_up, struct normalizer *normalizer);
void line_up_close(struct line_up *line_up);

/* Show it every record before any of the calls below. `input` is the number of the record's. */
void line_up_study(struct line_up *line_up, const char *const *fields, uint32_t input);
/* Differs between line-ups, and is 0 if no columns are lined up. */
uint64_t line_up_digest(struct line_up *line_up);

/* Fills in the record's empty fields from those that are lined up with them. The texts that it makes live
 * until line_up_clear. */
void line_up_complete(struct line_up *line_up, const char **fields);
void line_up_clear(struct line_up *line_up);

/* The first field of those that are lined up with this one, or itself. */
uint32_t line_up_leader(const struct line_up *line_up, uint32_t field);
