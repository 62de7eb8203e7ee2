// Applies the hooks to each object that the dynamic linker loads.

#include <dlfcn.h>
#include <link.h>

#include <cerrno>
#include <cstddef>

#include "agent/binding.hpp"

namespace pintick::profiler {
namespace {

// The dynamic linker's count of objects ever loaded, at the last scan.
constinit unsigned long long scanned_load_count = 0;

// New objects are at the end of the list. Those that were unloaded again make this visit some old
// ones too, which changes nothing.
template <class Visit>
void for_each_new_object(unsigned long long new_count, Visit visit) {
  unsigned long long remaining_count = 0;
  for_each_object([&](const dl_phdr_info&) { ++remaining_count; });
  for_each_object([&](const dl_phdr_info& info) {
    if (remaining_count-- > new_count) return;
    LoadedObject object(info);
    visit(object, info.dlpi_name[0] == '\0');
  });
}

void wrap_objects(unsigned long long new_count) {
  for_each_new_object(new_count, [](LoadedObject& object, bool is_executable) {
    // An executable refers to its own functions without a slot, so its pointers would differ.
    if (is_executable) return;
    for (const auto wrap :
         {wrap_mpi, wrap_gemm, wrap_fftw, wrap_io, wrap_gomp, wrap_ompt, wrap_dladdr}) {
      wrap(object);
    }
  });
  for_each_new_object(new_count, [](LoadedObject& object, bool) { rebind_slots(object); });
}

// Calls action(load_count) while no other thread can change the list of objects.
template <class Action>
void lock_object_list(Action action) {
  ::dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) {
        (*static_cast<Action*>(data))(info->dlpi_adds);
        return 1;
      },
      &action);
}

[[gnu::constructor]] void wrap_new_objects() {
  const int application_errno = errno;
  for (bool is_done = false; !is_done;) {
    unsigned long long listed_load_count = 0;
    lock_object_list([&](unsigned long long load_count) {
      listed_load_count = load_count;
      is_done = load_count == scanned_load_count;
    });
    if (is_done) break;
    // Another thread's dlopen lists objects before it relocates them. dladdr waits for its end.
    Dl_info unused{};
    ::dladdr(&scanned_load_count, &unused);
    lock_object_list([&](unsigned long long load_count) {
      if (load_count != listed_load_count) return;
      wrap_objects(load_count - scanned_load_count);
      scanned_load_count = load_count;
    });
  }
  errno = application_errno;
}

}  // namespace

// The only export. Each object's _init calls this weak reference after relocation and before the
// constructors, also under dlopen. A program built with -pg has its own, and then only the
// constructor runs.
extern "C" [[gnu::visibility("default")]] void __gmon_start__() { wrap_new_objects(); }

}  // namespace pintick::profiler
