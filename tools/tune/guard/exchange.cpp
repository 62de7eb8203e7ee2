#include "tune/guard/exchange.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/files/write_file.hpp"
#include "support/format.hpp"

namespace pintick::tools::tune {
namespace {

// Both kinds of file hold records of a tag character, a text and a NUL, since a path may contain
// any other byte.
std::string format_record(char tag, const std::string& value) { return tag + value + '\0'; }

template <class Visit>
void read_records(const std::filesystem::path& path, Visit visit) {
  std::ifstream file(path, std::ios::binary);
  for (std::string record; std::getline(file, record, '\0') && !file.eof();) {
    if (!record.empty()) visit(record[0], record.substr(1));
  }
}

}  // namespace

GuardDirectory::GuardDirectory(std::filesystem::path path, const GuardPolicy& policy)
    : path_(std::move(path)), temporary_directory_(get_temporary_directory(policy)) {
  std::filesystem::remove_all(path_);
  std::filesystem::create_directories(path_);
  std::string records =
      format_record('D', policy.trial_directory) + format_record('T', policy.temporary_prefix);
  for (const std::string& entry : policy.writable) records += format_record('W', entry);
  for (const std::string& entry : policy.protected_directories)
    records += format_record('P', entry);
  write_file((path_ / "policy").string(), records);
}

GuardDirectory::~GuardDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  // A guard that was killed could not remove it.
  std::filesystem::remove_all(temporary_directory_, ignored);
}

TrialAccesses GuardDirectory::read_accesses() const {
  TrialAccesses accesses;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    if (entry.path().filename() == "policy") continue;
    read_records(entry.path(), [&](char tag, const std::string& value) {
      switch (AccessKind{tag}) {
        case AccessKind::read:
          accesses.read.insert(value);
          break;
        case AccessKind::probed:
          accesses.probed.insert(value);
          break;
        case AccessKind::updated:
          // Fortran's OPEN asks for O_RDWR even if the program only reads.
          if (const std::string path = value.substr(value.find(' ') + 1);
              value != get_stamp(path) + ' ' + path) {
            accesses.modified.insert(path);
          }
          break;
        case AccessKind::read_only:
          accesses.read_only.insert(value);
          break;
        case AccessKind::modified:
          accesses.modified.insert(value);
          break;
        case AccessKind::refused:
          accesses.refused.insert(value);
          break;
        case AccessKind::unsupported:
          accesses.unsupported.insert(value);
          break;
      }
    });
  }
  return accesses;
}

GuardPolicy load_guard_policy(const std::filesystem::path& guard_directory) {
  GuardPolicy policy;
  read_records(guard_directory / "policy", [&](char tag, const std::string& value) {
    if (tag == 'D') policy.trial_directory = value;
    if (tag == 'T') policy.temporary_prefix = value;
    if (tag == 'W') policy.writable.push_back(value);
    if (tag == 'P') policy.protected_directories.push_back(value);
  });
  if (policy.trial_directory.empty() || policy.temporary_prefix.empty()) {
    throw Error("cannot read the guard policy in " + text::quoted(guard_directory.string()) +
                "; give tune a --folder on a file system that all nodes share");
  }
  return policy;
}

AccessLog::AccessLog(const std::filesystem::path& guard_directory) {
  std::string name = (guard_directory / "accesses-XXXXXX").string();
  file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
  if (!file_) {
    throw Error(tools::format("cannot create a file in {}: {}",
                              text::quoted(guard_directory.string()), std::strerror(errno)));
  }
}

void AccessLog::append(AccessKind kind, const std::string& text) const {
  dprintf(file_.get(), "%c%s%c", std::to_underlying(kind), text.c_str(), '\0');
}

// A network file system flushes a file whenever a descriptor of it is closed.
void AccessLog::publish() const {
  const Descriptor duplicate(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
}

std::string get_temporary_directory(const GuardPolicy& policy) {
  char host[256] = {};
  gethostname(host, sizeof host - 1);
  return policy.temporary_prefix + std::string(host, std::strcspn(host, "./"));
}

std::string get_stamp(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return absent_stamp;
  return tools::format("{}:{}:{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

bool is_under(const std::string& path, const std::string& directory) {
  return path.starts_with(directory) &&
         (directory == "/" || path.size() == directory.size() || path[directory.size()] == '/');
}

}  // namespace pintick::tools::tune
