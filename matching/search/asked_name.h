/* The name in a record that is looked up, and a quick test of whether a stored record has one like it. */
#pragma once

#include "matching/model/model.h"
#include "matching/records/packed.h"

struct asked_name {
    const struct model *model;
    struct cell *cells; /* the record's, but empty for each fact that is not of its name */
    u32_array parts;    /* the facts of the name that have a value and give keys */
    bool is_one_word;   /* the record says nothing but a single part of a name */
};

/* The record must outlive it. */
void asked_name_open(struct asked_name *name, const struct model *model, packed_record record);
void asked_name_close(struct asked_name *name);

/* The fact whose values can stand in for this one's, as aliases do for a name; or NO_FACT. */
uint32_t fact_of_other_names(const struct facts *facts, uint32_t fact);

/* The first word of `names` that is one typing error away from `word`, or an empty cell. With `or_equal` it
 * may also be that very word. Any punctuation parts the words. */
struct cell names_find_like(struct cell names, struct cell word, bool or_equal);

enum resemblance {
    RESEMBLANCE_NONE,
    RESEMBLANCE_LOOSE, /* several parts differ */
    RESEMBLANCE_NEAR,  /* one does */
    RESEMBLANCE_EQUAL,
};

/* A part may differ by being absent, or by having only a word within one typing error of an asked one,
 * perhaps among the other names. */
enum resemblance asked_name_compare(const struct asked_name *name, packed_record stored);
