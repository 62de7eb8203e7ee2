#pragma once

#include <span>
#include <string>
#include <vector>

#include "pintick/records/tuning.hpp"
#include "support/subprocess.hpp"
#include "tune/allocation.hpp"
#include "tune/request.hpp"

namespace pintick::tools::tune {

// Starts the ranks unbound, and leaves it to `pintick run` to place them.
class Launcher {
 public:
  // Takes the user's launcher, or finds the one that suits the program's MPI. A program with no
  // sign of MPI gets none. Throws Error if one is needed and missing.
  Launcher(const Request& request, const Allocation& allocation, const std::string& program);

  bool starts_ranks() const { return kind_ != Kind::none; }
  // All that stands before the program. `values` fills in the user's launcher. Each rank enters
  // the guard of `guard_directory`, unless that is empty.
  std::vector<std::string> make_arguments(const Candidate& candidate, const Tags& values,
                                          const std::string& guard_directory) const;

 private:
  enum class Kind { none, given, slurm, open_mpi, mpich, intel_mpi, other };

  void find_mpirun(std::span<const SharedLibrary> libraries);
  std::vector<std::string> make_launcher_options(const Candidate& candidate) const;
  std::vector<std::string> make_run_options(const Candidate& candidate) const;
  bool is_oversubscribed(const Candidate& candidate) const;

  Allocation allocation_;
  Restrictions restrictions_;
  Kind kind_ = Kind::none;
  std::vector<std::string> start_;
};

}  // namespace pintick::tools::tune
