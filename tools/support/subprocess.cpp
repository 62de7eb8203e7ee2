#include "support/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string_view>
#include <utility>

#include "pintick/base/text.hpp"
#include "support/descriptor.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

// printf writes what cannot be shown or pasted, in any POSIX shell. Command substitution drops
// trailing newlines, so only those need the $'' of newer shells.
std::string quote_argument(const std::string& argument) {
  if (text::printable(argument) == argument) return text::shell_word(argument);
  const std::size_t length = argument.find_last_not_of('\n') + 1;
  std::string format;
  for (const char c : argument.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain =
        byte >= ' ' && byte <= '~' && !std::strchr("%\\'!", c) && !(c == '-' && format.empty());
    format += is_plain    ? std::string(1, c)
              : c == '\n' ? "\\n"
              : c == '\t' ? "\\t"
                          : tools::format("\\{:03o}", byte);
  }
  std::string quoted = "\"$(printf '" + format + "')\"";
  for (std::size_t i = length; i < argument.size(); ++i) quoted += "$'\\n'";
  return quoted;
}

// `assignments`, and then the variables of this process that they do not replace.
std::vector<std::string> make_environment(std::vector<std::string> assignments) {
  const auto assignment_count = std::ssize(assignments);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view prefix(*entry, std::strcspn(*entry, "="));
    const auto replaces_entry = [&](const std::string& assignment) {
      return assignment.starts_with(prefix) && assignment[prefix.size()] == '=';
    };
    if (std::none_of(assignments.begin(), assignments.begin() + assignment_count, replaces_entry))
      assignments.emplace_back(*entry);
  }
  return assignments;
}

// Returns the child's id, or -1.
pid_t spawn_process(std::span<const std::string> arguments,
                    std::span<const std::string> environment, const Descriptor& output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child = -1;
  const int error =
      posix_spawnp(&child, arguments[0].c_str(), &actions, nullptr,
                   make_pointer_array(arguments).data(), make_pointer_array(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? child : -1;
}

std::string read_to_end(const Descriptor& input) {
  std::string content;
  char buffer[4096];
  for (;;) {
    const ssize_t byte_count = TEMP_FAILURE_RETRY(::read(input.get(), buffer, sizeof buffer));
    if (byte_count <= 0) return content;
    content.append(buffer, static_cast<std::size_t>(byte_count));
  }
}

// A library's line is "NAME => PATH (0xADDRESS)" or "NAME => not found".
std::vector<SharedLibrary> parse_library_list(const std::string& output) {
  constexpr std::string_view arrow = " => ";
  std::vector<SharedLibrary> libraries;
  for (const std::string& line : text::split(output, '\n')) {
    const std::size_t name_end = line.find(arrow);
    if (name_end == std::string::npos) continue;
    const std::string target = line.substr(name_end + arrow.size());
    const std::size_t path_end = target.rfind(" (0x");
    libraries.push_back({text::trim(line.substr(0, name_end)),
                         path_end == std::string::npos ? "" : target.substr(0, path_end)});
  }
  return libraries;
}

}  // namespace

std::string find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  const bool searched = name.find('/') == std::string::npos;
  for (const std::string& directory : text::split(searched && path ? path : "", ':')) {
    const std::filesystem::path file = std::filesystem::current_path() / directory / name;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0)
      return file.string();
  }
  return "";
}

std::string format_command_line(const std::vector<std::string>& arguments) {
  std::string line;
  for (const std::string& argument : arguments)
    line += (line.empty() ? "" : " ") + quote_argument(argument);
  return line;
}

std::vector<char*> make_pointer_array(std::span<const std::string> strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int decode_wait_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

std::expected<std::string, int> capture_output(const std::vector<std::string>& arguments,
                                               std::vector<std::string> assignments) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return std::unexpected(cannot_execute_status);
  const Descriptor read_end(ends[0]);
  Descriptor write_end(ends[1]);
  const pid_t child = spawn_process(arguments, make_environment(std::move(assignments)), write_end);
  write_end = Descriptor();
  if (child < 0) return std::unexpected(cannot_execute_status);
  std::string output = read_to_end(read_end);
  int wait_status = 0;
  // If SIGCHLD is ignored there is no status, and the output counts.
  TEMP_FAILURE_RETRY(waitpid(child, &wait_status, 0));
  if (wait_status != 0) return std::unexpected(decode_wait_status(wait_status));
  return output;
}

std::vector<SharedLibrary> list_shared_libraries(const std::string& program) {
  // With LD_TRACE_LOADED_OBJECTS instead of ldd, a static executable would run.
  return parse_library_list(capture_output({"ldd", program}).value_or(""));
}

std::vector<SharedLibrary> list_shared_libraries_with_preload(const std::string& library) {
  if (library.find_first_of(" :") != std::string::npos) return {};  // LD_PRELOAD's separators.
  return parse_library_list(
      capture_output({"/proc/self/exe"}, {"LD_TRACE_LOADED_OBJECTS=1", "LD_PRELOAD=" + library})
          .value_or(""));
}

}  // namespace pintick::tools
