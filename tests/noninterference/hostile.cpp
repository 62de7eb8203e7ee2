// Correct MPI programs that do what a tool does not expect, chosen by the first argument. All that
// they observe goes to standard output or to a file, for hostile.sh to compare.

#include <fcntl.h>
#include <mpi.h>
#include <pintick/region.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>

namespace {

int rank = 0;

void say(const std::string& what, long value) {
  std::printf("rank %d: %s %ld\n", rank, what.c_str(), value);
  std::fflush(stdout);
}

void start(int threading = MPI_THREAD_SINGLE) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, threading, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

void sum() {
  PINTICK_REGION("sum");
  int value = 21;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  say("sum", value);
}

void finish() {
  sum();
  MPI_Finalize();
}

// Left in stdio's buffer, so that the file is empty if the process dies on its way out.
void leave_result_buffered(std::FILE* file = nullptr) {
  if (file == nullptr) file = std::fopen(("result" + std::to_string(rank)).c_str(), "w");
  std::fputs("42\n", file);
}

template <class Handle>
void throw_error(Handle*, int*, ...) {
  throw std::runtime_error("MPI error");
}

std::jmp_buf recovery;
void jump_back(MPI_Comm*, int*, ...) { std::longjmp(recovery, 1); }

int handled = 0;
void count_error(MPI_Comm*, int*, ...) { ++handled; }

void on_errors(MPI_Comm_errhandler_function* function) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(function, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
}

int send_to_nobody() { return MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD); }

void exception_from_send() {
  start();
  on_errors(throw_error<MPI_Comm>);
  try {
    if (rank == 1) send_to_nobody();
  } catch (const std::runtime_error&) {
    say("caught", 1);
  }
  finish();
}

