#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pintick/records/tuning.hpp"
#include "tune/protocol.hpp"
#include "tune/request.hpp"

namespace pintick::tools::tune {

// Text by the path of its file, within the working directory.
using Files = std::map<std::string, std::string>;

// What decides the valid values of a program's parallel parameters, besides the candidate itself.
struct Division {
  int ranks_per_node = 1;
  int k_points = 0;  // 0 until a trial has shown it.
};

// What tune knows of a program. This base class knows nothing.
class App {
 public:
  virtual ~App() = default;

  virtual Protocol protocol() const { return {}; }
  // The candidate's params with each choice of the program's own added, where the user lists none.
  // The first is the nearest to the current setting.
  virtual std::vector<Tags> list_choices(const Candidate& candidate, const Division&) const {
    return {candidate.params};
  }
  // Why the program would refuse the candidate. Empty if it would not.
  virtual std::string check_candidate(const Candidate&, const Division&) const { return ""; }
  // Whether the app hands this parameter to the program, with no {NAME} needed.
  virtual bool sets(const std::string& /*param*/) const { return false; }
  // These hand over `params`, which are those that no {NAME} stands for.
  virtual void edit_arguments(std::vector<std::string>& /*program*/, const Tags& /*params*/) const {
  }
  virtual void edit_files(Files& /*files*/, const Tags& /*params*/) const {}
  // Fixes the paths in inputs that lead nowhere from a trial's directory.
  virtual void relocate(Files& /*files*/) const {}
  // The input that defines the problem. Empty if unknown.
  virtual std::string input_file() const { return ""; }
};

// These read the program's input in the working directory, and throw Error if it is missing.
std::unique_ptr<App> make_vasp_app();
std::unique_ptr<App> make_espresso_app(const Request& request);

// A few counts of k-point groups that divide the ranks and leave few of them idle, from 1 up.
std::vector<int> list_k_point_group_counts(int ranks, int k_points);
// Why `groups`, the value of the parameter `name`, cannot be used. Empty if it can.
std::string check_k_point_groups(const std::string& name, const std::string& groups, int ranks,
                                 int k_points);

// A file that a person wrote. Throws Error if it cannot be read, or is too large for that.
std::string read_input_text(const std::string& path);

}  // namespace pintick::tools::tune
