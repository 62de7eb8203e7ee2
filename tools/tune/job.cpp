#include "tune/job.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "support/format.hpp"
#include "support/subprocess.hpp"
#include "tune/workspace.hpp"

namespace pintick::tools::tune {
namespace {

std::string read_first_bytes(const std::string& path, std::size_t count) {
  std::string bytes(count, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

// A parameter may choose between builds, as in ./app_{compiler}.
std::string find_baseline_program(const Request& request) {
  Tags present;
  for (const Param& param : request.params) present.set(param.name, param.values.front());
  const std::string name = expand_placeholders(request.program.front(), present);
  std::string path = find_program(name);
  if (path.empty())
    throw Error("cannot run " + text::quoted(name) + "; check its path and permissions");
  return path;
}

std::unique_ptr<App> make_app(const Request& request) {
  if (request.app == "vasp") return make_vasp_app();
  return request.app == "qe" ? make_espresso_app(request) : std::make_unique<App>();
}

}  // namespace

Job::Job(Request request, const Allocation& allocation)
    : request_(std::move(request)),
      allocation_(allocation),
      app_(make_app(request_)),
      launcher_(request_, allocation, find_baseline_program(request_)),
      protocol_(app_->protocol()) {
  if (!uses_mpi()) allocation_.nodes = 1;
  protocol_.apply(request_);
  if (!is_contained_path(protocol_.file))
    throw Error(
        "--step-file is looked up in each trial's directory; give a relative path, like OUTCAR");
  for (const std::string& path : request_.templates) {
    const std::string own = make_working_relative_path(path);
    if (own.empty())
      throw Error("--template " + text::quoted(path) + " is not in this directory; copy it here");
    templates_[own] = read_input_text(own);
  }
  for (const Param& param : request_.params) {
    if (has_placeholder(param.name) || app_->sets(param.name)) continue;
    throw Error(
        tools::format("nothing uses --param {}; write {{{}}} in an argument, in an assignment "
                      "before the program, or in a --template file",
                      param.name, param.name));
  }
  for (std::string& path : request_.writable) {
    std::error_code error;
    const std::filesystem::path canonical = std::filesystem::canonical(path, error);
    if (error) {
      throw Error(tools::format("cannot use --writable {}: {}; name an existing directory",
                                text::quoted(path), error.message()));
    }
    path = canonical.string();
  }
  candidates(0);  // Throws if the baseline is invalid.
}

bool Job::is_guarded() const { return !std::ranges::contains(request_.writable, "/"); }

Candidates Job::candidates(int k_points) const {
  return list_candidates(request_, allocation_, uses_mpi(), *app_, k_points);
}

bool Job::has_placeholder(const std::string& name) const {
  const auto holds = [&](const std::string& pattern) {
    return expand_placeholders(pattern, {{name, ""}}) != pattern;
  };
  return holds(request_.launcher) || holds(text::join(request_.program, " ")) ||
         holds(text::join(request_.assignments, " ")) ||
         std::ranges::any_of(templates_, [&](const auto& file) { return holds(file.second); });
}

Tags Job::make_placeholder_values(const Candidate& candidate) const {
  Tags all = candidate.params;
  all.set("ranks", std::to_string(candidate.ranks));
  all.set("threads", std::to_string(candidate.threads));
  all.set("policy", candidate.policy);
  all.set("nodes", std::to_string(allocation_.nodes_used(candidate.ranks)));
  all.set("ranks_per_node", std::to_string(allocation_.ranks_per_node(candidate.ranks)));
  return all;
}

Tags Job::get_app_params(const Candidate& candidate) const {
  Tags params;
  for (const auto& param : candidate.params) {
    if (!has_placeholder(param.name)) params.set(param.name, param.value);
  }
  return params;
}

std::vector<std::string> Job::program(const Candidate& candidate) const {
  std::vector<std::string> arguments = request_.program;
  for (std::string& argument : arguments)
    argument = expand_placeholders(argument, make_placeholder_values(candidate));
  app_->edit_arguments(arguments, get_app_params(candidate));
  return arguments;
}

// With no `directory`, paths stay as the user wrote them.
std::vector<std::string> Job::make_command(const Candidate& candidate,
                                           std::vector<std::string> program,
                                           const std::string& directory,
                                           const std::string& guard_directory) const {
  const auto seen = [&](const std::string& argument) {
    return directory.empty() ? argument : translate_argument(directory, argument);
  };
  std::vector<std::string> arguments =
      launcher_.make_arguments(candidate, make_placeholder_values(candidate), guard_directory);
  // Set on each rank, so that no launcher has to forward them.
  if (!request_.assignments.empty()) arguments.emplace_back("env");
  for (const std::string& assignment : request_.assignments)
    arguments.push_back(seen(expand_placeholders(assignment, make_placeholder_values(candidate))));
  std::transform(program.begin() + 1, program.end(), program.begin() + 1, seen);
  arguments.insert(arguments.end(), program.begin(), program.end());
  return arguments;
}

std::string Job::format_command(const Candidate& candidate) const {
  const std::string& input = request_.standard_input;
  return format_command_line(make_command(candidate, program(candidate), "", "")) +
         (input.empty() ? "" : " < " + format_command_line({input}));
}

std::vector<std::string> Job::make_trial_command(const Candidate& candidate,
                                                 const std::string& directory,
                                                 const std::string& guard_directory) const {
  std::vector<std::string> arguments = program(candidate);
  // A script may work in the directory that holds it, and so runs from its copy. A compiled program
  // may find its libraries from there, and so stays.
  const std::string path = find_program(arguments[0]);
  if (!path.empty() && arguments[0].find('/') != std::string::npos)
    arguments[0] = read_first_bytes(path, 2) == "#!" ? translate_argument(directory, path) : path;
  return make_command(candidate, arguments, directory, guard_directory);
}

Files Job::make_edited_files(const Candidate& candidate) const {
  Files files = templates_;
  for (auto& file : files)
    file.second = expand_placeholders(file.second, make_placeholder_values(candidate));
  app_->edit_files(files, get_app_params(candidate));
  return files;
}

Files Job::make_trial_files(const Candidate& candidate) const {
  Files files = make_edited_files(candidate);
  app_->relocate(files);
  return files;
}

std::vector<std::string> Job::list_named_files() const {
  std::vector<std::string> arguments = request_.program;
  arguments.insert(arguments.end(), request_.templates.begin(), request_.templates.end());
  arguments.insert(arguments.end(), {request_.standard_input, app_->input_file()});
  if (read_first_bytes(arguments[0], 2) != "#!") arguments[0].clear();
  std::vector<std::string> files;
  for (const std::string& argument : arguments) {
    if (!find_file_in_argument(argument).empty()) files.push_back(find_file_in_argument(argument));
  }
  return files;
}

std::vector<std::string> Job::list_libraries() const {
  std::vector<std::string> paths;
  for (const SharedLibrary& library : list_shared_libraries(find_baseline_program(request_))) {
    if (library.path.starts_with('/')) paths.push_back(library.path);
  }
  return paths;
}

std::string Job::compute_fingerprint() const {
  const Request& r = request_;
  std::vector<std::string> parts = {r.app,   r.step, r.step_file,
                                    r.steps, r.same, r.tolerance ? text::exact(*r.tolerance) : ""};
  parts.insert(parts.end(), r.inputs.begin(), r.inputs.end());
  parts.push_back(std::filesystem::current_path().string());
  for (const Candidate& candidate : candidates(0).all)
    parts.push_back(format_candidate(candidate) + format_command(candidate));
  struct stat status{};
  if (stat(find_baseline_program(r).c_str(), &status) == 0)
    parts.push_back(tools::format("{} {}", status.st_mtime, status.st_size));
  // FNV-1a, which unlike std::hash is the same in every build.
  std::uint32_t hash = 2166136261U;
  for (const char c : text::join(parts, "\n"))
    hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return tools::format("{:08x}", hash);
}

}  // namespace pintick::tools::tune
