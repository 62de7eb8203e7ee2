#include <omp.h>

#include <cmath>
#include <set>
#include <thread>
#include <vector>

#include "pintick/kernels/node/copy.hpp"
#include "pintick/kernels/node/gemm/blocked.hpp"
#include "pintick/kernels/node/pointer_chase.hpp"
#include "pintick/kernels/omp/dgemm_bench.hpp"
#include "pintick/kernels/omp/gemm_bench.hpp"
#include "pintick/kernels/omp/stream_bench.hpp"
#include "pintick/kernels/omp/team_product.hpp"
#include "products.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using products::Complex;
using pt::Op;

namespace {

const auto team_dgemm = [](Op, Op, auto... arguments) { pt::omp::dgemm(arguments...); };
const auto team_gemm = [](auto... arguments) { pt::omp::gemm(arguments...); };

// Each is large enough for the team: by columns, with idle threads, by terms, and sharing B over
// many panels.
std::string find_team_mismatches(std::uint64_t seed) {
  products::Random random{seed};
  std::string mismatches;
  for (const products::Shape shape : {products::Shape{97, 83, 71},
                                      {300, 3, 700},
                                      {300, 5, 120},
                                      {48, 48, 600},
                                      {333, 61, 29},
                                      {401, 2, 1100},
                                      {321, 40, 521},
                                      {325, 3100, 1}}) {
    mismatches += products::find_mismatch<double>(team_dgemm, Op::none, Op::none, shape, random);
  }
  return mismatches;
}

}  // namespace

TEST_CASE("dgemm is correct on a team of any size") {
  for (const int threads : {1, 2, 3, 7}) {
    omp_set_num_threads(threads);
    CHECK(find_team_mismatches(1) == "");
  }
}

TEST_CASE_TEMPLATE("gemm is correct on a team, however the product is partitioned", Scalar, double,
                   Complex) {
  struct Cut {
    products::Shape shape;
    int threads;
  };
  products::Random random{5};
  // By columns, by terms, by both, by terms with many rows, and sharing B.
  for (const Cut cut : {Cut{{61, 53, 40}, 2},
                        {{18, 7, 1501}, 3},
                        {{20, 50, 400}, 6},
                        {{330, 2, 300}, 2},
                        {{333, 31, 19}, 3}}) {
    omp_set_num_threads(cut.threads);
    for (const Op op_a : products::all_ops) {
      for (const Op op_b : products::all_ops)
        CHECK(products::find_mismatch<Scalar>(team_gemm, op_a, op_b, cut.shape, random) == "");
    }
  }
}

TEST_CASE("a team splits k only where that is long against the other sizes") {
  const auto parts = [](products::Index m, products::Index n, products::Index k, int threads) {
    return pt::omp_detail::depth_parts({m, n, k, {}, {}, {}, nullptr, m, 1}, threads);
  };
  CHECK(parts(48, 48, 12000, 2) == 2);
  CHECK(parts(48, 48, 12000, 16) == 16);
  CHECK(parts(20, 50, 400, 6) == 3);
  CHECK(parts(330, 2, 300, 2) == 2);
  CHECK(parts(48, 48, 12000, 1) == 1);
  CHECK(parts(256, 256, 256, 2) == 1);
  CHECK(parts(3812, 128, 256, 2) == 1);
  CHECK(parts(4096, 4096, 4096, 128) == 1);
  CHECK(parts(100000, 48, 12000, 2) == 1);
}

TEST_CASE("only a compact product is read in place") {
  using products::Index;
  pt::node_detail::MicroKernel kernel{};
  kernel.small_a = Index{128} * 128;
  kernel.multiply_small = [](const pt::node_detail::SmallProduct&) {};
  const auto small = [&](Index m, Index n, Index k, Index lda) {
    return is_small(kernel, {m, n, k, {}, {nullptr, 1, lda}, {nullptr, k, 1}, nullptr, m, 1});
  };
  CHECK(small(100, 100, 100, 100));
  CHECK(small(128, 512, 128, 128));
  CHECK_FALSE(small(128, 513, 128, 128));
  CHECK_FALSE(small(100, 100, 100, 200));
  CHECK_FALSE(small(32, 32, 32, 512));
  kernel.multiply_small = nullptr;
  CHECK_FALSE(small(100, 100, 100, 100));
}

// A thread's packing workspace only grows, so an earlier product would hide one that asks too
// little.
TEST_CASE_TEMPLATE("a thread's first product allocates enough packing workspace", Scalar, double,
                   Complex) {
  const auto gemm = [](auto... arguments) { pt::kernels::gemm(arguments...); };
  for (const products::Shape shape :
       {products::Shape{5, 3, 1800}, {3, 9, 2001}, {317, 9, 600}, {333, 61, 300}}) {
    products::Random random{3};
    std::string mismatch;
    std::thread{[&] {
      mismatch = products::find_mismatch<Scalar>(gemm, Op::none, Op::none, shape, random);
    }}.join();
    CHECK(mismatch == "");
  }
}

TEST_CASE("padding does not turn an infinity in B into NaN") {
  for (const std::ptrdiff_t m : {3, 7, 12}) {
    const std::vector<double> a(static_cast<std::size_t>(m) * 3, 1);
    const double b[] = {1, 1, HUGE_VAL};
    std::vector<double> c(static_cast<std::size_t>(m));
    pt::kernels::dgemm(m, 1, 3, 1, a.data(), m, b, 3, 0, c.data(), m);
    CHECK(c == std::vector<double>(c.size(), HUGE_VAL));
  }
}

