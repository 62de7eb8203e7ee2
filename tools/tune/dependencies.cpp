#include "tune/dependencies.hpp"

#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/files/write_file.hpp"
#include "support/pattern.hpp"
#include "tune/environment.hpp"
#include "tune/paths.hpp"

namespace pintick::tools::tune {
namespace {

// A file outside the working directory may have any size. Past this one its stamp stands for it.
constexpr std::uintmax_t max_hashed_bytes = std::uintmax_t{64} << 20;
constexpr const char* absent_digest = absent_stamp;

// FNV-1a over 8 bytes at a time, with the high bits folded back. It is the same in every build.
std::string hash_stream(std::istream&& stream) {
  std::uint64_t hash = 14695981039346656037U;
  std::uint64_t block[1 << 10] = {};
  while (stream.read(reinterpret_cast<char*>(block), sizeof block).gcount() > 0) {
    hash += static_cast<std::uint64_t>(stream.gcount());
    for (const std::uint64_t word : block) {
      hash = (hash ^ word) * 1099511628211U;
      hash ^= hash >> 32;
    }
  }
  return std::to_string(hash);
}

// The content where possible, so that a file which a job script copies anew stays the same.
std::string compute_digest(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  const bool is_outside = path.starts_with('/');
  if (fs::is_regular_file(status)) {
    return is_outside && fs::file_size(path, error) > max_hashed_bytes
               ? get_stamp(path)
               : hash_stream(std::ifstream(path, std::ios::binary));
  }
  if (!fs::exists(status)) return absent_digest;
  // Unrelated files come and go in /tmp and above the working directory.
  if (!fs::is_directory(status) || !is_outside ||
      (status.permissions() & fs::perms::sticky_bit) != fs::perms::none ||
      is_under(fs::current_path().string(), fs::canonical(path, error).string())) {
    return "present";
  }
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(path, error))
    names.insert(entry.path().filename().string());
  return hash_stream(std::istringstream(text::join({names.begin(), names.end()}, "/")));
}

// What stat and chdir can tell of a path. A directory's entries are not part of that.
std::string compute_probe_digest(const std::string& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  if (error) return absent_digest;
  const bool is_file = std::filesystem::is_regular_file(target, error);
  return hash_stream(std::istringstream(target.string() + (is_file ? get_stamp(path) : "")));
}

bool is_own_stream(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::equivalent(path, "/proc/self/fd/1", ignored) ||
         std::filesystem::equivalent(path, "/proc/self/fd/2", ignored);
}

// Each job adds logs and results, and its script gets a longer time limit.
bool is_job_artifact(const std::string& path) {
  static const Pattern log_name(R"((\.(log|out|err|swp|[oe][0-9]+)|~)$)");
  if (log_name.find(path)) return access(path.c_str(), X_OK) != 0;
  std::string start(1 << 14, '\0');
  std::ifstream(path).read(start.data(), static_cast<std::streamsize>(start.size()));
  return (start.starts_with('#') && start.contains("pintick tune ")) ||
         (start.starts_with('{') && start.contains("\"pintick/1\""));
}

std::string make_dependency_name(const std::string& path) {
  const std::string relative = make_working_relative_path(path);
  return relative.empty() ? std::filesystem::absolute(path).string() : relative;
}

}  // namespace

Dependencies::Dependencies(const std::vector<std::string>& named,
                           const std::set<std::filesystem::path>& copied, const std::string& output)
    : copied_(copied) {
  for (const std::string& path : named) add_file(make_dependency_name(path), Role::input);
  if (!output.empty()) entries_.try_emplace(make_dependency_name(output), Role::ignored);
  for (const std::filesystem::path& path : copied) {
    if (entries_.contains(path)) continue;
    if (is_own_stream(path)) {
      entries_.try_emplace(path, Role::ignored);
    } else if (!is_job_artifact(path)) {
      add_file(path, Role::copied);
    }
  }
  // Hashed, since a variable may hold a secret.
  for (const auto& [name, value] : list_persistent_settings())
    entries_.try_emplace(name, Role::setting, hash_stream(std::istringstream(value)));
}

void Dependencies::add_file(const std::string& path, Role role) {
  const std::string stamp = get_stamp(path);
  entries_.insert_or_assign(path, Entry{role, compute_digest(path), stamp});
}

