// file_calls [signal-stack|early-seccomp|late-seccomp]: makes a known number of calls on each of
// some files.
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static char buffer[100];

static void require(int condition) {
  if (!condition) abort();
}

static int create_file(const char* path) {
  const int descriptor = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
  require(descriptor >= 0);
  return descriptor;
}

// The open, 10 writes of each of three kinds, 5 reads, fsync and close.
__attribute__((noinline)) static void use_descriptor(void) {
  const int descriptor = create_file("plain");
  const struct iovec part = {buffer, sizeof buffer};
  for (int i = 0; i < 10; ++i) {
    require(write(descriptor, buffer, sizeof buffer) == sizeof buffer);
    require(writev(descriptor, &part, 1) == sizeof buffer);
    require(pwrite(descriptor, buffer, sizeof buffer, 0) == sizeof buffer);
  }
  for (int i = 0; i < 5; ++i) require(pread(descriptor, buffer, 7, 0) == 7);
  require(fsync(descriptor) == 0 && close(descriptor) == 0);
}

// The open, 20 writes and the close.
__attribute__((noinline)) static void use_stream(void) {
  FILE* file = fopen("stream", "w");
  require(file != NULL);
  for (int i = 0; i < 20; ++i) require(fputs("abc", file) >= 0 && fflush(file) == 0);
  require(fclose(file) == 0);
}

// A descriptor changes its file by dup2, and becomes a pipe after close.
static void reuse_descriptors(void) {
  const int first = create_file("first");
  const int second = create_file("second");
  require(write(first, buffer, 1) == 1 && dup2(second, first) == first);
  require(write(first, buffer, 20) == 20 && close(first) == 0 && close(second) == 0);
  int ends[2];
  require(pipe(ends) == 0 && write(ends[1], buffer, 50) == 50 && read(ends[0], buffer, 50) == 50);
}

static void keep_errno(void) {
  require(open("missing", O_RDONLY) == -1 && errno == ENOENT);
  const int descriptor = create_file("errno");
  errno = EDOM;
  require(write(descriptor, buffer, 1) == 1 && errno == EDOM);
}

// A child is timed from 20 ms after its first call.
static void write_in_child(void) {
  const int descriptor = create_file("shared");
  if (fork() == 0) {
    require(write(descriptor, buffer, 0) == 0 && usleep(30000) == 0);
    require(write(descriptor, buffer, 30) == 30);
    _exit(0);
  }
  int status = 0;
  require(wait(&status) > 0 && status == 0 && write(descriptor, buffer, 4) == 4);
}

static void forbid_attaching(void) {
  struct sock_filter instructions[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_shmget, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {sizeof instructions / sizeof *instructions, instructions};
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

static volatile size_t handler_stack_address;

static void write_message(int number) {
  require(write(STDERR_FILENO, buffer, 0) == 0 && number == SIGUSR1);
}

static void skip_message(int number) {
  handler_stack_address = (size_t)__builtin_frame_address(0);
  require(number == SIGUSR1);
}

// The first I/O call comes from a handler that has 1 KiB of stack left, above a guard page.
static void write_on_signal_stack(void) {
  const size_t page_bytes = (size_t)getpagesize();
  char* memory =
      mmap(NULL, 9 * page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED && mprotect(memory, page_bytes, PROT_NONE) == 0);
  stack_t stack = {.ss_sp = memory + page_bytes, .ss_size = 8 * page_bytes};
  struct sigaction action = {.sa_handler = skip_message, .sa_flags = SA_ONSTACK};
  require(sigaltstack(&stack, NULL) == 0 && sigaction(SIGUSR1, &action, NULL) == 0 &&
          raise(SIGUSR1) == 0);
  stack.ss_size -= handler_stack_address - (size_t)stack.ss_sp - 1024;
  action.sa_handler = write_message;
  require(sigaltstack(&stack, NULL) == 0 && sigaction(SIGUSR1, &action, NULL) == 0 &&
          raise(SIGUSR1) == 0);
}

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
  if (strcmp(mode, "signal-stack") == 0) write_on_signal_stack();
  if (strcmp(mode, "early-seccomp") == 0) forbid_attaching();
  use_descriptor();
  if (strcmp(mode, "late-seccomp") == 0) forbid_attaching();
  use_stream();
  reuse_descriptors();
  keep_errno();
  write_in_child();
  return 0;
}
