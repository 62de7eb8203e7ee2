#include <omp.h>

#include <algorithm>
#include <complex>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "bench/blas_library.hpp"
#include "bench/isa_option.hpp"
#include "bench/library_pin.hpp"
#include "bench/node_bench.hpp"
#include "bench/placement_table.hpp"
#include "bench/product_options.hpp"
#include "pintick/kernels/omp/dgemm_bench.hpp"
#include "pintick/kernels/omp/gemm_bench.hpp"

namespace pintick::cli {
namespace {

// The most threads of any rank that worked during the measurement.
double busy_threads(const Result& result) {
  std::map<int, int> of_rank;
  int max_count = 0;
  for (const ThreadPlace& place : result.placement)
    max_count = std::max(max_count, ++of_rank[place.rank]);
  return max_count;
}

// The peak wanders, and the libraries under one placement are comparable only as shares of the
// same.
void share_best_peak(Series& series) {
  const auto placement_of = [](const Point& point) {
    return std::pair{point.label.substr(0, point.label.find(", ")), point.x};
  };
  std::map<std::pair<std::string, double>, double> best;
  for (const Point& point : series.points) {
    double& so_far = best[placement_of(point)];
    so_far = std::max(so_far, point.metrics->fma_peak_flop_per_second.value_or(0));
  }
  for (Point& point : series.points) {
    if (!point.metrics->fma_peak_flop_per_second) continue;
    point.metrics.edit().fma_peak_flop_per_second = best[placement_of(point)];
    point.metrics.set("fma_peak_share", point.value / best[placement_of(point)]);
  }
}

// The file's name alone, unless another library has it too.
std::string library_label(const std::string& name, const std::vector<std::string>& all) {
  const std::filesystem::path file = std::filesystem::path(name).filename();
  const auto clashes = [&](const std::string& other) {
    return other != name && std::filesystem::path(other).filename() == file;
  };
  return std::ranges::any_of(all, clashes) ? name : file.string();
}

template <class Scalar>
class GemmCommand : public NodeBench {
  using Bench = omp::GemmBench<Scalar>;
  static constexpr bool is_real = std::is_same_v<Scalar, double>;
  static constexpr const char* routine = is_real ? "dgemm" : "zgemm";

  void declare_kernel_options(Options& options) override {
    product_.declare(options);
    options.option("--blas", blas_names_,
                   "Also time this shared library, as in libopenblas.so.0. May be repeated");
    isa_.declare(options);
    timing_.declare(options);
  }

  void measure(Report& report) override {
    get_world().agree([&] { load_libraries(); });
    PlacementTable table(placement(), machine(), implementations_);
    const int threads = table.get_max_thread_count();
    get_world().agree([&] {
      shape_ = product_.shape(threads <= 4 ? 1024 : threads <= 32 ? 2048 : 4096);
    });
    require_memory(Bench::bytes_needed(shape_), "a product of size " + size_text());

    table.run(routine, [&] {
      Result result = measure_pinned(table);
      table.add(result);
      if (table.implementation() > 0) result.name = name_in(table.implementation());
      record(report, result, table.describe_row());
    });
    report.about.title = title();
    table.fill(report, BoundBy::compute, tags());
    if (!libraries_.empty() && !report.series.empty()) share_best_peak(report.series.front());
  }

  void load_libraries() {
    if (!blas_names_.empty()) implementations_ = {"pintick"};
    std::set<std::string> seen;
    for (const std::string& name : blas_names_) {
      if (!seen.insert(name).second) continue;
      libraries_.emplace_back(name, routine);
      implementations_.push_back(library_label(name, blas_names_));
    }
  }

  Result measure_pinned(PlacementTable& table) {
    std::optional<Bench> bench;
    get_world().agree([&] { bench.emplace(shape_, isa_.chosen()); });
    const bool is_builtin = table.implementation() == 0;
    const kernels::Isa isa = libraries_.empty() ? isa_.chosen() : kernels::best_isa();
    if (!libraries_.empty()) wait_for_idle_threads();
    const double peak_before = fma_peak(isa);
    // Room for about ten products, however large.
    const double ten_products = 15 * bench->work().amount * ranks() / peak_before;
    NodeLoop loop = table.loop(timing_, std::max(2.0, table.passes() * ten_products));
    Result result =
        is_builtin ? measure_builtin(*bench, loop) : measure_library(*bench, loop, table);
    result.work.amount *= ranks();
    // Each rank's best burst would have had the shared CPU to itself.
    if (table.ranks_share_cpus()) return result;
    // The clock rate drifts, and a peak taken at a bad moment would flatter the share.
    const double peak = std::max(peak_before, fma_peak(isa));
    result.metrics.set("fma_peak_share", result.rate() / peak);
    result.metrics.set("fma_peak_flop_per_second", peak);
    return result;
  }

