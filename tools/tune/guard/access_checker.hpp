#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "tune/guard/caller.hpp"
#include "tune/guard/exchange.hpp"
#include "tune/guard/filter.hpp"

namespace pintick::tools::tune {

// Judges the suspended system calls of one rank by the trial's policy, and records them.
class AccessChecker {
 public:
  AccessChecker(const GuardPolicy& policy, const std::string& temporary_directory, AccessLog log);

  // Returns 0 if the call may proceed, or else the errno that it must fail with.
  int check_call(const seccomp_notif& call);
  // Call this when the program has ended.
  void finish_log();
  bool has_refused() const { return has_refused_; }

 private:
  struct Access;

  std::expected<Access, int> decode_operand(const Caller& caller, const seccomp_data& call,
                                            const PathOperand& operand) const;
  int check_access(const Caller& caller, const Access& access);
  bool is_scratch_path(const std::string& path) const;
  bool is_writable(const ResolvedPath& target, PathEffect effect, bool updates);
  void record_read(const Caller& caller, const Access& access);
  void record_input(AccessKind kind, const std::string& path);
  void record_once(AccessKind kind, const std::string& text);
  int refuse(AccessKind kind, const std::string& text);

  std::string trial_directory_;
  std::vector<std::string> writable_;
  std::vector<std::string> protected_directories_;
  std::vector<std::string> scratch_directories_;
  AccessLog log_;
  std::unordered_set<std::string> seen_paths_;
  std::unordered_set<std::string> updated_paths_;
  std::unordered_set<std::string> records_;
  // Fortran's OPEN tries O_RDWR first and falls back to O_RDONLY. Such a denial becomes a refusal
  // only if the thread's next call is not that fallback. By thread id.
  std::map<pid_t, std::string> denied_updates_;
  bool has_refused_ = false;
};

}  // namespace pintick::tools::tune
