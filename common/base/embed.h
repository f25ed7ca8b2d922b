#pragma once

/* Defines `symbol` as the file's text. The assembler reads it, so the build needs no generator; but the
 * Makefile must list the file among the object's prerequisites. */
#define EMBED(symbol, path)                                                                                  \
    __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n.incbin \"" path                       \
            "\"\n.byte 0\n.popsection");                                                                     \
    extern const char symbol[] /* NOLINT(bugprone-macro-parentheses) */
