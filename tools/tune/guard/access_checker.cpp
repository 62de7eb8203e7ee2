#include "tune/guard/access_checker.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "pintick/os/launch/environment.hpp"
#include "support/format.hpp"

namespace pintick::tools::tune {
namespace {

// Slurm's PMIx plugin creates a session directory under TmpFS, which no variable names. Its name is
// spmix_appdir_[UID_]JOB.STEP.
bool is_in_slurm_step_directory(const std::string& path) {
  const char* job = std::getenv("SLURM_JOB_ID");
  const char* step = std::getenv("SLURM_STEP_ID");
  const std::size_t start = path.find("/spmix_appdir_");
  if (!job || !step || start == std::string::npos) return false;
  return path.substr(0, path.find('/', start + 1)).ends_with(tools::format("_{}.{}", job, step));
}

// These describe the host or the job, and so differ between jobs that run the same trials.
constexpr const char* host_directories[] = {
    "/proc", "/sys", "/dev", "/run", "/etc", "/var/run", "/var/lib", "/var/spool", "/var/cache"};

std::string make_canonical(const std::string& path) {
  std::error_code error;
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(path, error);
  return error ? path : canonical.string();
}

bool is_under_any(const std::string& path, const auto& directories) {
  return std::ranges::any_of(directories,
                             [&](const auto& directory) { return is_under(path, directory); });
}

// The error of a call that would fail without the guard too, and so is no refusal. 0 if none.
int predict_error(const ResolvedPath& target, PathEffect effect, std::uint64_t flags) {
  const bool opens = effect == PathEffect::open;
  const bool may_create =
      effect == PathEffect::create || effect == PathEffect::replace || (opens && (flags & O_CREAT));
  if (!target.exists && !may_create) return ENOENT;
  if (target.exists && (effect == PathEffect::create || (opens && may_create && (flags & O_EXCL))))
    return EEXIST;
  if (target.exists && opens && S_ISDIR(target.status.st_mode)) return EISDIR;
  if (target.exists && opens && S_ISLNK(target.status.st_mode)) return ELOOP;
  if (effect == PathEffect::modify) return 0;
  const std::string checked = opens && target.exists
                                  ? target.path
                                  : std::filesystem::path(target.path).parent_path().string();
  return access(checked.c_str(), W_OK) != 0 && (errno == EACCES || errno == EROFS) ? errno : 0;
}

}  // namespace

// One path of a call. `effect` is never `open_how`, `overwrite` or `bind`.
struct AccessChecker::Access {
  PathEffect effect;
  int directory = AT_FDCWD;
  std::string path{};
  std::uint64_t flags = 0;
  bool follows_link = false;
  bool in_root = false;
  bool is_exempt = false;  // It can neither read nor change a named file.
};

AccessChecker::AccessChecker(const GuardPolicy& policy, const std::string& temporary_directory,
                             AccessLog log)
    : trial_directory_(make_canonical(policy.trial_directory)),
      scratch_directories_{make_canonical(temporary_directory)},
      log_(std::move(log)) {
  for (const std::string& path : policy.writable) writable_.push_back(make_canonical(path));
  for (const std::string& path : policy.protected_directories)
    protected_directories_.push_back(make_canonical(path));
  for (const std::string& variable : os_detail::list_session_variables()) {
    const char* value = std::getenv(variable.c_str());
    struct stat status{};
    // Some launchers name /tmp itself.
    if (!value || stat(value, &status) != 0 || (status.st_mode & S_ISVTX) != 0) continue;
    const std::string directory = make_canonical(value);
    if (std::ranges::none_of(protected_directories_,
                             [&](const std::string& path) { return is_under(path, directory); }))
      scratch_directories_.push_back(directory);
  }
}

std::expected<AccessChecker::Access, int> AccessChecker::decode_operand(
    const Caller& caller, const seccomp_data& call, const PathOperand& operand) const {
  constexpr int none = PathOperand::no_argument;
  Access access{operand.effect};
  if (operand.directory != none) access.directory = static_cast<int>(call.args[operand.directory]);
  if (operand.flags != none) access.flags = call.args[operand.flags];
  const std::uint64_t address = operand.path == none ? 0 : call.args[operand.path];
  if (operand.effect == PathEffect::bind) {
    sockaddr_un socket{};
    const std::size_t size =
        std::min<std::size_t>(static_cast<socklen_t>(call.args[2]), sizeof socket);
    if (const int error = caller.read_memory(address, &socket, size)) return std::unexpected(error);
    access.effect = PathEffect::create;
    access.path.assign(socket.sun_path, strnlen(socket.sun_path, sizeof socket.sun_path));
    access.is_exempt = socket.sun_family != AF_UNIX || access.path.empty();
    return access;
  }
  if (operand.effect == PathEffect::open_how) {
    open_how how{};
    if (const int error = caller.read_memory(access.flags, &how, sizeof how))
      return std::unexpected(error);
    access.effect = PathEffect::open;
    access.flags = how.flags;
    access.in_root = (how.resolve & RESOLVE_IN_ROOT) != 0;
  } else if (operand.effect == PathEffect::overwrite) {
    access.effect = PathEffect::open;
    access.flags = O_WRONLY | O_CREAT | O_TRUNC;
  }
  const bool opens = access.effect == PathEffect::open;
  access.is_exempt = opens && ((access.flags & O_PATH) || (access.flags & O_TMPFILE) == O_TMPFILE);
  if (access.is_exempt) return access;

  const bool may_name_descriptor =
      operand.directory != none &&
      (access.effect == PathEffect::modify || access.effect == PathEffect::execute);
  if (address != 0 || !may_name_descriptor) {
    auto path = caller.read_path(address);
    if (!path) return std::unexpected(path.error());
    access.path = std::move(*path);
  }
  if (access.path.empty() && !may_name_descriptor) return std::unexpected(ENOENT);
  switch (operand.follow) {
    case FollowLink::always:
      access.follows_link = true;
      break;
    case FollowLink::never:
      break;
    case FollowLink::unless_nofollow_flag:
      access.follows_link = (access.flags & AT_SYMLINK_NOFOLLOW) == 0;
      break;
    case FollowLink::if_follow_flag:
      access.follows_link = (access.flags & AT_SYMLINK_FOLLOW) != 0;
      break;
  }
  if (opens &&
      ((access.flags & O_NOFOLLOW) || ((access.flags & O_CREAT) && (access.flags & O_EXCL))))
    access.follows_link = false;
  if (access.path.ends_with('/') && (opens || access.effect == PathEffect::modify))
    access.follows_link = true;
  return access;
}

int AccessChecker::check_call(const seccomp_notif& call) {
  const GuardedCall* guarded = find_guarded_call(call.data);
  const Caller caller(static_cast<pid_t>(call.pid));
  if (!guarded) {
    kill(caller.get_thread_id(), SIGKILL);  // Not even its exit call could proceed.
    return refuse(AccessKind::unsupported, "it made a 32-bit system call");
  }
  for (const auto& operand : {std::optional(guarded->first), guarded->second}) {
    if (!operand) continue;
    const auto access = decode_operand(caller, call.data, *operand);
    if (operand->effect == PathEffect::probe) {
      if (access)
        record_input(AccessKind::probed, caller.make_absolute(access->directory, access->path));
      return 0;
    }
    if (!access && access.error() == EPERM) {
      const bool only_reads =
          operand->effect == PathEffect::execute ||
          (operand->effect == PathEffect::open &&
           (call.data.args[operand->flags] & (O_ACCMODE | O_CREAT | O_TRUNC)) == 0);
      return only_reads ? 0
                        : refuse(AccessKind::unsupported,
                                 "its memory is unreadable, as that of an execute-only program is");
    }
    if (const int error = access ? check_access(caller, *access) : access.error()) return error;
  }
  return 0;
}

int AccessChecker::check_access(const Caller& caller, const Access& access) {
  if (access.is_exempt) return 0;
  const bool opens = access.effect == PathEffect::open;
  const bool keeps_content = opens && (access.flags & (O_ACCMODE | O_TRUNC)) == O_RDONLY;
  const bool updates = opens && (access.flags & (O_ACCMODE | O_TRUNC | O_APPEND)) == O_RDWR;
  const auto resolve = [&] {
    return caller.resolve(access.directory, access.path, access.follows_link, access.in_root);
  };
  if (const auto denied = denied_updates_.extract(caller.get_thread_id())) {
    const auto target = resolve();
    if (!keeps_content || !target || target->path != denied.mapped())
      return refuse(AccessKind::refused, denied.mapped());
    record_once(AccessKind::read_only, denied.mapped());
  }
  if (keeps_content || updates || access.effect == PathEffect::execute) record_read(caller, access);
  if (access.effect == PathEffect::execute || (keeps_content && !(access.flags & O_CREAT)))
    return 0;

  const auto target = resolve();
  if (!target) return target.error();
  if ((keeps_content && target->exists) || is_writable(*target, access.effect, updates)) return 0;
  // Python does without its cache of bytecode.
  if ((target->path + '/').contains("/__pycache__/")) return EACCES;
  if (const int error = predict_error(*target, access.effect, access.flags)) return error;
  if (!updates || !target->exists) return refuse(AccessKind::refused, target->path);
  denied_updates_[caller.get_thread_id()] = target->path;
  return EACCES;
}

bool AccessChecker::is_scratch_path(const std::string& path) const {
  if (is_under_any(path, scratch_directories_) || is_in_slurm_step_directory(path)) return true;
  const std::string shared_memory = "/dev/shm";
  return is_under(path, shared_memory) &&
         std::ranges::none_of(protected_directories_, [&](const std::string& directory) {
           return directory.size() > shared_memory.size() && is_under(path, directory);
         });
}

bool AccessChecker::is_writable(const ResolvedPath& target, PathEffect effect, bool updates) {
  if (is_under(target.path, trial_directory_)) return true;
  if (is_under_any(target.path, writable_)) {
    if (!updates || !target.exists) {
      record_once(AccessKind::modified, target.path);
    } else if (updated_paths_.insert(target.path).second) {
      log_.append(AccessKind::updated, get_stamp(target.path) + ' ' + target.path);
    }
    return true;
  }
  if (is_scratch_path(target.path)) return true;
  if (target.exists) {
    const mode_t mode = target.status.st_mode;
    // A pipe, a socket, a memfd or a deleted file.
    if (!target.path.starts_with('/') || target.status.st_nlink == 0) return true;
    if ((effect == PathEffect::open || (effect == PathEffect::modify && S_ISCHR(mode))) &&
        (S_ISCHR(mode) || S_ISBLK(mode) || S_ISFIFO(mode) || S_ISSOCK(mode)))
      return true;
  }
  constexpr unsigned long message_queue_magic = 0x19800202;
  constexpr unsigned long kernel_file_systems[] = {PROC_SUPER_MAGIC, SYSFS_MAGIC, HUGETLBFS_MAGIC,
                                                   DEVPTS_SUPER_MAGIC, message_queue_magic};
  return std::ranges::contains(kernel_file_systems, get_file_system_type(target.file));
}

void AccessChecker::record_read(const Caller& caller, const Access& access) {
  std::string path = caller.make_absolute(access.directory, access.path);
  if (!seen_paths_.insert(path).second) return;
  // tune cannot follow a link in the trial's directory later, when that is gone.
  if (!access.path.starts_with('/') || is_under(path, trial_directory_)) {
    if (const auto target = caller.resolve(access.directory, access.path, true)) {
      path = target->path;
      for (const std::string& link : target->links) record_input(AccessKind::probed, link);
    }
  }
  record_input(AccessKind::read, path);
  // The kernel loads a script's interpreter without a system call.
  if (is_under(path, trial_directory_)) record_input(AccessKind::read, caller.get_executable());
}

void AccessChecker::record_input(AccessKind kind, const std::string& path) {
  if (!path.starts_with('/') || is_scratch_path(path)) return;
  if (!is_under_any(path, host_directories) || is_under_any(path, protected_directories_))
    record_once(kind, path);
}

void AccessChecker::record_once(AccessKind kind, const std::string& text) {
  if (records_.insert(std::to_underlying(kind) + text).second) log_.append(kind, text);
}

int AccessChecker::refuse(AccessKind kind, const std::string& text) {
  has_refused_ = true;
  record_once(kind, text);
  log_.publish();
  return EACCES;
}

void AccessChecker::finish_log() {
  for (const auto& denied : denied_updates_) refuse(AccessKind::refused, denied.second);
  log_.publish();
}

}  // namespace pintick::tools::tune
