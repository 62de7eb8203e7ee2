#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tune/app.hpp"
#include "tune/candidates.hpp"
#include "tune/launcher.hpp"

namespace pintick::tools::tune {

// The user's program and inputs, and how each candidate changes them.
class Job {
 public:
  // Throws Error for a request that cannot work, before anything is launched or written.
  Job(Request request, const Allocation& allocation);

  const Request& request() const { return request_; }
  const Protocol& protocol() const { return protocol_; }
  bool uses_mpi() const { return launcher_.starts_ranks(); }
  // False after --writable /.
  bool is_guarded() const;
  int nodes() const { return allocation_.nodes; }
  Candidates candidates(int k_points) const;

  // As the user would type it in the working directory.
  std::string format_command(const Candidate& candidate) const;
  // The same command for a trial in `directory`. `guard_directory` is empty if it is not guarded.
  std::vector<std::string> make_trial_command(const Candidate& candidate,
                                              const std::string& directory,
                                              const std::string& guard_directory) const;
  // The inputs whose text the candidate changes.
  Files make_edited_files(const Candidate& candidate) const;
  // The same for a trial.
  Files make_trial_files(const Candidate& candidate) const;
  // The files that the request names, which a trial needs whatever --input says.
  std::vector<std::string> list_named_files() const;
  // The shared libraries that the program links.
  std::vector<std::string> list_libraries() const;
  // Differs between any two commands whose trials must not be mixed.
  std::string compute_fingerprint() const;

 private:
  Tags make_placeholder_values(const Candidate& candidate) const;
  Tags get_app_params(const Candidate& candidate) const;
  bool has_placeholder(const std::string& name) const;
  std::vector<std::string> program(const Candidate& candidate) const;
  std::vector<std::string> make_command(const Candidate& candidate,
                                        std::vector<std::string> program,
                                        const std::string& directory,
                                        const std::string& guard_directory) const;

  Request request_;
  Allocation allocation_;
  std::unique_ptr<App> app_;
  Launcher launcher_;
  Protocol protocol_;
  Files templates_;
};

}  // namespace pintick::tools::tune
