// Times the matrix products of any BLAS that is linked dynamically.
//
// Sizes are read as their lower 32 bits, which is right for a BLAS with 64-bit integers too.

#include <cstdint>

#include "agent/binding.hpp"
#include "agent/counters.hpp"
#include "agent/parameter_lists.hpp"

namespace pintick::profiler {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

thread_local std::uint64_t products_counted = 0;

// One interface may call the other. A flag for that would stay set after an error handler's
// longjmp.
template <class Multiply, class Describe>
Word timed(Multiply multiply, Describe describe) {
  const std::uint64_t before = products_counted;
  const GemmCall call = describe();
  const std::int64_t start = start_gemm();
  const Word result = multiply();  // A BLAS that f2c has translated returns an int.
  if (products_counted++ == before && start != 0) count_gemm(call, start);
  return result;
}

template <class T>
T behind(Word pointer) {
  return *reinterpret_cast<const T*>(pointer);
}

char cblas_letter(Word transpose) {
  const int code = static_cast<int>(transpose);
  return code == 111 ? 'N' : code == 112 ? 'T' : 'C';
}

// A row-major product is the column-major one with A and B exchanged. That is what the library
// computes, and what `pintick bench` must be given to time it.
GemmCall in_columns(Word layout, const GemmCall& call) {
  constexpr int row_major = 101;
  if (static_cast<int>(layout) != row_major) return call;
  return {call.precision, call.trans_b, call.trans_a, call.n, call.m, call.k, call.function};
}

// Fortran adds the lengths of the two letters. Passing on two words that a C caller never gave
// does no harm.
template <char precision>
Word hook_fortran_gemm(EACH_15(PARAMETER), BINDING_PARAMETERS) {
  const Binding& binding = get_binding(binding_bits);
  return timed(
      [&] { return binding.get_target<Word(EACH_15(WORD))>()(EACH_15(ARGUMENT)); },
      [&] {
        return GemmCall{
            precision,          behind<char>(word0), behind<char>(word1),       behind<int>(word2),
            behind<int>(word3), behind<int>(word4),  binding.get_target<void>()};
      });
}

// The real forms have 12 integer arguments, and alpha and beta in floating-point registers. The
// complex forms have 14 integer arguments. Passing on all of these serves both.
template <char precision>
Word hook_cblas_gemm(EACH_14(PARAMETER), double alpha, double beta, BindingRegister binding_bits) {
  const Binding& binding = get_binding(binding_bits);
  auto* multiply = binding.get_target<Word(EACH_14(WORD), double, double)>();
  return timed([&] { return multiply(EACH_14(ARGUMENT), alpha, beta); },
               [&] {
                 return in_columns(word0, {precision, cblas_letter(word1), cblas_letter(word2),
                                           static_cast<int>(word3), static_cast<int>(word4),
                                           static_cast<int>(word5), binding.get_target<void>()});
               });
}

}  // namespace

void wrap_gemm(LoadedObject& object) {
  // In another library, a function that is called `dgemm` may have any parameters.
  const bool has_more_names = object.find_function("MKL_Get_Version") != 0 ||
                              object.find_function("flexiblas_get_version") != 0;
  const auto wrap = [&](auto* hook, const char* name, const char* plain_name,
                        const char* upper_case_name, const char* wide_name) {
    wrap_definitions(object, {hook, name, has_more_names ? plain_name : nullptr});
    if (has_more_names) wrap_definitions(object, {hook, upper_case_name});
    wrap_definitions(object, {hook, wide_name});
  };
  wrap(hook_fortran_gemm<'s'>, "sgemm_", "sgemm", "SGEMM", "sgemm_64_");
  wrap(hook_fortran_gemm<'d'>, "dgemm_", "dgemm", "DGEMM", "dgemm_64_");
  wrap(hook_fortran_gemm<'c'>, "cgemm_", "cgemm", "CGEMM", "cgemm_64_");
  wrap(hook_fortran_gemm<'z'>, "zgemm_", "zgemm", "ZGEMM", "zgemm_64_");
  wrap_definitions(object, {hook_cblas_gemm<'s'>, "cblas_sgemm"});
  wrap_definitions(object, {hook_cblas_gemm<'d'>, "cblas_dgemm"});
  wrap_definitions(object, {hook_cblas_gemm<'c'>, "cblas_cgemm"});
  wrap_definitions(object, {hook_cblas_gemm<'z'>, "cblas_zgemm"});
}

}  // namespace pintick::profiler
