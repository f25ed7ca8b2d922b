/* The CPF file, format 1. Every number has 8 bytes, lowest first, and every checksum is XXH3.
 *
 *   start    "DOPPLCPF", the format
 *   blocks   those that have a bit set, layer by layer: see block.h
 *   index    the fields of enum index_field
 *            for each layer, in order of dose: the dose, padded to 64 bytes with zeros; its count of set bits
 *            the editions
 *            for each block: its address, where it starts in the file, its checksum
 *   end      where the index starts, the index's checksum
 *
 * Opening a file reads the index alone, and each question reads only the blocks that it needs. The index
 * lists every block with its checksum, so a block that is damaged or lost is an error, never an "absent". */
#pragma once

#include <stdint.h>

#include "cpf/dose.h"

#define FORMAT_MAGIC "DOPPLCPF"
#define FORMAT_VERSION 1
#define FORMAT_START_BYTES 16
#define FORMAT_LAYER_BYTES (DOSE_NAME_BYTES + 8)
#define FORMAT_END_BYTES 16

enum index_field {
    INDEX_FLAGS,
    INDEX_CAPACITY,
    INDEX_BITS,
    INDEX_HASHES, /* 0 in an exact set */
    INDEX_DAY,
    INDEX_LAYERS,
    INDEX_EDITIONS,
    INDEX_BLOCKS,
    INDEX_FIELD_COUNT,
};

enum index_flag {
    INDEX_BY_DOSE = 1,
    INDEX_IS_DELTA = 2,
};

enum entry_field {
    ENTRY_ADDRESS,
    ENTRY_START,
    ENTRY_CHECKSUM,
    ENTRY_FIELD_COUNT,
};

static inline uint64_t format_address(uint64_t layer, uint64_t block)
{
    return layer << 32 | block;
}
