// Checks the kernels of each instruction set that this processor has. The environment may give
// SHAPES, a count, and ONLY_ISA: as init, a program gets stray arguments from the kernel.

#include <termios.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "pintick/kernels/node/dgemm.hpp"
#include "pintick/kernels/node/fma_peak.hpp"
#include "pintick/kernels/node/gemm.hpp"
#include "pintick/kernels/node/stream.hpp"
#include "products.hpp"

namespace {

namespace kernels = pintick::kernels;
using pintick::Op;
using products::Index;

std::string find_dgemm_mismatch(kernels::Isa isa, int shapes) {
  products::Random random{2024};
  const auto dgemm = [isa](Op, Op, auto... arguments) { kernels::dgemm(arguments..., isa); };
  for (int number = 0; number < shapes; ++number) {
    std::string mismatch = products::find_mismatch<double>(
        dgemm, Op::none, Op::none, products::random_shape(number, random), random);
    if (!mismatch.empty()) return mismatch;
  }
  return "";
}

// `shapes` for each pair of transposes.
template <class Scalar>
std::string find_gemm_mismatch(kernels::Isa isa, int shapes) {
  products::Random random{2025};
  const auto gemm = [isa](auto... arguments) { kernels::gemm(arguments..., isa); };
  int number = 0;
  for (const Op op_a : products::all_ops) {
    for (const Op op_b : products::all_ops) {
      for (const int end = number + shapes; number < end; ++number) {
        const products::Shape shape = products::random_shape(number, random);
        std::string mismatch = products::find_mismatch<Scalar>(gemm, op_a, op_b, shape, random);
        if (!mismatch.empty()) return mismatch;
      }
    }
  }
  return "";
}

std::string find_stream_mismatch(kernels::Isa isa) {
  using kernels::Stream;
  products::Random random{7};
  for (Index count = 1; count < 110; ++count) {
    const products::Matrix<> b{count, 1, random};
    const products::Matrix<> c{count, 1, random};
    for (const Stream loop : {Stream::copy, Stream::scale, Stream::add, Stream::triad}) {
      for (const auto stores : {kernels::Stores::plain, kernels::Stores::non_temporal}) {
        const products::Matrix<> a{count + products::between(random, 0, 7), 1, random};
        const std::vector<double> before(a.data, a.data + a.count);
        kernels::stream(loop, stores, static_cast<std::size_t>(count), a.data, b.data, c.data, 5,
                        isa);
        for (Index i = 0; i < a.count; ++i) {
          double expected = before[static_cast<std::size_t>(i)];
          if (i < count) {
            const double results[] = {b(i, 0), 5 * b(i, 0), b(i, 0) + c(i, 0),
                                      b(i, 0) + 5 * c(i, 0)};
            expected = results[static_cast<int>(loop)];
          }
          if (a(i, 0) != expected) return name(loop) + (" of " + std::to_string(count));
        }
      }
    }
  }
  return "";
}

}  // namespace

int main() {
  const char* const count = std::getenv("SHAPES");
  const char* const only = std::getenv("ONLY_ISA");
  const int shapes = count ? std::stoi(count) : 1000;
  int status = EXIT_SUCCESS;
  for (const kernels::Isa isa : kernels::all_isas) {
    if (!supported(isa) || (only && std::string{only} != name(isa))) continue;
    std::string mismatch =
        find_dgemm_mismatch(isa, shapes) + find_gemm_mismatch<double>(isa, shapes / 10) +
        find_gemm_mismatch<products::Complex>(isa, shapes / 10) + find_stream_mismatch(isa);
    if (!(fma_peak(isa) > 0)) mismatch += "no FMA peak";
    std::printf("%s: %s\n", name(isa), mismatch.empty() ? "right" : mismatch.c_str());
    if (!mismatch.empty()) status = EXIT_FAILURE;
  }
  std::printf("chosen: %s\n", name(kernels::best_isa()));
  // When init ends the kernel panics, and would cut off what the serial port has not yet sent.
  std::fflush(stdout);
  tcdrain(STDOUT_FILENO);
  return status;
}
