/* A state may have gained columns since its model was learnt. */
#pragma once

#include "common/tuples/schema.h"

/* Adds them to the model's JSON. They weigh nothing until the next lesson. Text that is no model stays as it
 * is. */
void widen_model_text(struct buffer *text, const struct schema *schema);
