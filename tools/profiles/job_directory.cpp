#include "profiles/job_directory.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace pintick::tools {
namespace {

// The paths that start with `prefix`, in the directory that it names up to its last slash.
std::vector<std::string> list_paths(const std::string& prefix) {
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(prefix.substr(0, prefix.rfind('/') + 1), error),
       end;
       entry != end; entry.increment(error)) {
    if (entry->path().native().starts_with(prefix)) paths.push_back(entry->path());
  }
  return paths;
}

bool is_own_directory(const std::string& path) {
  struct stat directory{};
  return ::lstat(path.c_str(), &directory) == 0 && S_ISDIR(directory.st_mode) &&
         directory.st_uid == ::geteuid();
}

}  // namespace

JobDirectoryPrefixes JobDirectoryPrefixes::find(const std::string& working_directory) {
  const char* state = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  return {state != nullptr && *state == '/' ? state + std::string("/pintick/")
          : home != nullptr && *home == '/' ? home + std::string("/.local/state/pintick/")
                                            : "",
          "/dev/shm/pintick-job-", working_directory + "/.pintick-job-"};
}

bool create_job_directory(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), error);
  ::mkdir(path.c_str(), 0700);
  return is_own_directory(path) && ::access(path.c_str(), W_OK) == 0;
}

std::vector<std::string> list_job_directories(const JobDirectoryPrefixes& prefixes) {
  std::vector<std::string> directories;
  for (const std::string& prefix :
       {prefixes.in_home, prefixes.in_memory, prefixes.in_working_directory}) {
    if (!prefix.empty()) directories.append_range(list_paths(prefix));
  }
  std::erase_if(directories, [](const std::string& path) { return !is_own_directory(path); });
  std::sort(directories.begin(), directories.end());
  return directories;
}

std::vector<std::string> list_rank_files(const std::string& directory,
                                         const std::string& extension) {
  std::vector<std::string> paths = list_paths(directory + "/rank");
  std::erase_if(paths, [&](const std::string& path) { return !path.ends_with(extension); });
  return paths;
}

std::string make_rank_path(const std::string& directory, int rank, const std::string& extension) {
  return directory + "/rank" + std::to_string(rank) + extension;
}

double get_status_interval_seconds(int rank_count) {
  constexpr double max_files_per_second = 256;
  return std::clamp(rank_count / max_files_per_second, 1.0, 15.0);
}

}  // namespace pintick::tools
