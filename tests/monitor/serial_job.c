// serial_job MODE: a program without MPI that ends in a given way, or observes its own process.
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cpu_time.h"

OWN_FRAME static void compute(void) { USE_CPU(0.1); }

OWN_FRAME static int allocate_pages(size_t mebibyte_count) {
  const size_t size = mebibyte_count << 20;
  volatile char* memory = malloc(size);
  if (memory == nullptr) return 1;
  for (size_t offset = 0; offset < size; offset += 4096) memory[offset] = 1;
  free((void*)memory);
  return 0;
}

static int reserve_memory(void) {
  void* volatile memory = malloc((size_t)1500 << 20);
  const int status = memory == nullptr;
  free(memory);
  return status;
}

// Prints its pid, and returns once the file `release` exists.
OWN_FRAME static void wait_for_release(void) {
  printf("%d\n", getpid());
  fflush(stdout);
  while (access("release", F_OK) != 0) usleep(10000);
}

static void log_signal(int number) {
  const char* line = number == SIGRTMIN       ? "counted\n"
                     : number == SIGRTMIN + 1 ? "marker\n"
                                              : "standard\n";
  if (write(STDOUT_FILENO, line, strlen(line)) < 0) _exit(1);
}

static void log_signals(void) {
  const int numbers[] = {SIGTERM, SIGUSR1, SIGHUP, SIGRTMIN, SIGRTMIN + 1};
  struct sigaction action = {.sa_handler = log_signal};
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i)
    sigaction(numbers[i], &action, nullptr);
  wait_for_release();
}

static void* exit_process(void* argument) { exit(argument != nullptr); }
static void* return_argument(void* argument) { return argument; }

// A `stack_size` of 0 selects the default.
static int run_thread(void* (*function)(void*), size_t stack_size) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  if (stack_size > 0 && pthread_attr_setstacksize(&attributes, stack_size) != 0) return 1;
  if (pthread_create(&thread, &attributes, function, nullptr) != 0) return 1;
  return pthread_join(thread, nullptr);
}

static int run_thread_in_child(void) {
  if (fork() == 0) exit(run_thread(return_argument, 0));
  int status = 0;
  return wait(&status) < 0 || status != 0;
}

#ifdef LARGE_TLS
static _Thread_local volatile char scratch_array[64 << 20];

static void print_peak_kibibytes(void) {
  scratch_array[0] = 1;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%ld\n", usage.ru_maxrss);
}
#endif

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
#ifdef LARGE_TLS
  print_peak_kibibytes();
#endif
  if (strcmp(mode, "small_stack") == 0) return run_thread(exit_process, (size_t)PTHREAD_STACK_MIN);
  if (strcmp(mode, "fork_then_thread") == 0) return run_thread_in_child();
  if (strcmp(mode, "reserve") == 0) return reserve_memory();
  if (strcmp(mode, "no_child") == 0)
    return waitpid(-1, nullptr, WNOHANG | __WALL) != -1 || errno != ECHILD;
  compute();
  if (strcmp(mode, "allocate") == 0) return allocate_pages(argc > 2 ? (size_t)atoi(argv[2]) : 1);
  if (strcmp(mode, "crash") == 0) {
    int* volatile address = nullptr;
    *address = 1;
  }
  if (strcmp(mode, "kill") == 0) raise(SIGKILL);
  if (strcmp(mode, "signals") == 0) log_signals();
  if (strcmp(mode, "wait") == 0) wait_for_release();
  return strcmp(mode, "exit") == 0 || strcmp(mode, "wait") == 0 ? 3 : 0;
}
