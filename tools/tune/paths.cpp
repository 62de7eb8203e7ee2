#include "tune/paths.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

namespace pintick::tools::tune {

namespace fs = std::filesystem;

namespace {

// What parts a path from the rest of an argument: a list, a quoted command, or NAME=PATH.
constexpr const char* path_delimiters = " \t\n=:,;'\"<>()&|";

// A shell's $PWD keeps the links that the kernel's name for the directory has resolved.
std::vector<std::string> list_working_directory_names() {
  std::vector<std::string> names = {fs::current_path().string()};
  const char* shell = std::getenv("PWD");
  std::error_code ignored;
  if (shell && *shell == '/' && shell != names[0] && fs::equivalent(shell, ".", ignored))
    names.emplace_back(shell);
  return names;
}

// Where the path starts in "PATH", "--option=PATH" or "-oPATH".
std::size_t find_path_start(const std::string& argument) {
  if (argument.find('=') < argument.find('/')) return argument.find('=') + 1;
  return argument.size() > 2 && argument[0] == '-' && is_letter(argument[1]) &&
                 argument.find('/') != std::string::npos
             ? 2
             : 0;
}

// Whether the working directory's `name` stands at this place as a whole path, or as its start.
bool has_directory_at(const std::string& argument, std::size_t at, const std::string& name) {
  if (argument.compare(at, name.size(), name) != 0) return false;
  const std::string before = argument.substr(0, at);
  const std::string rest = argument.substr(at + name.size());
  const std::string below = rest.substr(0, rest.find_first_of(path_delimiters));
  return before.find_first_of("/.", before.find_last_of(path_delimiters) + 1) ==
             std::string::npos &&
         (below.empty() || (below[0] == '/' && is_contained_path('.' + below)));
}

std::string replace_working_directory(const std::string& directory, const std::string& argument) {
  const std::vector<std::string> names = list_working_directory_names();
  std::string out;
  for (std::size_t at = 0; at < argument.size();) {
    const auto name = std::ranges::find_if(names, [&](const std::string& one) {
      return one != "/" && has_directory_at(argument, at, one);
    });
    out += name == names.end() ? argument.substr(at, 1) : directory;
    at += name == names.end() ? 1 : name->size();
  }
  return out;
}

// Programs and libraries are looked up there, and nothing is written.
bool is_search_variable(const std::string& name) {
  return (name.ends_with("PATH") && !name.ends_with("_PATH")) ||
         contains_any(name, {"LIBRARY_PATH", "PLUGIN_PATH", "PREFIX_PATH", "LD_PRELOAD"});
}

}  // namespace

bool is_contained_path(const std::string& path) {
  const fs::path normal = fs::path(path).lexically_normal();
  return normal.is_relative() && (normal.empty() || *normal.begin() != "..");
}

std::string make_working_relative_path(const std::string& path) {
  for (const fs::path directory : list_working_directory_names()) {
    std::string relative =
        (directory / path).lexically_normal().lexically_relative(directory).string();
    if (relative.size() > 1 && relative.back() == '/') relative.pop_back();
    if (!path.empty() && is_contained_path(relative)) return relative;
  }
  return "";
}

std::string find_file_in_argument(const std::string& argument) {
  std::error_code ignored;
  for (const std::string& path : {argument, argument.substr(find_path_start(argument))}) {
    if (fs::is_regular_file(path, ignored)) return path;
  }
  return "";
}

std::string translate_argument(const std::string& directory, const std::string& argument) {
  std::string replaced = replace_working_directory(directory, argument);
  if (replaced != argument) return replaced;
  const std::string option = argument.substr(0, find_path_start(argument));
  const std::string path = argument.substr(option.size());
  if (is_contained_path(path)) return argument;
  const std::string own = make_working_relative_path(path);
  if (!own.empty())
    return tools::format("{}{}/{}{}", option, directory, own, path.back() == '/' ? "/" : "");
  return option + fs::absolute(path).string();
}

Tags translate_environment(const std::string& directory) {
  Tags changed;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    const std::string name = variable.substr(0, variable.find('='));
    const std::string value = variable.substr(std::min(name.size() + 1, variable.size()));
    if (!value.starts_with("/") || name == "HOME" || is_search_variable(name)) continue;
    std::error_code ignored;
    const std::string own =
        fs::equivalent(value, ".", ignored) ? "." : make_working_relative_path(value);
    const fs::path copy = own == "." ? fs::path(directory) : fs::path(directory) / own;
    // What --input left out, such as an installation, is found only where it is.
    if (own.empty() || (fs::exists(value, ignored) && !fs::exists(copy, ignored))) continue;
    changed.set(name, copy.string() + (value.back() == '/' ? "/" : ""));
  }
  return changed;
}

}  // namespace pintick::tools::tune
