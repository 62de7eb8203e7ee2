#include "world.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "pintick/catalogue/placement.hpp"
#include "pintick/group/audit.hpp"
#include "pintick/group/per_host.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/os/launch/environment.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/records/launchers.hpp"
#include "single_process.hpp"

namespace pintick::cli {
namespace {

std::unique_ptr<Group> mpi_world;
const MpiLibrary* mpi_library = nullptr;
bool is_world_started = false;
bool has_no_mpi_option = false;
pid_t child_pid = 0;

bool has_startup_protocol() { return os_detail::has_mpi_protocol(os_detail::read_environment(0)); }

bool is_only_process(const Launch& started) {
  return started.size == 1 &&
         (started.launcher == "slurm" || (started.launcher.empty() && !has_startup_protocol()));
}

void initialize(const MpiLibrary& library, Mpi use) {
  mpi_world = library.initialize(use == Mpi::single_threaded);
  mpi_library = &library;
}

// Under srun without a protocol, some MPIs connect through Slurm's own library and others end the
// process. So a child tries, and goes on with the command if it survives. Returns in the child
// after success, and in the parent after failure.
void initialize_in_child(const MpiLibrary& library, Mpi use) {
  void* page = ::mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  child_pid = page == MAP_FAILED ? -1 : ::fork();
  if (child_pid < 0) return initialize(library, use);
  volatile char& has_initialized = *static_cast<char*>(page);
  if (child_pid == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const int saved_stderr = ::dup(STDERR_FILENO);
    const int null_device = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
    ::dup2(null_device, STDERR_FILENO);
    initialize(library, use);
    has_initialized = 1;
    ::dup2(saved_stderr, STDERR_FILENO);
    ::close(saved_stderr);
    ::close(null_device);
    return;
  }
  const auto set_handler = [](void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
  };
  set_handler([](int signal) { ::kill(child_pid, signal); });
  int status = 0;
  while (::waitpid(child_pid, &status, 0) < 0 && errno == EINTR) {
  }
  const int fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (has_initialized != 0 || fatal_signal == SIGINT || fatal_signal == SIGTERM)
    std::_Exit(fatal_signal != 0 ? 128 + fatal_signal : WEXITSTATUS(status));
  set_handler(SIG_DFL);
}

}  // namespace

bool needs_mpi_library(Mpi use, bool no_mpi) {
  if (use == Mpi::not_started || no_mpi) return false;
  return use != Mpi::between_ranks || !is_only_process(launch());
}

void start_world(const MpiLibrary* library, Mpi use, bool no_mpi) {
  is_world_started = true;
  has_no_mpi_option = no_mpi;
  if (!library) return;
  const Launch started = launch();
  if (started.launcher != "slurm" || has_startup_protocol()) return initialize(*library, use);
  initialize_in_child(*library, use);
  if (!mpi_world && is_only_process(started)) {
    throw Error(
        "MPI cannot start under this srun; pass it --mpi=pmix or --mpi=pmi2, whichever "
        "this MPI was built for");
  }
}

void finish_world() {
  if (mpi_library) mpi_library->finalize();
}

const Group& get_world() {
  static const SingleProcess single_process;
  if (mpi_world) return *mpi_world;
  return single_process;
}

const MpiLibrary* get_mpi_library() { return mpi_library; }

bool is_first_rank() {
  return is_world_started ? get_world().rank() == 0 : records_detail::is_first_launched_rank();
}

bool is_mpi_disabled() { return has_no_mpi_option; }

bool is_isolated_rank() { return is_world_started && get_world().size() == 1 && launch().size > 1; }

Findings diagnose_launcher() {
  if (is_mpi_disabled() || !is_isolated_rank()) return {};
  for (const Finding& finding : group_detail::audit_group(get_world(), nullptr, {}).findings) {
    if (finding.id == catalogue::WrongLauncher::id) return {finding};
  }
  return {};
}

Machine load_rank_machine(Devices devices) {
  return group_detail::load_once_per_host(get_world(), [&] { return this_machine(devices); });
}

}  // namespace pintick::cli
