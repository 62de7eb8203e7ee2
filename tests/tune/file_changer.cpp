// A static program that changes files through raw system calls.
//   file_changer list
//   file_changer OPERATION DIRECTORY   ignores any error; DIRECTORY holds `file` and `empty/`
//   file_changer verify OPERATION DIRECTORY   exits with 1 on an error
//   file_changer read DIRECTORY   reads `file` as a Fortran program does
//   file_changer without-seccomp COMMAND...   runs COMMAND as on a kernel without seccomp()
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/openat2.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace {

struct Paths {
  std::string directory;
  std::string file = directory + "/file";
  std::string absent = directory + "/absent";
  int descriptor = open(directory.c_str(), O_PATH);
};

struct Operation {
  std::string name;
  long (*apply)(const Paths&);  // Negative on an error.
};

long write_to(long descriptor) { return write(static_cast<int>(descriptor), "trial\n", 6); }
long write_to(const std::string& path, int flags = O_WRONLY) {
  return write_to(open(path.c_str(), flags, 0666));
}

const std::vector<Operation> operations = {
    {"write", [](const Paths& p) { return write_to(p.file); }},
    {"update", [](const Paths& p) { return write_to(p.file, O_RDWR); }},
    {"create", [](const Paths& p) { return write_to(p.absent, O_WRONLY | O_CREAT); }},
    {"open_truncating",
     [](const Paths& p) -> long { return open(p.file.c_str(), O_RDONLY | O_TRUNC); }},
    {"openat", [](const Paths& p) { return write_to(openat(p.descriptor, "file", O_WRONLY)); }},
    {"openat2",
     [](const Paths& p) {
       const open_how how{O_WRONLY, 0, RESOLVE_IN_ROOT};
       return write_to(syscall(SYS_openat2, p.descriptor, "/../file", &how, sizeof how));
     }},
    {"chdir",
     [](const Paths& p) { return fchdir(p.descriptor) != 0 ? -1 : write_to("empty/../file"); }},
    {"through_symlink",
     [](const Paths& p) { return symlink(p.file.c_str(), "link") != 0 ? -1 : write_to("link"); }},
    {"through_dangling_symlink",
     [](const Paths& p) {
       return symlink(p.absent.c_str(), "link") != 0 ? -1 : write_to("link", O_WRONLY | O_CREAT);
     }},
    {"through_hard_link",
     [](const Paths& p) { return link(p.file.c_str(), "link") != 0 ? -1 : write_to("link"); }},
    {"through_proc",
     [](const Paths& p) {
       return write_to("/dev/fd/" + std::to_string(open(p.file.c_str(), O_RDONLY)));
     }},
    {"thread",
     [](const Paths& p) {
       long result = 0;
       std::thread([&] { result = write_to(p.file); }).join();
       return result;
     }},
    {"truncate", [](const Paths& p) -> long { return truncate(p.file.c_str(), 0); }},
    {"unlink", [](const Paths& p) -> long { return unlink(p.file.c_str()); }},
    {"rmdir", [](const Paths& p) -> long { return unlinkat(p.descriptor, "empty", AT_REMOVEDIR); }},
    {"mkdir", [](const Paths& p) -> long { return mkdir(p.absent.c_str(), 0777); }},
    {"mkfifo", [](const Paths& p) -> long { return mkfifo(p.absent.c_str(), 0666); }},
    {"symlink", [](const Paths& p) -> long { return symlink("file", p.absent.c_str()); }},
    {"rename_from", [](const Paths& p) -> long { return rename(p.file.c_str(), "taken"); }},
    {"rename_to",
     [](const Paths& p) -> long {
       write_to("own", O_WRONLY | O_CREAT);
       return rename("own", p.file.c_str());
     }},
    {"chmod", [](const Paths& p) -> long { return chmod(p.file.c_str(), 0600); }},
    {"fchmod", [](const Paths& p) -> long { return fchmod(open(p.file.c_str(), O_RDONLY), 0600); }},
    {"chown", [](const Paths& p) -> long { return chown(p.file.c_str(), getuid(), getgid()); }},
    {"futimens",
     [](const Paths& p) -> long { return futimens(open(p.file.c_str(), O_RDONLY), nullptr); }},
    {"setxattr",
     [](const Paths& p) -> long {
       return setxattr(p.file.c_str(), "user.trial", "1", 1, 0) == 0 || errno == ENOTSUP ? 0 : -1;
     }},
    {"bind",
     [](const Paths& p) -> long {
       const sockaddr_un address{AF_UNIX, "absent"};
       if (fchdir(p.descriptor) != 0) return -1;
       return bind(socket(AF_UNIX, SOCK_STREAM, 0), reinterpret_cast<const sockaddr*>(&address),
                   sizeof address);
     }},
};

// As Fortran's OPEN does without ACTION.
int read_after_update_attempt(const Paths& paths) {
  int descriptor = open(paths.file.c_str(), O_RDWR | O_CREAT, 0666);
  if (descriptor < 0 && errno == EACCES) descriptor = open(paths.file.c_str(), O_RDONLY);
  char byte = 0;
  return read(descriptor, &byte, 1) == 1 ? 0 : 1;
}

int exec_without_seccomp(char** command) {
  sock_filter program[] = {{BPF_LD | BPF_W | BPF_ABS, 0, 0, 0},
                           {BPF_JMP | BPF_JEQ, 0, 1, SYS_seccomp},
                           {BPF_RET, 0, 0, SECCOMP_RET_ERRNO | ENOSYS},
                           {BPF_RET, 0, 0, SECCOMP_RET_ALLOW}};
  const sock_fprog filter{std::size(program), program};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0) execvp(command[0], command);
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.at(0) == "without-seccomp") return exec_without_seccomp(argv + 2);
  if (arguments[0] == "read") return read_after_update_attempt({arguments.back()});
  const bool verifies = arguments[0] == "verify";
  for (const Operation& operation : operations) {
    if (arguments[0] == "list") std::puts(operation.name.c_str());
    if (operation.name != arguments.at(verifies ? 1 : 0)) continue;
    return operation.apply({arguments.back()}) < 0 && verifies ? 1 : 0;
  }
  return verifies ? 1 : 0;
}
