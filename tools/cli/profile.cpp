#include "profile.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

#include "html/formats.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "profiler/channel.hpp"
#include "supervisor.hpp"

namespace pintick::cli {
namespace {

constexpr const char* agent_library = "libpintick_profile.so";

// The build tree and an install both keep it at the same path relative to this program.
std::string find_profiler_file(const char* name) {
  std::error_code error;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) throw Error("cannot find the profiler without /proc/self/exe; mount /proc");
  std::string path = (program.parent_path() / "../lib/pintick" / name).lexically_normal();
  if (::access(path.c_str(), R_OK) != 0) {
    throw Error("the profiler " + text::quoted(path) +
                " is missing; build and install all of pintick");
  }
  if (path.find_first_of(" :") != std::string::npos) {
    throw Error("LD_PRELOAD cannot hold " + text::quoted(path) +
                "; install pintick under a path without spaces or colons");
  }
  return path;
}

// The program may be a script that changes its directory before it starts the ranks.
std::string to_absolute_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  return error ? path : absolute.string();
}

void export_if_given(const char* variable, const std::string& value) {
  if (!value.empty()) ::setenv(variable, value.c_str(), 1);
}

}  // namespace

void ProfileOptions::declare(Options& options) {
  options.flag("--profile", profile_,
               "Report where the cores' time went: call stacks, libraries, MPI and OpenMP. It then "
               "pins only if a placement option is given");
  options.flag("--waits", waits_,
               "With --profile: measure the waiting that is otherwise estimated, with a barrier "
               "before rooted collectives and a probe before MPI_Recv");
  options.choice("--sampler", sampler_, {"perf", "signal", "none"},
                 "With --profile: how to sample. The default, perf, never interrupts the program; "
                 "signal is for "
                 "kernels that refuse it");
  options.option("-o,--output", output_,
                 "With --profile: write the report here; the ending picks the format");
  options.choice("--format", format_, tools::list_formats(true),
                 "With --profile: the report's format");
  options.option("--trace", trace_, "With --profile: write a timeline for Perfetto to this file");
  options.option(
      "--report-on", signals_,
      "With --profile: signals at which each rank saves a report of its own, such as USR1. "
      "After USR1 or USR2 the job goes on; the others then have their usual effect");
}

void ProfileOptions::check() const {
  if (profile_) {
    for (const char* name : {agent_library, profiler::monitor_program}) find_profiler_file(name);
  } else if (waits_ || !(output_ + format_ + trace_ + signals_ + sampler_).empty()) {
    throw Error(
        "--waits, --sampler, --output, --format, --trace and --report-on need --profile; add it");
  }
}

int ProfileOptions::supervise(std::size_t word_count, const std::function<int()>& execute) const {
  export_if_given("PINTICK_SAMPLER", sampler_);
  export_if_given("PINTICK_WAITS", waits_ ? "1" : "");
  export_if_given("PINTICK_OUTPUT", to_absolute_path(output_ == "-" ? "/dev/stdout" : output_));
  export_if_given("PINTICK_FORMAT", format_);
  export_if_given("PINTICK_TRACE", to_absolute_path(trace_));
  export_if_given("PINTICK_REPORT_ON", signals_);
  const std::string agent = find_profiler_file(agent_library);
  return supervise_program(find_profiler_file(profiler::monitor_program), word_count, [&] {
    // Last, because a sanitizer's runtime insists on being first.
    const char* others = std::getenv("LD_PRELOAD");
    export_if_given("LD_PRELOAD", (others ? others + std::string(":") : "") + agent);
    // One that the program links comes later still, and refuses to start unless it is told.
    const char* sanitizer = std::getenv("ASAN_OPTIONS");
    export_if_given("ASAN_OPTIONS",
                    "verify_asan_link_order=0" + (sanitizer ? std::string(":") + sanitizer : ""));
    return execute();
  });
}

}  // namespace pintick::cli
