/* Timed regions for C and C++. One C++ file of the program defines PINTICK_IMPLEMENTATION before it
 * includes pintick.hpp, or the program links pintick::regions.
 *
 * No call here throws or stops the program, and begin and end never communicate. Misuse shows in
 * the report. Define PINTICK_NO_REGIONS to compile the regions away. */
#ifndef PINTICK_REGION_H
#define PINTICK_REGION_H

#include <stdint.h>

#ifdef __cplusplus
#define PINTICK_DETAIL_API extern "C" __attribute__((visibility("default")))
#define PINTICK_DETAIL_NOEXCEPT noexcept
#else
#define PINTICK_DETAIL_API __attribute__((visibility("default")))
#define PINTICK_DETAIL_NOEXCEPT
#endif

/* The name is copied, so it may be built at run time. */
PINTICK_DETAIL_API void pintick_begin(const char* name) PINTICK_DETAIL_NOEXCEPT;
PINTICK_DETAIL_API void pintick_end(const char* name) PINTICK_DETAIL_NOEXCEPT;

/* Work done in this thread's innermost region. The report shows it as a rate. */
PINTICK_DETAIL_API void pintick_add_flops(double flops) PINTICK_DETAIL_NOEXCEPT;
PINTICK_DETAIL_API void pintick_add_bytes(double bytes) PINTICK_DETAIL_NOEXCEPT;

/* Reports this process's regions now, rather than at exit. */
PINTICK_DETAIL_API void pintick_report(void) PINTICK_DETAIL_NOEXCEPT;

/* The calls below return 0, or 1 after they have printed what went wrong. Those that end in _mpi
 * are collective and take MPI_Comm_c2f(comm), which has the same type under every MPI. */

/* One report for all ranks. Call it once, before MPI_Finalize. */
PINTICK_DETAIL_API int pintick_report_mpi(int comm) PINTICK_DETAIL_NOEXCEPT;

/* Sizes and pins the OpenMP team. `policy` is as for --policy. 0 threads means OMP_NUM_THREADS, or
 * else one for each CPU. Every call plans for all the CPUs that the process was given. */
PINTICK_DETAIL_API int pintick_pin(const char* policy, int threads,
                                   int exclude_os_core) PINTICK_DETAIL_NOEXCEPT;
PINTICK_DETAIL_API int pintick_pin_mpi(int comm, const char* policy, int threads,
                                       int exclude_os_core) PINTICK_DETAIL_NOEXCEPT;

/* Prints where the threads really are, and what is wrong with that, on standard error. */
PINTICK_DETAIL_API int pintick_audit(void) PINTICK_DETAIL_NOEXCEPT;
PINTICK_DETAIL_API int pintick_audit_mpi(int comm) PINTICK_DETAIL_NOEXCEPT;

#ifdef __cplusplus

/* For PINTICK_REGION, the profiler and the Fortran module. */
PINTICK_DETAIL_API void* pintick_detail_enter_literal(uint64_t key, const char* name) noexcept;
PINTICK_DETAIL_API void* pintick_detail_enter(const char* name) noexcept;
PINTICK_DETAIL_API void* pintick_detail_enter_counted(const char* name, uint64_t length) noexcept;
PINTICK_DETAIL_API void pintick_detail_leave(void* region) noexcept;
PINTICK_DETAIL_API void pintick_detail_begin_padded(const char* name, int64_t length) noexcept;
PINTICK_DETAIL_API void pintick_detail_end_padded(const char* name, int64_t length) noexcept;

namespace pintick {
namespace scope_detail {

class RegionScope {
 public:
  /* A string literal cannot change, so its key stands for it and it is read only once. */
  RegionScope(uint64_t key, const char* name) noexcept
      : region_(key != 0 ? pintick_detail_enter_literal(key, name) : pintick_detail_enter(name)) {}
  template <class String, class = decltype(static_cast<const String*>(nullptr)->size())>
  RegionScope(uint64_t, const String& name) noexcept
      : region_(pintick_detail_enter_counted(name.data(), static_cast<uint64_t>(name.size()))) {}
  RegionScope(const RegionScope&) = delete;
  RegionScope& operator=(const RegionScope&) = delete;
  ~RegionScope() { pintick_detail_leave(region_); }

 private:
  void* region_;
};

template <class Text>
struct IsArray {
  static constexpr bool value = false;
};
template <decltype(sizeof 0) size>
struct IsArray<const char (&)[size]> {
  static constexpr bool value = true;
};

/* These recurse by halves, since C++11 has no loops in constant expressions and limits the depth.
 */
constexpr uint64_t scramble(uint64_t bits) { return (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15; }

constexpr uint64_t hash_text(const char* text, uint64_t size) {
  return size == 1 ? scramble(static_cast<unsigned char>(*text) + 1U)
                   : scramble(scramble(hash_text(text, size / 2) + size) +
                              hash_text(text + size / 2, size - size / 2));
}

constexpr bool has_question_mark(const char* text, uint64_t size) {
  return size == 1 ? *text == '?'
                   : has_question_mark(text, size / 2) ||
                         has_question_mark(text + size / 2, size - size / 2);
}

/* A hash of a literal's spelling, or 0 for any other expression. It is the same in every file,
 * which nothing numbered by __COUNTER__ is. An array that is spelled with a leading quote is a
 * literal, unless it is a choice such as `"x" == axis ? "row" : "col"`. */
constexpr uint64_t literal_key(bool is_array, const char* spelling, uint64_t size) {
  return is_array && *spelling == '"' && !has_question_mark(spelling, size)
             ? hash_text(spelling, size) | uint64_t{3} << 62
             : 0;
}

}  // namespace scope_detail
}  // namespace pintick

#define PINTICK_DETAIL_SCOPE(id, ...)                                               \
  constexpr uint64_t pintick_key_##id = ::pintick::scope_detail::literal_key(       \
      ::pintick::scope_detail::IsArray<decltype(__VA_ARGS__)>::value, #__VA_ARGS__, \
      sizeof(#__VA_ARGS__));                                                        \
  const ::pintick::scope_detail::RegionScope pintick_scope_##id(pintick_key_##id, __VA_ARGS__)
#define PINTICK_DETAIL_NUMBERED(id, ...) PINTICK_DETAIL_SCOPE(id, __VA_ARGS__)

/* Times the rest of the scope. The name is a C string, a std::string or a std::string_view. */
#ifdef PINTICK_NO_REGIONS
#define PINTICK_REGION(...) static_cast<void>(sizeof(__VA_ARGS__))
#elif defined(__clang_major__) && __clang_major__ >= 22
/* Under -Wpedantic it warns of __COUNTER__ in the user's code. */
#define PINTICK_REGION(...)                                                                 \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"") \
      PINTICK_DETAIL_NUMBERED(__COUNTER__, __VA_ARGS__) _Pragma("clang diagnostic pop")
#else
#define PINTICK_REGION(...) PINTICK_DETAIL_NUMBERED(__COUNTER__, __VA_ARGS__)
#endif

#endif /* __cplusplus */

#ifdef PINTICK_NO_REGIONS
#define pintick_begin(name) ((void)sizeof(name))
#define pintick_end(name) ((void)sizeof(name))
#define pintick_add_flops(flops) ((void)sizeof(flops))
#define pintick_add_bytes(bytes) ((void)sizeof(bytes))
#define pintick_report() ((void)0)
#endif

#endif
