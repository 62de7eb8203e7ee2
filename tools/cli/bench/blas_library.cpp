#include "bench/blas_library.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <filesystem>

#include "bench/library_loader.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"

namespace pintick::cli {
namespace {

// A library's integers have 32 bits or 64, and often nothing says which. On a little-endian
// processor a small 64-bit integer reads the same as either.
using BlasInt = std::int64_t;

// Fortran passes the length of each string after the other arguments.
using FortranGemm = void(const char*, const char*, const BlasInt*, const BlasInt*, const BlasInt*,
                         const double*, const void*, const BlasInt*, const void*, const BlasInt*,
                         const double*, void*, const BlasInt*, std::size_t, std::size_t);

template <class Factor>
void call_cblas(void* function, const ProductShape& s, Factor alpha, const void* a, const void* b,
                Factor beta, void* c) {
  constexpr int column_major = 102;
  constexpr int no_transpose = 111;  // The other two follow, in the order of Op.
  using Gemm = void(int, int, int, BlasInt, BlasInt, BlasInt, Factor, const void*, BlasInt,
                    const void*, BlasInt, Factor, void*, BlasInt);
  reinterpret_cast<Gemm*>(function)(column_major, no_transpose + static_cast<int>(s.op_a),
                                    no_transpose + static_cast<int>(s.op_b), s.m, s.n, s.k, alpha,
                                    a, s.lda(), b, s.ldb(), beta, c, s.m);
}

// Builds with 64-bit integers, and those inside NumPy and SciPy, decorate their names.
void* find_in_blas(void* handle, const std::string& name) {
  for (const char* prefix : {"", "scipy_"}) {
    for (const char* suffix : {"", "64_"}) {
      if (void* address = dlsym(handle, (prefix + name + suffix).c_str())) return address;
    }
  }
  return nullptr;
}

void* load_blas(const std::string& name) {
  if (name.empty()) throw Error("--blas is empty; name a shared library, as in libopenblas.so.0");
  if (void* handle = load_library(name)) return handle;
  throw Error("--blas " + text::quoted(name) + " cannot be loaded: " + text::printable(dlerror()) +
              "; give a shared library's path, with ./ if it is in this directory, or a name that "
              "ldd shows for your program");
}

}  // namespace

BlasLibrary::BlasLibrary(const std::string& name, const std::string& routine)
    : handle_(load_blas(name)),
      fortran_gemm_(find_in_blas(handle_, routine + '_')),
      c_gemm_(find_in_blas(handle_, "cblas_" + routine)),
      is_complex_(routine == "zgemm") {
  Dl_info found{};
  if (dladdr(fortran_gemm_ ? fortran_gemm_ : c_gemm_, &found) == 0) {
    throw Error("--blas " + text::quoted(name) + " has neither " + routine + "_ nor cblas_" +
                routine + "; name the library that holds the BLAS, for MKL libmkl_rt.so");
  }
  path_ = std::filesystem::weakly_canonical(found.dli_fname);
}

void BlasLibrary::set_threads(int threads) const {
  // The last reaches whichever OpenMP runtime the library was linked with.
  for (const char* setter :
       {"openblas_set_num_threads", "bli_thread_set_num_threads", "MKL_Set_Num_Threads",
        "flexiblas_set_num_threads", "omp_set_num_threads"}) {
    if (void* set = find_in_blas(handle_, setter))
      reinterpret_cast<void (*)(BlasInt)>(set)(threads);
  }
}

void BlasLibrary::multiply(const ProductShape& shape, const void* a, const void* b, void* c) const {
  const double one[] = {1, 0};
  const double zero[] = {0, 0};
  if (fortran_gemm_) {
    const char letters[] = "NTC";
    const BlasInt m = shape.m, n = shape.n, k = shape.k, lda = shape.lda(), ldb = shape.ldb();
    reinterpret_cast<FortranGemm*>(fortran_gemm_)(&letters[static_cast<int>(shape.op_a)],
                                                  &letters[static_cast<int>(shape.op_b)], &m, &n,
                                                  &k, one, a, &lda, b, &ldb, zero, c, &m, 1, 1);
  } else if (is_complex_) {
    call_cblas<const double*>(c_gemm_, shape, one, a, b, zero, c);
  } else {
    call_cblas<double>(c_gemm_, shape, 1, a, b, 0, c);
  }
}

}  // namespace pintick::cli
