#include "monitor/job_files.hpp"

#include <unistd.h>

#include <chrono>
#include <filesystem>

#include "job/rendezvous.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/pack.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/os/files/write_file.hpp"
#include "profiles/job_directory.hpp"
#include "profiles/join.hpp"
#include "support/format.hpp"

namespace pintick::profiler {
namespace {

std::string meet_ranks(const std::vector<std::string>& candidates, int rank, int rank_count,
                       bool tries_all) {
  for (const std::string& directory : candidates) {
    Rendezvous rendezvous(directory + "/arrivals", rank, rank_count);
    if (!tools::create_job_directory(directory) || !rendezvous.register_rank()) continue;
    if (rendezvous.wait_for_all_ranks([] {})) return directory;
    rendezvous.leave();
    ::rmdir(directory.c_str());
    if (!tries_all) break;
  }
  return "";
}

}  // namespace

Report join_single_part(RankPart part) {
  split_waiting(part.report, part.calls, part.min_durations);
  tools::RankJoiner joiner;
  joiner.add(part.report);
  return std::move(joiner).finish();
}

JoinedJob join_parts(int rank_count, const std::function<std::string(int)>& read_part) {
  const auto read = [&](int rank) {
    std::string bytes = read_part(rank);
    if (bytes.empty()) throw Error(tools::format("the profile of rank {} cannot be read", rank));
    return bytes;
  };
  std::vector<MinDurations> min_durations;
  for (int rank = 0; rank < rank_count; ++rank)
    merge_min_durations(min_durations,
                        base_detail::unpack<std::vector<MinDurations>>(read(rank).data()));
  JoinedJob job;
  tools::RankJoiner joiner;
  for (int rank = 0; rank < rank_count; ++rank) {
    auto part = base_detail::unpack<RankPart>(read(rank).data());
    split_waiting(part.report, part.calls, min_durations);
    joiner.add(part.report);
    job.traces.push_back(std::move(part.trace));
    if (rank == 0) job.output_suffix = part.output_suffix;
  }
  job.report = std::move(joiner).finish();
  return job;
}

JobFiles::JobFiles(const std::string& name, int rank, int rank_count, bool is_on_one_host,
                   const std::string& working_directory, bool meets_ranks)
    : rank_(rank) {
  const auto prefixes = tools::JobDirectoryPrefixes::find(working_directory);
  if (!prefixes.in_home.empty()) candidates_.push_back(prefixes.in_home + name);
  candidates_.push_back((is_on_one_host ? prefixes.in_memory : prefixes.in_working_directory) +
                        name);
  if (meets_ranks)
    meeting_ =
        std::async(std::launch::async, meet_ranks, candidates_, rank, rank_count, !is_on_one_host);
}

std::optional<bool> JobFiles::has_all_ranks() {
  if (!meeting_.valid()) return has_all_ranks_;
  if (meeting_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
  const std::string shared = meeting_.get();
  has_all_ranks_ = !shared.empty();
  if (has_all_ranks_ && shared != directory_) remove_own_files();
  if (has_all_ranks_) directory_ = shared;
  return has_all_ranks_;
}

bool JobFiles::write(const std::string& extension, const std::string& content) {
  const auto write_in = [&](const std::string& directory) {
    return os_detail::replace_file(tools::make_rank_path(directory, rank_, extension), content);
  };
  const bool is_shared = has_all_ranks().value_or(false);
  if (!directory_.empty() && write_in(directory_)) return true;
  // A rank that reports alone may have removed the directory while it was empty.
  for (const std::string& directory : candidates_) {
    if (is_shared || !tools::create_job_directory(directory) || !write_in(directory)) continue;
    directory_ = directory;
    return true;
  }
  return false;
}

std::string JobFiles::read(int rank, const std::string& extension) const {
  return base_detail::read_file(tools::make_rank_path(directory_, rank, extension));
}

bool JobFiles::has_file(int rank, const std::string& extension) const {
  // NFS remembers that a name was missing until its directory is opened again.
  std::error_code error;
  const std::filesystem::directory_iterator reopened(directory_, error);
  return ::access(tools::make_rank_path(directory_, rank, extension).c_str(), F_OK) == 0;
}

int JobFiles::count_files(const std::string& extension) const {
  return static_cast<int>(tools::list_rank_files(directory_, extension).size());
}

bool JobFiles::claim(const std::string& name) const {
  return ::symlink("claimed", (directory_ + '/' + name).c_str()) == 0;
}

void JobFiles::remove_own_files() {
  if (directory_.empty()) return;
  for (const char* extension : {".status", ".json", ".part"})
    ::unlink(tools::make_rank_path(directory_, rank_, extension).c_str());
  ::rmdir(directory_.c_str());
}

void JobFiles::remove_directory() {
  std::error_code error;
  std::filesystem::remove_all(directory_, error);
}

}  // namespace pintick::profiler