  Result measure_builtin(Bench& bench, NodeLoop& loop) const {
    if (libraries_.empty()) return bench.measure(loop);
    wait_for_idle_threads();
    Result result = bench.measure(loop);
    result.metrics.set("busy_threads", busy_threads(result));
    return result;
  }

  Result measure_library(Bench& bench, NodeLoop& loop, PlacementTable& table) {
    const std::size_t implementation = table.implementation();
    const BlasLibrary& library = libraries_[implementation - 1];
    const auto call = [&] { library.multiply(shape_, bench.a(), bench.b(), bench.c()); };
    const int threads = table.pin().threads();
    library.set_threads(threads);
    omp_set_num_threads(threads);  // OpenBLAS passes on no more than it was built for.
    std::optional<LibraryPin> pin;
    get_world().agree([&] { pin.emplace(table.plan(), table.pin(), call); });
    wait_for_idle_threads();

    Result result = loop.run(routine, bench.work(), call);
    for (const Finding& finding : bench.check(name_in(implementation)))
      result.findings.push_back(finding);
    if (get_world().is_true_on_any_rank(pin->starts_threads_in_each_call())) {
      unpinned_.insert(implementation);
    } else {
      result.metrics.set("busy_threads", busy_threads(result));
    }

    pin.reset();
    // A library that uses OpenMP may have changed the team's size.
    get_world().agree([&] { table.pin().repair(); });
    wait_for_idle_threads();
    return result;
  }

  static double fma_peak(kernels::Isa isa) {
    get_world().barrier();
    return get_world().reduce_sum(omp::fma_peak(isa));
  }

  std::string name_in(std::size_t implementation) const {
    return routine + (" of " + implementations_[implementation]);
  }

  bool is_square() const { return shape_.m == shape_.n && shape_.n == shape_.k; }

  std::string size_text() const {
    if (is_square()) return std::to_string(shape_.n);
    return std::to_string(shape_.m) + 'x' + std::to_string(shape_.n) + 'x' +
           std::to_string(shape_.k);
  }

  Tags tags() const {
    Tags all;
    all.set(is_square() ? "n" : "size", size_text());
    if (product_.trans() != "NN") all.set("trans", product_.trans());
    all.set("kernel", name(isa_.chosen()));
    all.set("ranks", std::to_string(ranks()));
    return all;
  }

  std::string title() const {
    std::string title_text = is_real ? "DGEMM" : "ZGEMM";
    if (ranks() > 1) {
      title_text += " on " + std::to_string(ranks()) +
                    " ranks, each with its own product; rates are their sum";
    }
    title_text += '.';
    for (std::size_t i = 1; i < implementations_.size(); ++i) {
      const std::string& path = libraries_[i - 1].path();
      if (path != implementations_[i])
        title_text += ' ' + implementations_[i] + " is " + path + '.';
      if (unpinned_.count(i) == 0) continue;
      title_text += ' ' + implementations_[i] +
                    " starts new threads in each call, so they are kept to the rank's CPUs but not "
                    "pinned one by one.";
    }
    return title_text;
  }

  ProductOptions product_;
  std::vector<std::string> blas_names_;
  IsaOption isa_;
  TimingOptions timing_;

  ProductShape shape_{};
  std::vector<BlasLibrary> libraries_;
  std::vector<std::string> implementations_;  // With any library: pintick, and then the libraries.
  std::set<std::size_t> unpinned_;            // Implementations.
};

const Register<GemmCommand<double>> dgemm_command{
    {"bench dgemm", "Time a tuned matrix product on pinned threads",
     "mpirun -n 2 --bind-to none pintick bench dgemm --policy compact,balanced --threads 2,4",
     Mpi::between_ranks}};

const Register<GemmCommand<std::complex<double>>> zgemm_command{
    {"bench zgemm", "Time a complex matrix product, in pintick and in your own BLAS",
     "pintick bench zgemm --size 128x256x3812 --trans CN --blas libopenblas.so.0",
     Mpi::between_ranks}};

}  // namespace
}  // namespace pintick::cli
