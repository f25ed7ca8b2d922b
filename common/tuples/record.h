/* Records on the wire (PART_RECORDS): the id and then each field, as UTF-8 strings that end in NUL.
 * Records are numbered from 0 in order of arrival, and a number is never used again. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/tuples/batch.h"

#define RECORD_MOST_FIELDS 4096
#define RECORD_MOST_ID_BYTES 16384 /* so that an event with several ids fits in one Kafka message */
#define RECORD_MOST_TERMS 65535
#define RECORD_MOST_NUMBER 0x7ffffffdu
#define NO_RECORD UINT32_MAX

/* PART_TERMS has a line for each record. A space follows each term, or this byte if the term ends a cell. No
 * term has a byte that is lower than a space. */
#define TERMS_CELL_END '\t'

/* The strings belong to whatever the record was read from. */
struct record {
    uint32_t number;
    const char *id; /* empty, as are the fields, in a replay of a record that has been deleted */
    const char *fields[RECORD_MOST_FIELDS];
};

/* Points `record` at the strings that start at `packed`, and returns their end. */
const char *record_unpack(struct record *record, const char *packed, size_t field_count);

struct record_cursor {
    const char *next, *end;
    size_t field_count;
    uint32_t number;
};

/* for (struct record_cursor at = batch_records(input, field_count); record_next(&at, &record);) */
struct record_cursor batch_records(const struct batch *batch, size_t field_count);
bool record_next(struct record_cursor *cursor, struct record *record);
