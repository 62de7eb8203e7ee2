#pragma once

// The x86 sets are written in the compiler's own vectors and in single instructions, because
// reading <immintrin.h> would take a tenth of the time to compile a GEMM.

// An instruction with its target first, for both dialects of the assembler.
#define PINTICK_DETAIL_X86_2(name, to, a) name " {" a ", " to "|" to ", " a "}"
#define PINTICK_DETAIL_X86_3(name, to, a, b) name " {" b ", " a ", " to "|" to ", " a ", " b "}"
#define PINTICK_DETAIL_X86_4(name, to, a, b, c) \
  name " {" c ", " b ", " a ", " to "|" to ", " a ", " b ", " c "}"
