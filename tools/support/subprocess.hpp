#pragma once

#include <expected>
#include <span>
#include <string>
#include <vector>

// Finds, quotes and runs other programs.
namespace pintick::tools {

// The shell's exit status for a command that cannot be executed.
inline constexpr int cannot_execute_status = 127;

// The absolute path of the program `name`, searched in PATH as by a shell. Empty if there is none.
std::string find_program(const std::string& name);

// `arguments` as one printable line for a POSIX shell, whatever bytes they hold.
std::string format_command_line(const std::vector<std::string>& arguments);

// The null-terminated argv or envp for `strings`, which must outlive it.
std::vector<char*> make_pointer_array(std::span<const std::string> strings);

// A status from waitpid as a shell gives it: 128 plus the number of a fatal signal.
int decode_wait_status(int wait_status);

// Runs a command to its end, with /dev/null as standard input and each NAME=VALUE of `assignments`
// in its environment. Returns its standard output and error together, or its non-zero exit status.
std::expected<std::string, int> capture_output(const std::vector<std::string>& arguments,
                                               std::vector<std::string> assignments = {});

struct SharedLibrary {
  std::string name;  // As in DT_NEEDED.
  std::string path;  // Empty if the dynamic linker does not find it.
};

// The libraries that the dynamic linker loads for `program`, directly or not. None of their code
// runs. Empty for a script or a static executable.
std::vector<SharedLibrary> list_shared_libraries(const std::string& program);

// The same for a new process of this executable with `library` preloaded. Empty on failure.
std::vector<SharedLibrary> list_shared_libraries_with_preload(const std::string& library);

}  // namespace pintick::tools
