#pragma once

#include <string>
#include <vector>

// The directory in which a job's monitors keep their files while it runs. For each rank it has:
//   rankN.status  where the rank is, as a small JSON result
//   rankN.json    its profile so far
//   rankN.part    its last profile, packed for the monitor that joins them
namespace pintick::tools {

// The possible paths of a job's directory, without its name. The first that works is used.
struct JobDirectoryPrefixes {
  std::string in_home;  // Empty without HOME.
  std::string in_memory;
  std::string in_working_directory;

  static JobDirectoryPrefixes find(const std::string& working_directory);
};

// Creates it with its parents. False unless it then belongs to this user and can be written.
bool create_job_directory(const std::string& path);

// Those that exist under any of the prefixes.
std::vector<std::string> list_job_directories(const JobDirectoryPrefixes& prefixes);

// The paths of the files in `directory` with this extension, such as ".part", in no order.
std::vector<std::string> list_rank_files(const std::string& directory,
                                         const std::string& extension);

std::string make_rank_path(const std::string& directory, int rank, const std::string& extension);

// How often a rank renews its files. A larger job does so less often, to spare the file server.
double get_status_interval_seconds(int rank_count);

}  // namespace pintick::tools