void Dependencies::save(const std::filesystem::path& list) const {
  std::ostringstream lines;
  for (const auto& [name, entry] : entries_)
    lines << std::to_underlying(entry.role) << ' ' << entry.digest << ' ' << std::quoted(name)
          << '\n';
  write_file(list.string(), lines.str());
}

std::string Dependencies::resume_from(const std::filesystem::path& list) {
  const auto describe = [](const std::string& name, Role role, const char* change) {
    return (role == Role::setting ? name : text::quoted(name)) + change;
  };
  std::map<std::string, Entry> saved;
  std::ifstream lines(list);
  char role_letter = 0;
  for (std::string digest, name; lines >> role_letter >> digest >> std::quoted(name);) {
    const Role role{role_letter};
    const auto present = entries_.find(name);
    const bool is_listed = present != entries_.end() && present->second.role != Role::ignored;
    Entry entry{role, digest};
    if (role == Role::copied && present != entries_.end() && !is_listed) {
      entry = present->second;
    } else if (role != Role::ignored && role != Role::written) {
      entry.stamp = role == Role::setting ? "" : get_stamp(name);
      const std::string now = role == Role::probed    ? compute_probe_digest(name)
                              : is_listed             ? present->second.digest
                              : role == Role::setting ? absent_digest
                                                      : compute_digest(name);
      if (now != digest) return describe(name, role, " has changed");
    }
    saved.insert_or_assign(name, entry);
  }
  for (const auto& [name, entry] : entries_) {
    if (saved.try_emplace(name, entry).second && entry.role != Role::ignored)
      return describe(name, entry.role, " is new");
  }
  entries_ = std::move(saved);
  return "";
}

void Dependencies::add_accesses(const TrialAccesses& accesses, const std::string& trial_directory) {
  const std::filesystem::path trial = std::filesystem::weakly_canonical(trial_directory);
  for (const std::filesystem::path path : accesses.modified) {
    for (const std::filesystem::path& changed : {path, path.parent_path()}) {
      if (!is_under(changed, trial.parent_path()))
        entries_.insert_or_assign(make_dependency_name(changed), Entry{Role::written});
    }
  }
  for (const std::string& path : accesses.read) {
    std::string name = make_dependency_name(path);
    if (is_under(path, trial)) {
      name = std::filesystem::path(path).lexically_relative(trial).string();
      std::error_code ignored;
      // The trial made its own, whatever the working directory holds under that name.
      if (!copied_.contains(name) && std::filesystem::exists(name, ignored)) continue;
    } else if (is_under(path, trial.parent_path())) {
      continue;
    }
    const auto entry = entries_.find(name);
    if (entry == entries_.end() || entry->second.role == Role::ignored ||
        entry->second.role == Role::probed) {
      if (!is_own_stream(name)) add_file(name, Role::input);
    } else if (entry->second.role == Role::copied) {
      entry->second.role = Role::input;
    }
  }
  // The files of the working directory count already.
  for (const std::string& path : accesses.probed) {
    if (!is_under(path, trial.parent_path()) && make_working_relative_path(path).empty() &&
        !entries_.contains(path) && !is_own_stream(path)) {
      entries_.try_emplace(path, Role::probed, compute_probe_digest(path));
    }
  }
}

void Dependencies::check_unchanged(bool is_traced) {
  for (auto& [name, entry] : entries_) {
    if (entry.role != Role::input && entry.role != Role::copied) continue;
    const std::string stamp = get_stamp(name);
    const bool is_outside = name.starts_with('/');
    std::error_code ignored;
    // Trials do not get a file that is new in the working directory.
    if (stamp == entry.stamp || std::filesystem::is_directory(name, ignored) ||
        (!is_outside && entry.digest == absent_digest)) {
      continue;
    }
    entry.stamp = stamp;
    if (compute_digest(name) == entry.digest) continue;
    // Without a trace it may be the trials' output. Its old digest stays, and rules out a resume.
    if (!is_traced && (is_outside || entry.role == Role::copied)) continue;
    if (entry.role == Role::input) {
      throw Error("the input " + text::quoted(name) +
                  " changed during the search, so its trials are not comparable; repeat the command"
                  " to start afresh");
    }
    entry = {Role::ignored};
  }
}

}  // namespace pintick::tools::tune
