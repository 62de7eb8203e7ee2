#include <optional>

#include "checkpoint.hpp"
#include "import/import.hpp"
#include "interruption.hpp"
#include "output.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/doctor/omp/full_survey.hpp"
#include "pintick/hwloc/topology.hpp"
#include "placement_options.hpp"
#include "progress.hpp"
#include "world.hpp"

namespace pintick::cli {
namespace {

class Doctor : public Command {
  void declare(Options& options) override {
    options.option("--seconds", seconds_, 1, 86400, "The time budget. Default: 60");
    options.option("--baseline", baseline_,
                   "The JSON of an earlier survey, to hold this one against");
    placement_.declare(options);
    output_.declare(options);
  }

  int run() override {
    output_.check();
    catch_interruptions();
    Report report = survey();
    add_title(report);
    int status = output_.deliver(report);
    for (const Finding& finding : report.findings) {
      if (finding.id == catalogue::ValidationFailed::id) status = 1;
    }
    return status_after_interruption(status);
  }

  static void add_title(Report& report) {
    if (is_isolated_rank()) report.about.title = unseen_ranks_text;
  }

  Report survey() {
    Checkpoint checkpoint(output_);
    const Machine machine = load_rank_machine(Devices::find);
    // Too many ranks is something to diagnose here, not a reason to refuse.
    placement_.allow_oversubscription();
    ProgressLine progress("doctor");
    mpi::DoctorOptions options;
    if (seconds_) options.seconds = *seconds_;
    options.progress = [&](double share, const char* step) { progress.show(share, step); };
    options.interrupted = interrupted;
    options.checkpoint = [&](Report partial) {
      add_title(partial);
      checkpoint.update([&](Report& saved) { saved = std::move(partial); });
    };
    get_world().agree([&] {
      if (!baseline_.empty() && get_world().rank() == 0)
        options.baseline = tools::FileReader().read(baseline_).report;
    });
    options.alone = is_mpi_disabled();
    const MpiLibrary* library = get_mpi_library();
    return doctor_detail::run_full_survey(get_world(), library ? &library->get_network() : nullptr,
                                          machine, placement_.plan_world(machine), options);
  }

  std::optional<double> seconds_;
  std::string baseline_;
  PlacementOptions placement_;
  OutputOptions output_;
};

const Register<Doctor> doctor_command{
    {"doctor", "Survey an allocation and name what is slow",
     "mpirun -n 128 pintick doctor --fail-on warning --output doctor.html", Mpi::between_ranks}};

}  // namespace
}  // namespace pintick::cli
