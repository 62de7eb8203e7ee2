#include "tune/workspace.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/os/files/write_file.hpp"
#include "support/format.hpp"

namespace pintick::tools::tune {

namespace fs = std::filesystem;

namespace {

// Past these, copying for each trial takes seconds, and the directory holds more than inputs.
constexpr std::uintmax_t max_input_bytes = std::uintmax_t{256} << 20;
constexpr std::size_t max_input_files = 10'000;

// A link to the directory that holds it, or to one above, would be copied without end.
bool links_to_ancestor(const fs::path& path) {
  if (!fs::is_symlink(path)) return false;
  const fs::path holder = fs::canonical(fs::absolute(path).parent_path());
  return is_contained_path(holder.lexically_relative(fs::canonical(path)).string());
}

}  // namespace

Inputs::Inputs(const std::vector<std::string>& named, const std::vector<std::string>& excluded) {
  for (const std::string& path : excluded) excluded_.insert(make_working_relative_path(path));
  bool whole_directory = true;
  for (const std::string& path : named) {
    const std::string own = make_working_relative_path(path);
    if (!fs::exists(path))
      throw Error("cannot find --input " + text::quoted(path) + "; check its path");
    if (!own.empty()) add(own, false);
    whole_directory = whole_directory && own.empty();
  }
  if (whole_directory) add(".", true);
}

void Inputs::add_if_inside(const std::string& file) {
  const std::string own = make_working_relative_path(file);
  if (!own.empty()) add(own, false);
}

void Inputs::add(const fs::path& path, bool limited) {
  std::error_code ignored;
  const bool directory = fs::is_directory(path, ignored);
  if (excluded_.contains(path) || (!directory && !fs::is_regular_file(path, ignored)) ||
      access(path.c_str(), R_OK) != 0) {
    return;
  }
  if (directory && links_to_ancestor(path)) return;
  if (paths_.insert(path).second && !directory) bytes_ += fs::file_size(path);
  if (limited && (bytes_ > max_input_bytes || paths_.size() > max_input_files)) {
    throw Error("each trial gets a copy of this directory, and it holds more than " +
                (bytes_ > max_input_bytes ? text::bytes(static_cast<double>(max_input_bytes))
                                          : text::count(max_input_files, "file")) +
                "; which inputs does the program need? Name each with --input");
  }
  if (!directory) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const fs::path name = entry.path().filename();
    if (name != ".git" && name != default_directory) add(entry.path().lexically_normal(), limited);
  }
}

void Inputs::copy_to(const fs::path& directory, const Files& edited) const {
  fs::remove_all(directory);
  fs::create_directories(directory);
  for (const fs::path& path : paths_) {
    const fs::path copy = directory / path;
    if (fs::is_directory(path)) {
      fs::create_directories(copy);
    } else if (fs::exists(path)) {  // An editor's scratch file may have gone since.
      fs::create_directories(copy.parent_path());
      fs::copy_file(path, copy);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    }
  }
  write_files(directory, edited);
}

void write_files(const fs::path& directory, const Files& files) {
  for (const auto& [path, content] : files) {
    fs::create_directories((directory / path).parent_path());
    write_file((directory / path).string(), content);
  }
}

void check_trial_directory(const fs::path& directory) {
  std::error_code ignored;
  const bool has_inputs = !make_working_relative_path(directory.string()).empty() &&
                          fs::is_directory(directory, ignored) &&
                          !fs::is_empty(directory, ignored) &&
                          !fs::exists(directory / "lock", ignored);
  if (!has_inputs && !fs::equivalent(directory, ".", ignored)) return;
  throw Error(tools::format(
      "--folder {} holds your own files, which no trial would get; give a new directory, such as "
      "{}",
      text::quoted(directory.string()), text::quoted((directory / "trials").string())));
}

DirectoryLock::DirectoryLock(const fs::path& directory) {
  std::error_code failure;
  fs::create_directories(directory, failure);
  descriptor_ = Descriptor(open((directory / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!descriptor_) {
    throw Error(tools::format("cannot write in {}: {}; give --folder another path for the trials",
                              text::quoted(directory.string()),
                              failure ? failure.message() : std::strerror(errno)));
  }
  // Some cluster file systems have no locks, which is no reason to refuse.
  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  throw Error("another pintick tune is using " + text::quoted(directory.string()) +
              "; wait for it, or give --folder another path");
}

}  // namespace pintick::tools::tune
