#include "progress.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/launchers.hpp"

namespace pintick::cli {
namespace {

bool forwards_output(int pid) {
  const records_detail::Launcher* launcher = records_detail::find_launcher_by_program(
      os_detail::read_task_stat(os_detail::proc_directory(pid)).name);
  return launcher && launcher->programs.forwards_output;
}

}  // namespace

bool reaches_terminal(int descriptor) {
  struct stat file_status{};
  if (fstat(descriptor, &file_status) != 0 || S_ISREG(file_status.st_mode)) return false;
  int outermost_pid = getpid();
  for (int pid = getppid(); pid > 0 && forwards_output(pid); pid = os_detail::read_parent_pid(pid))
    outermost_pid = pid;

  std::error_code error;
  const std::string target = std::filesystem::read_symlink(
      os_detail::proc_directory(outermost_pid) + "/fd/" + std::to_string(descriptor), error);
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

ProgressLine::ProgressLine(std::string title)
    : title_(std::move(title)), on_terminal_(reaches_terminal(STDERR_FILENO)) {}

ProgressLine::~ProgressLine() {
  if (drawn_) std::fputs("\r\033[K", stderr);
}

void ProgressLine::show(double share, const std::string& step) {
  const double elapsed = watch_.seconds();
  if (!on_terminal_ || elapsed < next_draw_) return;
  // Seldom, since each line wakes the launcher on a core that is being measured.
  next_draw_ = elapsed + 0.5;
  drawn_ = true;
  share = std::clamp(share, 0.0, 1.0);
  std::string bar(static_cast<std::size_t>(20 * share), '#');
  bar.resize(20, '.');
  std::string line = text::format("%s [%s] %2.0f%%", title_.c_str(), bar.c_str(), 100 * share);
  if (share >= 0.01) line += text::format(", %.0f s left", elapsed / share - elapsed);
  if (!step.empty()) line += ": " + text::printable(step);
  std::fprintf(stderr, "\r%.79s\033[K", line.c_str());
}

}  // namespace pintick::cli
