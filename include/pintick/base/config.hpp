#pragma once

#if __cplusplus < 202002L
#error "pintick needs C++20 or newer: remove -std=c++17, or add -std=c++20"
#endif

// Each NAME.hpp declares, and includes the definitions in NAME.ipp unless another file has them.
#if !defined(PINTICK_COMPILED) || defined(PINTICK_IMPLEMENTATION)
#define PINTICK_DETAIL_INCLUDE_DEFINITIONS
#endif

// Marks a definition in NAME.ipp that NAME.hpp declares. The file that compiles it for others must
// emit it without a call, and as a weak symbol, so that a program may link several such files.
#ifndef PINTICK_COMPILED
#define PINTICK_INLINE inline
#elif defined(__clang__)
// `used` would emit only the base-object form of a constructor or destructor.
#define PINTICK_INLINE [[gnu::weak]]
#else
#define PINTICK_INLINE [[gnu::used]] inline
#endif

// These enclose definitions that are never timed, which GCC then optimises lightly to save compile
// time. They must follow all includes, or the standard templates that the user calls would get that
// level too.
#if defined(__OPTIMIZE__) && defined(__GNUC__) && !defined(__clang__) && !defined(__EDG__) && \
    !defined(__CUDACC__)
#define PINTICK_DETAIL_BEGIN_UNTIMED _Pragma("GCC push_options") _Pragma("GCC optimize(\"Og\")")
#define PINTICK_DETAIL_END_UNTIMED _Pragma("GCC pop_options")
#else
#define PINTICK_DETAIL_BEGIN_UNTIMED
#define PINTICK_DETAIL_END_UNTIMED
#endif
