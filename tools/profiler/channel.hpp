#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>

// How the supervisor and the agents reach a monitor. It needs no C++ library.
namespace pintick::profiler {

// Set for the command of `pintick run --profile`, to its process id, a colon and the monitor's
// name.
inline constexpr const char* profiling_variable = "PINTICK_PROFILING";
inline constexpr const char* monitor_program = "pintick-monitor";

// The abstract datagram socket on which a monitor receives the ids of shared memory segments.
struct MonitorAddress {
  sockaddr_un address{AF_UNIX, {}};

  static MonitorAddress from_name(const char* name) {
    MonitorAddress named;
    std::snprintf(named.address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    return named;
  }

  static MonitorAddress make_unique() {
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME, &now);
    char name[64];
    std::snprintf(name, sizeof name, "pintick-%x-%lx-%lx", static_cast<unsigned>(::getpid()),
                  static_cast<unsigned long>(now.tv_sec), static_cast<unsigned long>(now.tv_nsec));
    return from_name(name);
  }

  const char* get_name() const { return address.sun_path + 1; }
  const sockaddr* get_pointer() const { return reinterpret_cast<const sockaddr*>(&address); }
  socklen_t get_size() const {
    return static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + std::strlen(get_name()));
  }

  // Returns a descriptor that survives exec, or -1. Bound before the monitor starts, it loses
  // nothing.
  int bind_socket() const {
    const int descriptor = ::socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    const int enabled = 1;
    if (::setsockopt(descriptor, SOL_SOCKET, SO_PASSCRED, &enabled, sizeof enabled) == 0 &&
        ::bind(descriptor, get_pointer(), get_size()) == 0) {
      return descriptor;
    }
    if (descriptor >= 0) ::close(descriptor);
    return -1;
  }
};

// From the supervisor to its monitor, which replies with one byte once it is ready for the start.
struct SupervisorMessage {
  enum class Kind { started, signal_received, exited, killed };
  Kind kind;
  int value;  // The signal or the exit status.
  std::int64_t monotonic_nanoseconds;
  double peak_bytes;
};

}  // namespace pintick::profiler
