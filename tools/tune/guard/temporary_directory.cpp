#include "tune/guard/temporary_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"

namespace pintick::tools::tune {

SharedTemporaryDirectory::SharedTemporaryDirectory(std::string path) : path_(std::move(path)) {
  const auto make_error = [&](int cause) {
    return Error(
        tools::format("cannot create the trial's temporary directory {}: {}; set TMPDIR to a "
                      "directory that is writable on all nodes",
                      text::quoted(path_), std::strerror(cause)));
  };
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), ignored);
  // A rank that has ended already may remove it between these steps.
  for (struct stat status{}; status.st_nlink == 0;) {
    if (mkdir(path_.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw make_error(errno);
    lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!lock_ && errno == ENOENT) continue;
    if (!lock_) throw make_error(errno);
    flock(lock_.get(), LOCK_SH);
    if (fstat(lock_.get(), &status) != 0) throw make_error(errno);
    if (status.st_uid != geteuid()) throw make_error(EPERM);
  }
}

void SharedTemporaryDirectory::release() {
  std::error_code ignored;
  if (lock_ && flock(lock_.get(), LOCK_EX | LOCK_NB) == 0)
    std::filesystem::remove_all(path_, ignored);
  lock_ = Descriptor();
}

}  // namespace pintick::tools::tune