TEST_CASE("gemm follows BLAS where there is nothing to multiply, and names a bad argument") {
  const Complex poison[] = {NAN, NAN, NAN, NAN, NAN, NAN};
  std::vector<Complex> c{{1, 2}, 7, {3, 4}};
  pt::kernels::gemm(Op::conjugate, Op::none, 1, 2, 2, 0, poison, 2, poison, 2, {0, 1}, c.data(), 2);
  CHECK(c == std::vector<Complex>{{-2, 1}, 7, {-4, 3}});
  c[0] = NAN;
  pt::omp::gemm(Op::none, Op::transpose, 1, 2, 0, 1, nullptr, 1, nullptr, 2, 0, c.data(), 2);
  CHECK(c == std::vector<Complex>{0, 7, 0});
  CHECK(support::contains(
      support::error_of([&] {
        pt::omp::gemm(Op::transpose, Op::none, 1, 1, 3, 1, poison, 1, poison, 3, 0, c.data(), 1);
      }),
      "lda is 1 but must be at least 3; matrices are column-major, A is k x m"));
}

TEST_CASE("the check of a complex product sees one wrong part of one element") {
  omp_set_num_threads(2);
  for (const Op op_a : products::all_ops) {
    for (const Op op_b : products::all_ops) {
      pt::omp::GemmBench<Complex> bench{{op_a, op_b, 7, 5, 11}};
      CHECK(support::alarms(bench.check()) == "validation-failed");
      bench();
      CHECK(bench.check().empty());
      bench.c()[34] += Complex{0, 1};
      CHECK(support::alarms(bench.check()) == "validation-failed");
      CHECK(bench.work().amount == 8 * 7 * 5 * 11);
    }
  }
}

TEST_CASE("dgemm is correct inside a parallel region, with and without nested teams") {
  omp_set_num_threads(2);
  for (const int levels : {2, 1}) {
    omp_set_max_active_levels(levels);
    std::string mismatches[2];
#pragma omp parallel
    mismatches[omp_get_thread_num()] =
        find_team_mismatches(static_cast<std::uint64_t>(omp_get_thread_num()));
    CHECK(mismatches[0] + mismatches[1] == "");
  }
}

TEST_CASE("dgemm is correct when several threads call it at once") {
  std::string other;
  std::thread thread{[&] { other = find_team_mismatches(3); }};
  CHECK(find_team_mismatches(4) == "");
  thread.join();
  CHECK(other == "");
}

TEST_CASE("dgemm follows BLAS where there is nothing to multiply") {
  const double poison[] = {NAN, NAN, NAN, NAN};
  std::vector<double> c{1, 2, 3, 4};
  pt::kernels::dgemm(2, 2, 2, 0, poison, 2, poison, 2, 2, c.data(), 2);
  CHECK(c == std::vector<double>{2, 4, 6, 8});
  pt::omp::dgemm(0, 2, 2, 1, nullptr, 1, poison, 2, 0, c.data(), 1);
  pt::omp::dgemm(2, 0, 2, 1, poison, 2, nullptr, 2, 0, c.data(), 2);
  CHECK(c == std::vector<double>{2, 4, 6, 8});
  c[0] = NAN;
  pt::omp::dgemm(1, 2, 0, 1, nullptr, 1, nullptr, 1, 0, c.data(), 2);
  CHECK(c == std::vector<double>{0, 4, 0, 8});
}

TEST_CASE("dgemm names a bad argument") {
  double x[4] = {};
  CHECK(support::contains(
      support::error_of([&] { pt::kernels::dgemm(2, 2, 2, 1, x, 2, x, 1, 0, x, 2); }), "ldb is 1"));
  CHECK(support::contains(
      support::error_of([&] { pt::omp::dgemm(2, -1, 2, 1, x, 2, x, 2, 0, x, 2); }), "n is -1"));
  const auto foreign =
      supported(pt::kernels::Isa::neon) ? pt::kernels::Isa::avx2 : pt::kernels::Isa::neon;
  CHECK(support::contains(support::error_of([&] { pt::omp::fma_peak(foreign); }), "cannot run"));
}

TEST_CASE("each benchmark's check fails until its kernel has run") {
  omp_set_num_threads(3);
  pt::omp::DgemmBench dgemm{75};
  CHECK(support::alarms(dgemm.check()) == "validation-failed");
  dgemm();
  CHECK(dgemm.check().empty());
  CHECK(dgemm.work().amount == 2 * 75 * 75 * 75);

  pt::omp::StreamBench stream{8008};
  stream(pt::kernels::Stream::add, pt::kernels::Stores::plain);
  CHECK(support::alarms(stream.check(pt::kernels::Stream::triad)) == "validation-failed");
  stream(pt::kernels::Stream::triad, pt::kernels::Stores::non_temporal);
  CHECK(stream.check(pt::kernels::Stream::triad).empty());
  CHECK(stream.work(pt::kernels::Stream::triad).amount == 3 * 8008);
  CHECK(stream.work(pt::kernels::Stream::scale).amount == 2 * 8008);

  pt::kernels::Copy copy{1001};
  CHECK(support::alarms(copy.check()) == "validation-failed");
  copy();
  CHECK(copy.check().empty());
}

TEST_CASE("a pointer chase visits every line once a lap, out of order") {
  pt::kernels::PointerChase chase{64000};
  std::set<const void*> seen;
  const char* last = nullptr;
  int in_order = 0;
  for (std::size_t i = 0; i < chase.lines(); ++i) {
    const auto* at = static_cast<const char*>(chase.follow(1));
    in_order += last && at == last + 64 ? 1 : 0;
    seen.insert(last = at);
  }
  CHECK(seen.size() == 1000);
  CHECK(in_order < 10);
  CHECK(chase.follow(1000) == last);
}
