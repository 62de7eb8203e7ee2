#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "support/descriptor.hpp"

// The files through which tune and the guards of one trial communicate. They are in a directory
// that all nodes see and that the trial cannot write.
namespace pintick::tools::tune {

// All paths are absolute.
struct GuardPolicy {
  std::string trial_directory;
  std::string temporary_prefix;       // With a host name appended, the trial's TMPDIR on that host.
  std::vector<std::string> writable;  // Besides those two.
  std::vector<std::string> protected_directories;  // Read-only even if they are under /dev/shm.
};

enum class AccessKind : char {
  read = 'R',         // An attempt to read or execute a path, which need not exist.
  probed = 'P',       // As `read`, for a path's metadata alone.
  updated = 'O',      // An O_RDWR open under GuardPolicy::writable. The text is "STAMP PATH".
  read_only = 'D',    // An O_RDWR open that was denied, and that the program repeated as O_RDONLY.
  modified = 'M',     // A permitted change under GuardPolicy::writable.
  refused = 'W',      // A change that the guard refused.
  unsupported = 'U',  // The guard could not check a call. The text is the cause, not a path.
};

// What the guards of all ranks recorded.
struct TrialAccesses {
  std::set<std::string> read;
  std::set<std::string> probed;
  std::set<std::string> read_only;
  std::set<std::string> modified;
  std::set<std::string> refused;
  std::set<std::string> unsupported;
};

// tune's side. The directory exists for as long as this object, and guards take its removal as the
// end of the trial.
class GuardDirectory {
 public:
  GuardDirectory(std::filesystem::path path, const GuardPolicy& policy);
  GuardDirectory(const GuardDirectory&) = delete;
  GuardDirectory& operator=(const GuardDirectory&) = delete;
  ~GuardDirectory();

  std::string get_path() const { return path_.string(); }
  TrialAccesses read_accesses() const;

 private:
  std::filesystem::path path_;
  std::string temporary_directory_;
};

// A guard's side. Both throw Error.
GuardPolicy load_guard_policy(const std::filesystem::path& guard_directory);
class AccessLog {
 public:
  explicit AccessLog(const std::filesystem::path& guard_directory);
  // Unbuffered, since a launcher may kill the guard at any time.
  void append(AccessKind kind, const std::string& text) const;
  // Makes the records visible to other nodes.
  void publish() const;

 private:
  Descriptor file_;
};

std::string get_temporary_directory(const GuardPolicy& policy);

// The size and modification time of a file, which are quick to compare, or `absent_stamp`.
std::string get_stamp(const std::string& path);
inline constexpr const char* absent_stamp = "none";

// Whether `path` is `directory` or below it. Both must be absolute and normal.
bool is_under(const std::string& path, const std::string& directory);

}  // namespace pintick::tools::tune
