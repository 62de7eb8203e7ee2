// dgemm_benchmark [--openblas FILE] [PRODUCT...]: pintick's GEMM against OpenBLAS and BLIS, taking
// turns in one process. A product is N, for a real square, or is written like zCN128x256x3812.

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "pintick/base/error.hpp"
#include "pintick/base/random.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/kernels/node/fma_peak.hpp"
#include "pintick/kernels/omp/gemm.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/placement/plan.hpp"
#include "pintick/stats/summary.hpp"

namespace pt = pintick;

namespace {

// Both peers define dgemm_, so each is loaded with its symbols kept apart.
class Library {
 public:
  explicit Library(const char* path) : handle_(dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    if (!handle_) throw pt::Error(dlerror());
  }

  template <class Function>
  Function* find(const char* name) const {
    void* const address = dlsym(handle_, name);
    if (!address) throw pt::Error(std::string("the peer has no ") + name);
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

struct Shape {
  char type = 'd', op_a = 'N', op_b = 'N';
  int m = 0, n = 0, k = 0;

  explicit Shape(const std::string& word) {
    if (word.find_first_not_of("0123456789") == std::string::npos) {
      m = n = k = std::stoi(word);
    } else if (std::sscanf(word.c_str(), "%c%c%c%dx%dx%d", &type, &op_a, &op_b, &m, &n, &k) != 6) {
      throw pt::Error("write a product like 512 or zCN128x256x3812");
    }
  }

  int lda() const { return op_a == 'N' ? m : k; }
  int ldb() const { return op_b == 'N' ? k : n; }
  double flops() const { return (type == 'z' ? 8.0 : 2.0) * m * n * k; }
};

struct Matrices : Shape {
  std::vector<double> a, b, c;

  explicit Matrices(const Shape& shape)
      : Shape(shape), a(doubles(m, k)), b(doubles(k, n)), c(doubles(m, n)) {
    pt::base_detail::Random random;
    for (double& element : a) element = random.uniform();
    for (double& element : b) element = random.uniform();
  }

  std::size_t doubles(long rows, long columns) const {
    return static_cast<std::size_t>((type == 'z' ? 2 : 1) * rows * columns);
  }
};

using Contestant = std::function<void(Matrices&)>;

Contestant contestant(const Library& library) {
  using Gemm = void(const char*, const char*, const int*, const int*, const int*, const double*,
                    const double*, const int*, const double*, const int*, const double*, double*,
                    const int*);
  return [dgemm = library.find<Gemm>("dgemm_"), zgemm = library.find<Gemm>("zgemm_")](Matrices& x) {
    const double one[] = {1, 0};
    const double zero[] = {0, 0};
    const int lda = x.lda();
    const int ldb = x.ldb();
    (x.type == 'z' ? zgemm : dgemm)(&x.op_a, &x.op_b, &x.m, &x.n, &x.k, one, x.a.data(), &lda,
                                    x.b.data(), &ldb, zero, x.c.data(), &x.m);
  };
}

template <class Scalar>
void multiply_with_pintick(Matrices& x) {
  const auto op = [](char letter) {
    return letter == 'N' ? pt::Op::none : letter == 'T' ? pt::Op::transpose : pt::Op::conjugate;
  };
  const auto data = [](std::vector<double>& all) { return reinterpret_cast<Scalar*>(all.data()); };
  pt::omp::gemm(op(x.op_a), op(x.op_b), x.m, x.n, x.k, 1, data(x.a), x.lda(), data(x.b), x.ldb(), 0,
                data(x.c), x.m);
}

void require_same_answer(const std::vector<Contestant>& contestants, Matrices& matrices) {
  std::vector<double> first;
  for (const Contestant& multiply : contestants) {
    std::fill(matrices.c.begin(), matrices.c.end(), 0);
    multiply(matrices);
    if (first.empty()) first = matrices.c;
    const auto close = [&](double x, double y) { return std::fabs(x - y) <= 1e-11 * matrices.k; };
    if (!std::equal(first.begin(), first.end(), matrices.c.begin(), close)) {
      throw pt::Error("the products differ");
    }
  }
}

// Flop/s of each contestant in each round. The order is shuffled, so that none always follows
// another.
std::vector<std::vector<double>> race(const std::vector<Contestant>& contestants,
                                      const Shape& shape) {
  Matrices matrices(shape);
  require_same_answer(contestants, matrices);
  const int calls = static_cast<int>(std::ceil(1e8 / shape.flops()));
  std::vector<std::vector<double>> rates(contestants.size());
  std::vector<std::size_t> order{0, 1, 2};
  pt::base_detail::Random random;
  for (const pt::Stopwatch total; rates[0].size() < 11 || total.seconds() < 2;) {
    random.shuffle(order);
    for (const std::size_t which : order) {
      const pt::Stopwatch watch;
      for (int call = 0; call < calls; ++call) contestants[which](matrices);
      rates[which].push_back(calls * shape.flops() / watch.seconds());
    }
  }
  return rates;
}

void print_row(int threads, const std::string& product,
               const std::vector<std::vector<double>>& rates) {
  const auto ratio_to = [&](std::size_t peer) {
    std::vector<double> ratios = rates[0];
    for (std::size_t round = 0; round < ratios.size(); ++round) ratios[round] /= rates[peer][round];
    return pt::summarise(ratios);
  };
  const pt::Summary ratio = std::min(
      ratio_to(1), ratio_to(2), [](const auto& x, const auto& y) { return x.median < y.median; });
  std::printf("%7d %16s %8.1f %9.1f %6.1f   %.3f (%.3f to %.3f)\n", threads, product.c_str(),
              1e-9 * pt::median(rates[0]), 1e-9 * pt::median(rates[1]), 1e-9 * pt::median(rates[2]),
              ratio.median, ratio.low, ratio.high);
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  const bool own_openblas = argc > 2 && std::string(argv[1]) == "--openblas";
  std::vector<std::string> products(argv + (own_openblas ? 3 : 1), argv + argc);
  if (products.empty()) {
    products = {"zNN3812x128x256",
                "zCN128x256x3812",
                "zCN32x64x950",
                "dNN3812x128x256",
                "dTN128x256x3812",
                "dTN32x64x950",
                "dNN48x48x12000",
                "64",
                "100",
                "256",
                "515",
                "1024",
                "2048"};
  }

  const Library openblas(own_openblas ? argv[2] : OPENBLAS_LIBRARY);
  const Library blis(BLIS_LIBRARY);
  blis.find<void()>("bli_init")();
  std::printf("pintick: %s kernel, FMA peak %.1f GFLOP/s on one thread\n",
              name(pt::kernels::best_isa()), 1e-9 * pt::kernels::fma_peak());
  std::printf("%s: %s kernel\n", openblas.find<const char*()>("openblas_get_config")(),
              openblas.find<const char*()>("openblas_get_corename")());
  std::printf(
      "BLIS %s: %s kernel\n", blis.find<const char*()>("bli_info_get_version_str")(),
      blis.find<const char*(int)>("bli_arch_string")(blis.find<int()>("bli_arch_query_id")()));

  const Contestant ours = [](Matrices& x) {
    (x.type == 'z' ? multiply_with_pintick<std::complex<double>>
                   : multiply_with_pintick<double>)(x);
  };
  std::printf(
      "\nthreads          product  pintick  OpenBLAS   BLIS   to the faster peer (95%% "
      "interval)\n");
  const pt::Machine machine = pt::this_machine();
  for (int threads = 1; threads <= std::min(2, static_cast<int>(machine.allowed.size()));
       ++threads) {
    const pt::omp::ScopedPin pin(pt::plan(machine, pt::Balanced{}, pt::Threads{threads}));
    openblas.find<void(int)>("openblas_set_num_threads")(threads);
    blis.find<void(long)>("bli_thread_set_num_threads")(threads);
    for (const std::string& product : products) {
      print_row(threads, product,
                race({ours, contestant(openblas), contestant(blis)}, Shape(product)));
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "dgemm_benchmark: %s\n", error.what());
  return 2;
}
