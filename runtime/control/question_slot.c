#include "runtime/control/question_slot.h"

#include <unistd.h>

#include "common/base/file.h"

int question_slot_fill_file(const struct question_slot *slot, const struct buffer *text, struct error *error)
{
    return ftruncate(slot->file, 0) || lseek(slot->file, 0, SEEK_SET) ||
                   file_write_all(slot->file, text->bytes, text->size)
               ? error_system(error, STATUS_FAILED, "cannot pass a question or its answer between processes")
               : 0;
}
