#include <omp.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "bench/sweep_flags.hpp"
#include "interruption.hpp"
#include "output.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/group/per_host.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/report/output.hpp"
#include "pintick/rules/curves.hpp"
#include "placement_options.hpp"
#include "progress.hpp"
#include "support/format.hpp"
#include "world.hpp"

namespace pintick::cli {
namespace {

// A point that lies on two curves can raise the same finding twice.
void add_curve_findings(Report& report) {
  for (const Finding& finding : diagnose_curves(report)) {
    const auto same = [&](const Finding& old) {
      return old.id == finding.id && old.at == finding.at;
    };
    if (std::ranges::none_of(report.findings, same)) report.add({finding});
  }
}

class Communication : public Command {
 public:
  Communication(std::string name, KernelKind kind)
      : name_(std::move(name)), kind_(kind), flags_(kind) {}

  void declare(Options& options) override {
    flags_.declare(options);
    if (kind_ == KernelKind::plane_wave) {
      options.flag("--complex", is_complex_, "Complex coefficients, with the products NN and CN");
    }
    placement_.declare(options);
    output_.add_format("osu", [this](const Report& report) { return as_osu(report); });
    output_.declare(options);
  }

  int run() override {
    output_.check();
    // Each process would time talking to itself.
    if (is_isolated_rank()) {
      output_.deliver({});
      return 1;
    }
    const Machine machine = load_rank_machine();
    const MpiLibrary& library = *get_mpi_library();
    SweepRequest request;
    get_world().agree([&] {
      request = flags_.make_request(library.get_kernel_info(name_), get_world().size(), machine,
                                    output_.format() == "osu");
    });
    const std::vector<Layout> layouts = group_detail::gather_layouts(get_world(), machine);
    Report transport;
    library.get_network().add_transport(get_world(), transport);
    Report report = measure(request, machine);
    if (!report.root) return status_after_interruption(0);

    report.about.title = "pintick bench " + name_;
    report.layouts = layouts;
    add_curve_findings(report);
    report.add(curve_levels(report));
    report.add(transport.findings);
    for (const auto& tag : transport.about) report.about.set(tag.name, tag.value);
    const auto is_validation_failure = [](const Finding& finding) {
      return finding.id == catalogue::ValidationFailed::id;
    };
    const int status = output_.deliver(report);
    if (std::ranges::any_of(report.findings, is_validation_failure)) return 1;
    return status_after_interruption(status);
  }

 private:
  // Without placement options the ranks stay where the launcher put them, as an application's do.
  Report measure(SweepRequest& request, const Machine& machine) const {
    omp_set_num_threads(1);
    Plan plan;
    std::optional<omp::ScopedPin> pin;
    if (placement_.given()) {
      PlacementOptions::Choice choice;
      get_world().agree([&] { choice = placement_.choice(); });
      choice.threads = std::max(choice.threads, 1);
      plan = placement_.plan_world(machine, choice);
      get_world().agree([&] { pin.emplace(plan); });
    }
    ProgressLine progress(name_);
    request.options.progress = [&](double share) { progress.show(share); };
    request.options.interrupted = interrupted;
    catch_interruptions();
    request.is_complex = is_complex_;
    Report report = get_mpi_library()->run_sweep(name_, request);
    for (Series& series : report.series) {
      if (is_complex_) series.tags.set("coefficients", "complex");
    }
    report.add_new(plan.findings);
    return report;
  }

  // OSU's layout has no room for findings, so those that matter go to standard error.
  std::string as_osu(const Report& report) const {
    Report warnings;
    for (const Finding& finding : report.findings) {
      if (finding.severity != Severity::note) warnings.add({finding});
    }
    print(warnings, stderr);
    return report.series.empty() ? "" : to_osu(report, flags_.osu_columns());
  }

  std::string name_;
  KernelKind kind_;
  bool is_complex_ = false;
  SweepFlags flags_;
  PlacementOptions placement_;
  OutputOptions output_;
};

Register<Communication> register_kernel(const std::string& name, KernelKind kind,
                                        const std::string& summary, int rank_count,
                                        const std::string& flags) {
  const std::string example =
      tools::format("mpirun -n {} pintick bench {} {}", rank_count, name, flags);
  const Mpi use = kind == KernelKind::plane_wave ? Mpi::started : Mpi::single_threaded;
  return Register<Communication>({"bench " + name, summary, example, use}, name, kind);
}

using enum KernelKind;

[[maybe_unused]] const Register<Communication> communication_commands[] = {
    register_kernel("latency", pair, "Half the round trip between two ranks", 2, "-m 8:64K"),
    register_kernel("bandwidth", pair, "Windows of messages from one rank to another", 2,
                    "--buffers rotating"),
    register_kernel("bibandwidth", pair, "Windows of messages both ways at once", 2,
                    "--format osu"),
    register_kernel("multipair", multipair, "Bandwidth and message rate of 1, 2, 4... pairs", 16,
                    "--size 1M"),
    register_kernel("barrier", collective, "MPI_Barrier on 2, 4, 8... ranks, and who is last", 128,
                    "-i 1000"),
    register_kernel("allreduce", collective, "MPI_Allreduce of floats", 64, "--sweep ranks"),
    register_kernel("reduce", collective, "MPI_Reduce of floats", 64, "-m 4:1M"),
    register_kernel("reduce-scatter", collective, "MPI_Reduce_scatter of floats", 64, "-m 1K:1M"),
    register_kernel("bcast", collective, "MPI_Bcast", 64, "-m 1:1M"),
    register_kernel("allgather", collective, "MPI_Allgather", 64, "-m 64K"),
    register_kernel("alltoall", collective, "MPI_Alltoall", 64, "--size 4K --ranks 16,32,64"),
    register_kernel("alltoallv", collective, "MPI_Alltoallv with equal blocks", 64, "-m 64K"),
    register_kernel("iallreduce", nonblocking, "MPI_Iallreduce, and its overlap with computation",
                    64, "-t 10"),
    register_kernel("ialltoall", nonblocking, "MPI_Ialltoall, and its overlap with computation", 64,
                    "-m 64K"),
    register_kernel("halo", collective, "Six faces swapped on a periodic 3-D grid", 64,
                    "--arrivals"),
    register_kernel("plane-wave", plane_wave, "A plane-wave step: GEMM, all-to-all and allreduce",
                    64, "--size 256M --sweep ranks")};

}  // namespace
}  // namespace pintick::cli
