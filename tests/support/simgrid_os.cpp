// The operating system of a simulated host. All of SimGrid's ranks live in one process, so what the
// real kernel says is about none of them. Each rank loads its own copy of the program, with these
// definitions in place of the C library's, so a static variable here belongs to one rank.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string_view>

#undef clock_gettime
#undef getpid
#undef nanosleep

namespace {

bool is_kernel_path(std::string_view path) {
  return path.substr(0, 5) == "/proc" || path.substr(0, 4) == "/sys";
}

int fail_with(int error) {
  errno = error;
  return -1;
}

// Consecutive ranks share a host, and each is bound to a CPU of its own.
int own_cpu() {
  return static_cast<int>((sg_actor_self_get_pid() - 1) % sg_host_core_count(sg_host_self()));
}

constexpr pthread_key_t most_keys = 8;
pthread_key_t keys_made = 0;
const void* key_values[most_keys] = {};

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

// A read takes a nanosecond, so that a loop which spins on the clock ends. The simulator hears of
// those only in batches, since each time that it does costs a context switch.
int smpi_clock_gettime(clockid_t /*clock*/, timespec* time) {
  constexpr std::int64_t batch = 64;
  // By rank, for a run with smpi/privatization:no, where all share one copy of the program.
  constexpr aid_t most_ranks = 1 << 16;
  static std::int64_t readings[most_ranks] = {};
  std::int64_t& reading = readings[sg_actor_self_get_pid() % most_ranks];
  const std::int64_t simulated = std::llround(1e9 * simgrid_get_clock());
  reading = std::max(reading + 1, simulated);
  if (reading - simulated >= batch) sg_actor_sleep_for(1e-9 * batch);
  *time = {reading / 1000000000, reading % 1000000000};
  return 0;
}
int clock_gettime(clockid_t clock, timespec* time) noexcept {
  return smpi_clock_gettime(clock, time);
}

// libpintick.a is compiled without the macros that redirect these calls to SimGrid.
int nanosleep(const timespec* duration, timespec* remaining) {
  return smpi_nanosleep(duration, remaining);
}
pid_t getpid() noexcept { return smpi_getpid(); }

// /proc and /sys hold nothing but the free memory. With no clock source named, the cycle counter,
// which is not simulated, goes unused.
std::FILE* fopen(const char* path, const char* mode) {
  static char meminfo[] = "MemAvailable: 67108864 kB\n";
  if (std::strcmp(path, "/proc/meminfo") == 0) return fmemopen(meminfo, sizeof meminfo - 1, "r");
  if (!is_kernel_path(path)) return fopen64(path, mode);
  errno = ENOENT;
  return nullptr;
}
DIR* opendir(const char* path) {
  if (!is_kernel_path(path)) return fdopendir(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  errno = ENOENT;
  return nullptr;
}
int getrusage(int /*who*/, rusage* usage) noexcept {
  *usage = {};
  return 0;
}
int gethostname(char* name, std::size_t size) noexcept {
  std::snprintf(name, size, "%s", sg_host_self_get_name());
  return 0;
}

int sched_getcpu() noexcept { return own_cpu(); }
int sched_getaffinity(pid_t /*task*/, std::size_t size, cpu_set_t* cpus) noexcept {
  CPU_ZERO_S(size, cpus);
  CPU_SET_S(static_cast<std::size_t>(own_cpu()), size, cpus);
  return 0;
}
// The rank's cpuset is its one CPU.
int sched_setaffinity(pid_t /*task*/, std::size_t size, const cpu_set_t* cpus) noexcept {
  return CPU_ISSET_S(static_cast<std::size_t>(own_cpu()), size, cpus) ? 0 : fail_with(EINVAL);
}
int sched_yield() noexcept {
  sg_actor_sleep_for(5e-6);
  return 0;
}

// A rank is a process of one thread.
long syscall(long number, ...) noexcept {
  return number == SYS_gettid || number == SYS_getpid ? smpi_getpid() : fail_with(ENOSYS);
}
int pthread_key_create(pthread_key_t* key, void (* /*destructor*/)(void*)) noexcept {
  if (keys_made == most_keys) return EAGAIN;
  *key = keys_made++;
  return 0;
}
int pthread_key_delete(pthread_key_t /*key*/) noexcept { return 0; }
int pthread_setspecific(pthread_key_t key, const void* value) noexcept {
  key_values[key] = value;
  return 0;
}
void* pthread_getspecific(pthread_key_t key) noexcept { return const_cast<void*>(key_values[key]); }
int pthread_atfork(void (* /*before*/)(), void (* /*parent*/)(), void (* /*child*/)()) noexcept {
  return 0;
}

// It sees no other rank's copy of the program, and has no descriptor to spare.
int dl_iterate_phdr(int (* /*visit*/)(dl_phdr_info*, std::size_t, void*), void* /*data*/) {
  return 0;
}
int dladdr(const void* /*address*/, Dl_info* /*library*/) noexcept { return 0; }
int fcntl(int /*descriptor*/, int command, ...) {
  return fail_with(command == F_DUPFD_CLOEXEC ? EMFILE : ENOSYS);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
