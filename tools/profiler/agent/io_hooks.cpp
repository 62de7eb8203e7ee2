// Wraps the C library's calls on files. Fortran's and C++'s streams use them too.

#include <dirent.h>
#include <sys/prctl.h>

#include <initializer_list>
#include <span>

#include "agent/binding.hpp"
#include "agent/io_counters.hpp"
#include "agent/parameter_lists.hpp"

namespace pintick::profiler {
namespace {

template <IoOperation operation, DescriptorSource source = DescriptorSource::argument>
Word hook_io(EACH_6(PARAMETER), BINDING_PARAMETERS) {
  const Word arguments[] = {EACH_6(ARGUMENT)};
  return time_io_call(get_binding(binding_bits).target, arguments, operation, source);
}

// stdio makes its system calls directly, but reaches the functions around them through a table.
template <IoOperation operation>
struct StreamMethod {
  static inline constinit Word target = 0;

  static Word call(EACH_3(PARAMETER)) {
    const Word arguments[6] = {EACH_3(ARGUMENT)};
    return time_io_call(target, arguments, operation, DescriptorSource::stream_argument);
  }

  static void wrap(LoadedObject& object, const char* name) {
    target = object.find_function(name);
    const auto replace_entries = [&](const Elf64_Sym& table) {
      for (Word& entry : std::span(reinterpret_cast<Word*>(object.get_base() + table.st_value),
                                   table.st_size / sizeof(Word))) {
        if (entry == target && target != 0) object.store(entry, reinterpret_cast<Word>(&call));
      }
    };
    for (const char* table : {"_IO_file_jumps", "_IO_wfile_jumps"})
      object.for_each_definition(table, replace_entries, STT_OBJECT);
  }
};

Word hook_duplicate(EACH_3(PARAMETER), BINDING_PARAMETERS) {
  const Word result = get_binding(binding_bits).get_target<Word(EACH_3(WORD))>()(EACH_3(ARGUMENT));
  forget_descriptors(static_cast<unsigned>(word1), static_cast<unsigned>(word1));
  return result;
}

Word hook_close_many(EACH_3(PARAMETER), BINDING_PARAMETERS) {
  const Word result = get_binding(binding_bits).get_target<Word(EACH_3(WORD))>()(EACH_3(ARGUMENT));
  forget_descriptors(0, ~0U);
  return result;
}

int hook_close_directory(DIR* directory, BINDING_PARAMETERS) {
  if (directory != nullptr) {
    const auto descriptor = static_cast<unsigned>(::dirfd(directory));
    forget_descriptors(descriptor, descriptor);
  }
  return get_binding(binding_bits).get_target<int(DIR*)>()(directory);
}

// A seccomp filter, which needs one of these two options, may kill the process at a system call of
// the timers.
Word hook_prctl(EACH_5(PARAMETER), BINDING_PARAMETERS) {
  const int option = static_cast<int>(word0);
  if (option == PR_SET_NO_NEW_PRIVS || option == PR_SET_SECCOMP) disable_io_timing();
  return get_binding(binding_bits).get_target<Word(EACH_5(WORD))>()(EACH_5(ARGUMENT));
}

}  // namespace

void wrap_io(LoadedObject& object) {
  using enum IoOperation;
  struct Names {
    const char* name;
    const char* alias = nullptr;
  };
  if (object.find_function("gnu_get_libc_version") == 0) return;
  const auto wrap = [&](auto* hook, std::initializer_list<Names> functions) {
    for (const auto& [name, alias] : functions) wrap_definitions(object, {hook, name, alias});
  };
  wrap(hook_io<open, DescriptorSource::result>, {{"open", "open64"},
                                                 {"openat", "openat64"},
                                                 {"creat", "creat64"},
                                                 {"__open_2"},
                                                 {"__open64_2"}});
  wrap(hook_io<open, DescriptorSource::stream_result>,
       {{"fopen", "fopen64"}, {"freopen"}, {"freopen64"}});
  wrap(hook_io<read>, {{"read"},
                       {"readv"},
                       {"pread", "pread64"},
                       {"preadv", "preadv64"},
                       {"__read_chk"},
                       {"__pread_chk"},
                       {"__pread64_chk"}});
  wrap(hook_io<write>, {{"write"}, {"writev"}, {"pwrite", "pwrite64"}, {"pwritev", "pwritev64"}});
  wrap(hook_io<fsync>, {{"fsync"}, {"fdatasync"}, {"syncfs"}, {"sync_file_range"}});
  wrap(hook_io<close>, {{"close"}});
  wrap(hook_duplicate, {{"dup2"}, {"dup3"}});
  wrap(hook_close_many, {{"close_range"}, {"closefrom"}, {"pclose"}});
  wrap(hook_close_directory, {{"closedir"}});
  wrap(hook_prctl, {{"prctl"}});
  StreamMethod<read>::wrap(object, "_IO_file_read");
  StreamMethod<write>::wrap(object, "_IO_file_write");
  StreamMethod<close>::wrap(object, "_IO_file_close");
}

}  // namespace pintick::profiler
