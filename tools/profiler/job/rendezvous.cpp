#include "job/rendezvous.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "pintick/clock/monotonic_clock.hpp"

namespace pintick::profiler {
namespace {

constexpr double min_pause_seconds = 1e-4;
constexpr double max_pause_seconds = 0.1;  // Spares the file server in a large job.

double get_seconds() { return 1e-9 * static_cast<double>(MonotonicClock{}.now()); }
void sleep_for(double seconds) {
  const timespec pause{0, static_cast<long>(seconds * 1e9)};
  ::nanosleep(&pause, nullptr);
}

// A symbolic link gets its name and content in one step, on NFS too, and fails if it exists.
bool create_link(const std::string& path, const char* content) {
  return ::symlink(content, path.c_str()) == 0;
}
bool exists(const std::string& path) {
  struct stat file{};
  return ::lstat(path.c_str(), &file) == 0;
}

}  // namespace

bool Rendezvous::register_rank() const {
  ::mkdir(directory_.c_str(), 0700);
  struct stat directory{};
  // Under a parent that all users share, another user's directory proves nothing.
  return ::lstat(directory_.c_str(), &directory) == 0 && S_ISDIR(directory.st_mode) &&
         directory.st_uid == ::geteuid() &&
         (create_link(get_own_path(), "here") || errno == EEXIST);
}

bool Rendezvous::wait_for_all_ranks(const std::function<void()>& while_waiting) {
  double last_arrival = get_seconds();
  for (double pause = min_pause_seconds;; pause = std::min(2 * pause, max_pause_seconds)) {
    const std::string recorded = read_outcome();
    if (!recorded.empty()) return recorded == "all";
    if (count_arrivals()) last_arrival = get_seconds();
    // While rank 0 is here it decides, and the others only guard against its death.
    const bool has_leader = rank_ > 0 && present_count_ > 0;
    const bool has_all_ranks = present_count_ == rank_count_;
    if (has_all_ranks || (has_leader && !exists(get_rank_path(0))) ||
        get_seconds() - last_arrival > (has_leader ? 20 : 1) * timeout_seconds_) {
      if (create_link(get_outcome_path(), has_all_ranks ? "all" : "some")) return has_all_ranks;
      if (errno != EEXIST) return false;
    }
    while_waiting();
    sleep_for(pause);
  }
}

void Rendezvous::leave() const {
  if (rank_ > 0) ::unlink(get_own_path().c_str());
  // Rank 0 may have counted this rank, so the record stays unless we can create rank 0's entry.
  if (rank_ == 0 || create_link(get_rank_path(0), "leaving")) {
    ::unlink(get_outcome_path().c_str());
    ::unlink(get_rank_path(0).c_str());
  }
  ::rmdir(directory_.c_str());
}

bool Rendezvous::count_arrivals() {
  const int before = present_count_;
  while (present_count_ < (rank_ == 0 ? rank_count_ : 1) && exists(get_rank_path(present_count_)))
    ++present_count_;
  return present_count_ > before;
}

std::string Rendezvous::read_outcome() const {
  // NFS remembers that a name was missing until its directory is opened again.
  ::close(::open(directory_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  char content[8] = {};
  return ::readlink(get_outcome_path().c_str(), content, sizeof content - 1) > 0 ? content : "";
}

}  // namespace pintick::profiler
