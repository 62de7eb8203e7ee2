#include <doctest/doctest.h>

#include <random>

#include "monitor/code/code_kinds.hpp"
#include "monitor/process/memory_history.hpp"
#include "monitor/report/hot_loops.hpp"

using namespace pintick::profiler;

TEST_CASE("a footprint counts each array once, and not the memory between arrays") {
  std::mt19937_64 random(24);
  for (const Word array_bytes : {Word{1} << 13, Word{1} << 20, Word{1} << 30}) {
    std::vector<std::vector<Word>> streams(3);
    for (int sample = 0; sample < 400; ++sample) {
      // Each of four threads has two arrays, and reads the first at two neighbouring elements.
      const Word address = (random() % 4 << 40) + random() % array_bytes;
      streams[0].push_back(address);
      streams[1].push_back(address + 8);
      streams[2].push_back(address + (Word{1} << 36));
    }
    CHECK(estimate_footprint(streams) ==
          doctest::Approx(8.0 * static_cast<double>(array_bytes)).epsilon(0.1));
  }
}

TEST_CASE("only growth in every part of a run is steady") {
  const auto find_growth = [](double (*get_bytes)(double), bool is_mapped_at_start = false) {
    MemoryHistory history;
    for (int step = 0; step < 4000; ++step) {
      const double seconds = 0.25 * step;
      history.add({seconds, get_bytes(seconds), is_mapped_at_start ? 1e10 : get_bytes(seconds)});
    }
    return history.find_steady_growth(0, 1000).value_or(0);
  };
  const auto leak = [](double seconds) { return 1e8 + 1e6 * seconds; };
  CHECK(find_growth(leak) == doctest::Approx(1e6));
  CHECK(find_growth([](double seconds) { return 1e6 * seconds + 1e7 * std::fmod(seconds, 7); }) ==
        doctest::Approx(1e6).epsilon(0.1));
  CHECK(find_growth(leak, true) == 0);
  CHECK(find_growth([](double seconds) { return seconds < 500 ? 1e8 : 1e9; }) == 0);
  CHECK(find_growth([](double seconds) { return 1e6 * std::min(seconds, 400.0); }) == 0);
}

TEST_CASE("solvers are known by their names in LAPACK, ScaLAPACK, MKL and FlexiBLAS") {
  for (const char* name : {"zhegv", "pdsyevd", "dgetrf", "DPOTRF", "mkl_lapack_zheevd",
                           "flexiblas_real_dgesv", "LAPACKE_dgesdd_work"})
    CHECK_MESSAGE(is_solver_name(name), name);
  for (const char* name : {"dgemm", "dtrsv", "pdgemm", "solve", "p", "", "dgemv"})
    CHECK_FALSE_MESSAGE(is_solver_name(name), name);
  for (const char* name :
       {"libopenblaso.so.0", "libflexiblas.so.3", "libmkl_rt.so.2", "libscalapack.so.2"})
    CHECK_MESSAGE(kind_of_library(name) == pintick::CodeKind::blas, name);
}
