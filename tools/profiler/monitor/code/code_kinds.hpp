#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/records/profile_parts.hpp"

// Tells from names what some code is for.
namespace pintick::profiler {

inline bool matches(const std::string& name, std::initializer_list<const char*> patterns) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const char* pattern) {
    return ::fnmatch(pattern, name.c_str(), FNM_CASEFOLD) == 0;
  });
}

inline CodeKind kind_of_library(const std::string& name) {
  if (matches(name, {"*fftw*", "lib*fft[._-]*", "*pocketfft*"})) return CodeKind::fft;
  if (matches(name,
              {"lib*blas[._p0-9-]*", "libopenblas*", "lib*lapack*", "libmkl_*", "libblis*",
               "libflame*", "libessl*", "libsci_*", "libarmpl*", "libelpa*", "lib*atlas.*"})) {
    return CodeKind::blas;
  }
  if (matches(name, {"libgomp*", "libomp[.-]*", "libiomp5*", "libnvomp*", "libcraymp*"}))
    return CodeKind::openmp;
  if (matches(name, {"libmpi[._]*", "libmpich*", "libmpifort*", "libopen-pal*", "libopen-rte*",
                     "mca_*", "libmca_*", "libuc[pstm][._]*", "libucc*", "libfabric*", "libpmi*",
                     "libpsm*", "libibverbs*", "libmlx5*", "libhcoll*", "libcxi*"})) {
    return CodeKind::mpi;
  }
  return CodeKind::other;
}

// For libraries that are linked statically, and for MKL, which has both kinds.
inline CodeKind kind_of_function(const std::string& name, CodeKind of_library) {
  if (of_library != CodeKind::program && of_library != CodeKind::blas) return of_library;
  if (matches(name, {"fftw_*", "fftwf_*", "mkl_dft_*", "dfti*", "[ntq][123]_[0-9]*",
                     "[ntq][123][bf]v_[0-9]*", "[nt][12][bfs]uv_[0-9]*", "[nt]2sv_[0-9]*"})) {
    return CodeKind::fft;
  }
  const bool blas =
      matches(name, {"mkl_blas_*", "mkl_lapack_*", "flexiblas_*", "bli_*", "cblas_*",
                     "[sdcz]gem[mv]", "[sdcz]gemm_kernel*", "[sdcz]gemm_[io][nt]copy*",
                     "[sdcz]gemm_beta*", "[sdcz]gemv_[ntc]*", "[sdcz]trsm*"});
  return blas ? CodeKind::blas : of_library;
}

// Such a library serves any program, and so is not the program itself.
inline bool is_runtime(const std::string& name) {
  return matches(name, {"libc[.-]*",  "libm[.-]*",    "libmvec*",     "libstdc++*",  "libc++*",
                        "libgcc*",    "libgfortran*", "libquadmath*", "libpthread*", "librt[.-]*",
                        "ld-*",       "ld64*",        "libimf*",      "libsvml*",    "libintlc*",
                        "libifcore*", "libnvf*",      "libnvc*",      "libcuda*",    "libamdhip*",
                        "libhsa*",    "libpintick_*", "linux-vdso*",  "(*"});
}

// The drivers and factorisations of LAPACK, ScaLAPACK and ELPA, also under MKL's and FlexiBLAS's
// names.
inline bool is_solver_name(std::string name) {
  for (const std::string_view prefix :
       {"mkl_lapack_", "flexiblas_real_", "flexiblas_", "LAPACKE_"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  if (matches(name, {"elpa_eigen*", "elpa_generalized_*", "*::elpa_solve_evp_*"})) return true;
  name = text::lower(name.substr(0, name.find('_')));
  if (name.starts_with('p')) name.erase(0, 1);
  return name.size() > 3 && std::string_view("sdcz").contains(name[0]) &&
         base_detail::has_token("ge gg gb gt sy he sp hp sb hb st po pp pb pt tr",
                                name.substr(1, 2)) &&
         base_detail::has_token(
             "ev evd evx evr gv gvd gvx sv svx svd svdx sdd ls lsd lss lsy trf trs "
             "tri qrf lqf qp3 es esx edc trd gst",
             name.substr(3)) &&
         name.substr(1) != "trsv";
}

// What a program calls to take or release a lock.
inline bool is_lock_name(const std::string& name) {
  return matches(name, {"*pthread_mutex_*lock", "*pthread_rwlock_*lock", "*pthread_spin_*lock",
                        "mtx_*lock", "GOMP_critical_*", "GOMP_atomic_*", "omp_*set_*lock",
                        "omp_*set_*lock_", "__kmpc_*critical*", "__kmpc_*set_*lock"});
}

// What runs only while a lock is contended, or is mostly spinning.
inline bool is_lock_wait_name(const std::string& name) {
  return matches(name, {"*__lll_lock_wa*", "*pthread_spin_lock", "gomp_mutex_*_slow"});
}

// The names that plane-wave and other codes give their thin wrappers of MPI.
inline bool is_wrapper_name(const std::string& name) {
  return matches(name,
                 {"mp_*", "*::mp_*", "xmpi_*", "*::xmpi_*", "m_sum*", "m_bcast*", "m_alltoall*"});
}

}  // namespace pintick::profiler