void exception_from_file() {
  start();
  MPI_Errhandler handler;
  MPI_File_create_errhandler(throw_error<MPI_File>, &handler);
  MPI_File_set_errhandler(MPI_FILE_NULL, handler);
  MPI_File file;
  try {
    if (rank == 0) MPI_File_open(MPI_COMM_SELF, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  } catch (const std::runtime_error&) {
    say("caught", 1);
  }
  finish();
}

// Deeper in the stack than the call that was left, as a call inside that one would be.
void finish_deep(int levels) {
  volatile char untouched[4096];
  if (levels > 0) finish_deep(levels - 1);
  if (levels == 0) finish();
  untouched[0] = 0;
  static_cast<void>(untouched);
}

void long_jump() {
  start();
  on_errors(jump_back);
  if (setjmp(recovery) != 0) {
    say("recovered", 1);
  } else if (rank == 1) {
    send_to_nobody();
  }
  finish_deep(4);
}

void error_codes() {
  start();
  on_errors(count_error);
  const auto check = [](const char* call, int code) {
    int kind = 0;
    MPI_Error_class(code, &kind);
    say(call + (" after " + std::to_string(handled)), kind);
  };
  int value = 0;
  const auto receive = [&](int count, MPI_Datatype type, int source, int tag, MPI_Comm comm) {
    check("receive", MPI_Recv(&value, count, type, source, tag, comm, MPI_STATUS_IGNORE));
  };
  check("send", send_to_nobody());
  receive(1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  receive(1, MPI_INT, 1 - rank, -7, MPI_COMM_WORLD);
  receive(-1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  receive(1, MPI_DATATYPE_NULL, 1 - rank, 0, MPI_COMM_WORLD);
  receive(1, MPI_INT, 0, 0, MPI_COMM_NULL);
  check("barrier", MPI_Barrier(MPI_COMM_NULL));
  check("broadcast", MPI_Bcast(&value, 1, MPI_INT, 99, MPI_COMM_WORLD));
  finish();
  say("handled", handled);
}

void set_attribute(MPI_Comm comm, MPI_Comm_delete_attr_function* on_delete) {
  const auto on_copy = [](MPI_Comm, int, void*, void*, void*, int* keep) {
    say("copied", 1);
    *keep = 0;
    return MPI_SUCCESS;
  };
  int key = 0;
  MPI_Comm_create_keyval(on_copy, on_delete, &key, nullptr);
  MPI_Comm_set_attr(comm, key, nullptr);
}

// Rank 1 cannot reach MPI_Finalize until rank 0 is inside it, as when a library cleans up there.
void attributes() {
  start();
  set_attribute(MPI_COMM_WORLD, MPI_COMM_NULL_DELETE_FN);
  set_attribute(MPI_COMM_SELF, [](MPI_Comm, int, void*, void*) {
    return rank == 0 ? MPI_Send(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD) : MPI_SUCCESS;
  });
  sum();
  int value = 7;
  if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  say("received", value);
  MPI_Finalize();
}

void finalize_at_exit() {
  static const struct Environment {
    ~Environment() { finish(); }
  } environment;
  start();
}

void change_folder() {
  ::mkdir("inner", 0777);
  say("moved", ::chdir("inner"));
  start();
  leave_result_buffered();
  finish();
}

void fork_children() {
  start();
  sum();
  const pid_t child = ::fork();
  if (child == 0) std::exit(3);
  int status = 0;
  ::waitpid(child, &status, 0);
  say("child", status);
  say("shell", std::system("exit 4"));
  MPI_Finalize();
}

void own_signal_handlers() {
  static volatile std::sig_atomic_t seen = 0;
  static struct sigaction earlier;
  std::signal(SIGUSR1, [](int) { seen = seen + 1; });
  start();
  sum();
  struct sigaction chaining{};
  chaining.sa_flags = SA_SIGINFO;
  chaining.sa_sigaction = [](int number, siginfo_t* info, void* context) {
    seen = seen + 10;
    if (earlier.sa_handler != SIG_DFL) earlier.sa_sigaction(number, info, context);
  };
  ::sigaction(SIGTERM, &chaining, &earlier);
  for (const int number : {SIGUSR1, SIGTERM, SIGUSR1}) std::raise(number);
  say("signals", seen);
  MPI_Finalize();
}

std::FILE* result_as_descriptor_2() {
  ::close(STDERR_FILENO);
  std::FILE* file = std::fopen("result", "a");
  say("descriptor", ::fileno(file));
  return file;
}

void close_early() {
  leave_result_buffered(result_as_descriptor_2());
  start();
  finish();
}

void close_late() {
  start();
  leave_result_buffered(result_as_descriptor_2());
  finish();
}

void close_everything() {
  start();
  finish();
  for (int descriptor = 0; descriptor < 1024; ++descriptor) ::close(descriptor);
  for (int i = 0; i < 300; ++i) ::open("result", O_WRONLY | O_CREAT | O_APPEND, 0666);
}

void plain() {
  start();
  leave_result_buffered();
  finish();
}

// Enough to fill stdio's buffer a few times, and end within a line.
void print_lines() {
  start();
  std::setvbuf(stdout, nullptr, _IOFBF, 0);
  sum();
  for (int line = 0; line < 1000; ++line) std::printf("energy %d = -15.84452722\n", line);
  MPI_Finalize();
}

void limit_file_size() {
  start();
  leave_result_buffered();
  sum();
  const rlimit small{100, 100};
  ::setrlimit(RLIMIT_FSIZE, &small);
  MPI_Finalize();
}

void trap_floating_point() {
  start();
  sum();
  std::feclearexcept(FE_ALL_EXCEPT);
  ::feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  MPI_Finalize();
  say("flags", std::fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT));
  say("traps", ::fegetexcept());
}

// The first message that arrives must be the application's.
void any_message() {
  start();
  const int own = 100 + rank;
  int value = 0;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(&own, 1, MPI_INT, 1 - rank, 5, MPI_COMM_WORLD, &requests[1]);
  // A blocking call would spin for all the seconds in which the other rank looks for this one.
  for (int done = 0; done == 0; ::usleep(1000)) MPI_Testall(2, requests, &done, statuses);
  say("received with tag " + std::to_string(statuses[0].MPI_TAG), value);
  finish();
}

std::thread start_listener() {
  start(MPI_THREAD_MULTIPLE);
  std::thread listener([] {
    PINTICK_REGION("listening");
    int value = 0;
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    say("heard", value);
  });
  ::usleep(100000);
  return listener;
}

// Both MPIs crash if a thread is still receiving once MPI_Finalize has run its callbacks.
void listen_until_finalize() {
  static std::thread listener = start_listener();
  set_attribute(MPI_COMM_SELF, [](MPI_Comm, int, void*, void*) {
    MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    listener.join();
    return MPI_SUCCESS;
  });
  finish();
}

void listen_until_abort() {
  start_listener().detach();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) MPI_Abort(MPI_COMM_WORLD, 9);
  for (;;) ::pause();
}

// Correct only if something handles the signals. Keeps what each of them saved.
void request_reports() {
  start();
  sum();
  pintick_report();
  std::remove("report.json");
  std::raise(SIGUSR1);
  std::rename("report.json", "first.json");
  sum();
  std::raise(SIGUSR2);
  std::rename("report.json", "second.json");
  finish();
}

void fail_at_end() {
  start();
  finish();
  std::exit(rank == 1 ? 5 : 0);
}

}  // namespace

int main(int, char** argv) {
#define PROGRAM(name) \
  {                   \
    #name, name       \
  }
  const std::map<std::string, void (*)()> programs = {PROGRAM(exception_from_send),
                                                      PROGRAM(exception_from_file),
                                                      PROGRAM(long_jump),
                                                      PROGRAM(error_codes),
                                                      PROGRAM(attributes),
                                                      PROGRAM(finalize_at_exit),
                                                      PROGRAM(change_folder),
                                                      PROGRAM(fork_children),
                                                      PROGRAM(own_signal_handlers),
                                                      PROGRAM(close_early),
                                                      PROGRAM(close_late),
                                                      PROGRAM(close_everything),
                                                      PROGRAM(plain),
                                                      PROGRAM(print_lines),
                                                      PROGRAM(limit_file_size),
                                                      PROGRAM(trap_floating_point),
                                                      PROGRAM(any_message),
                                                      PROGRAM(listen_until_finalize),
                                                      PROGRAM(listen_until_abort),
                                                      PROGRAM(request_reports),
                                                      PROGRAM(fail_at_end)};
  programs.at(argv[1])();
}
