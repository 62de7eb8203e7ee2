#include "tune/launcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/records/launchers.hpp"
#include "placement/domains.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/subprocess.hpp"
#include "tune/candidates.hpp"

namespace pintick::tools::tune {
namespace {

bool links_library(std::span<const SharedLibrary> libraries, std::string_view name) {
  return std::ranges::any_of(libraries, [&](const SharedLibrary& library) {
    return library.name.contains(name) || library.path.contains(name);
  });
}

bool links_open_mpi(std::span<const SharedLibrary> libraries) {
  return links_library(libraries, "libopen-pal");
}

// Started several times over, a program without MPI would do all of its work in each copy.
bool uses_mpi(const Request& request, const std::string& program,
              std::span<const SharedLibrary> libraries) {
  if (links_library(libraries, "libmpi") || (!request.app.empty() && libraries.empty()))
    return true;
  if (std::ranges::any_of(request.ranks, [](int n) { return n > 1; })) return true;
  // A static program has the name among its messages.
  return libraries.empty() && capture_output({"grep", "-c", "-F", "MPI_Init", program}).has_value();
}

// The launcher commands to try: mpirun, mpiexec and mpirun.NAME.
std::vector<std::string> list_mpirun_commands() {
  std::vector<std::string> commands;
  for (const records_detail::Launcher& launcher : records_detail::launchers) {
    for (const std::string& name : text::split(launcher.programs.commands, ' ')) {
      if (name == "mpirun" || name == "mpiexec" || name.starts_with("mpirun."))
        commands.push_back(name);
    }
  }
  return commands;
}

// The name of the launcher that printed `version`, or empty.
std::string_view identify_launcher(const std::string& version) {
  for (const records_detail::Launcher& launcher : records_detail::launchers) {
    for (const std::string& marker : text::split(launcher.programs.version_markers, '|')) {
      if (!marker.empty() && version.contains(marker)) return launcher.name;
    }
  }
  return {};
}

}  // namespace

Launcher::Launcher(const Request& request, const Allocation& allocation, const std::string& program)
    : allocation_(allocation),
      restrictions_(request.restrictions),
      start_(split_arguments(request.launcher)) {
  if (!start_.empty()) {
    kind_ = Kind::given;
    if (find_program(start_[0]).empty())
      throw Error("cannot find " + text::quoted(start_[0]) + "; check --launcher and PATH");
    if (request.launcher.contains("{ranks")) return;
    throw Error(
        "--launcher does not say where the count of ranks goes; write it like 'srun -n {ranks}'");
  }
  const std::vector<SharedLibrary> libraries = list_shared_libraries(program);
  if (!uses_mpi(request, program, libraries)) return;
  if (allocation.batch_system != "slurm" || find_program("srun").empty()) {
    find_mpirun(libraries);
    return;
  }
  kind_ = Kind::slurm;
  start_ = {"srun"};
  // Without a start-up protocol the ranks fail, or each runs alone.
  if (!std::getenv("SLURM_MPI_TYPE") && links_library(libraries, "libmpi") &&
      Pattern(R"(MpiDefault *= *\(?(none|null))")
          .find(capture_output({"scontrol", "show", "config"}).value_or(""))) {
    start_.emplace_back(links_open_mpi(libraries) ? "--mpi=pmix" : "--mpi=pmi2");
  }
}

// Debian installs each MPI's launcher under a name of its own.
void Launcher::find_mpirun(std::span<const SharedLibrary> libraries) {
  for (const std::string& name : list_mpirun_commands()) {
    if (find_program(name).empty()) continue;
    const std::string_view launcher =
        identify_launcher(capture_output({name, "--version"}).value_or(""));
    kind_ = launcher == "open-mpi"    ? Kind::open_mpi
            : launcher == "intel-mpi" ? Kind::intel_mpi
            : launcher == "mpich"     ? Kind::mpich
                                      : Kind::other;
    start_ = {name};
    if (!links_library(libraries, "libmpi") ||
        links_open_mpi(libraries) == (kind_ == Kind::open_mpi))
      return;
  }
  throw Error(
      "found no mpirun for this program's MPI; load its module, or give one as in --launcher "
      "'mpirun -n {ranks}'");
}

bool Launcher::is_oversubscribed(const Candidate& candidate) const {
  return 1.0 * allocation_.ranks_per_node(candidate.ranks) * candidate.threads >
         static_cast<double>(get_usable_cpus(allocation_.node, restrictions_).size());
}

std::vector<std::string> Launcher::make_launcher_options(const Candidate& candidate) const {
  const int count = allocation_.ranks_per_node(candidate.ranks);
  const Machine& node = allocation_.node;
  const int cpus = static_cast<int>(node.allowed.size());
  const std::string per_node = std::to_string(count);
  std::string line = "-n " + std::to_string(candidate.ranks);
  if (kind_ == Kind::slurm) {
    // Each count is given, since srun would otherwise take the job's own.
    line +=
        tools::format(" -N {} --ntasks-per-node={} -c {} --whole --cpu-bind=none -K",
                      allocation_.nodes_used(candidate.ranks), count, std::max(cpus / count, 1));
    if (count > cpus) line += " --overcommit";
  } else if (kind_ == Kind::open_mpi) {
    if (allocation_.nodes > 1) line += " --map-by ppr:" + per_node + ":node";
    line += " --bind-to none";
    // It counts a slot for each core, or for each task that the job asked for.
    if (count > cpus || !allocation_.batch_system.empty()) {
      line += " --oversubscribe";
    } else if (static_cast<std::size_t>(count) > count_cores(node, node.allowed)) {
      line += " --use-hwthread-cpus";
    }
  } else if (kind_ != Kind::other) {
    if (allocation_.nodes > 1) line += " -ppn " + per_node;
    line += kind_ == Kind::mpich ? " -bind-to none" : " -genv I_MPI_PIN off";
  }
  return split_arguments(line);
}

std::vector<std::string> Launcher::make_run_options(const Candidate& candidate) const {
  std::vector<std::string> arguments = {"--threads", std::to_string(candidate.threads), "--policy",
                                        candidate.policy};
  if (restrictions_.cpus) arguments.insert(arguments.end(), {"--cpus", restrictions_.cpus->str()});
  if (!restrictions_.subset.empty())
    arguments.insert(arguments.end(), {"--subset", restrictions_.subset});
  if (candidate.exclude_os_core) {
    arguments.emplace_back("--exclude-os-core");
  } else if (!restrictions_.os_cpus.empty()) {
    arguments.insert(arguments.end(), {"--os-cpus", restrictions_.os_cpus.str()});
  }
  if (is_oversubscribed(candidate)) arguments.emplace_back("--oversubscribe");
  return arguments;
}

std::vector<std::string> Launcher::make_arguments(const Candidate& candidate, const Tags& values,
                                                  const std::string& guard_directory) const {
  std::vector<std::string> all;
  all.reserve(start_.size());
  for (const std::string& argument : start_) all.push_back(expand_placeholders(argument, values));
  const auto add = [&](const std::vector<std::string>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  if (kind_ != Kind::none && kind_ != Kind::given) add(make_launcher_options(candidate));
  add({std::filesystem::read_symlink("/proc/self/exe").string(), "run"});
  add(make_run_options(candidate));
  if (!guard_directory.empty()) add({"--trial-guard", guard_directory});
  all.emplace_back("--");
  return all;
}

}  // namespace pintick::tools::tune
