// delicate CASE: things that a profiler could spoil, in a program without MPI.
// All that it prints must be the same under the profiler.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "spin.h"

static void no_descriptors_left(void) {
  while (clock() < CLOCKS_PER_SEC * 2 / 3) {
  }
  const struct rlimit few = {64, 64};
  setrlimit(RLIMIT_NOFILE, &few);
  while (dup(STDOUT_FILENO) >= 0) {
  }
}

static void descriptors(void) {
  closefrom(3);
  for (int i = 0; i < 6; ++i) {
    spin(0.02);
    printf("%d\n", open("/dev/null", O_RDONLY));
  }
}

static void interruptions(void) {
  int interrupted = 0;
  for (int i = 0; i < 50; ++i) {
    spin(0.002);
    interrupted += poll(NULL, 0, 1) < 0;
  }
  printf("%d\n", interrupted);
}

static volatile sig_atomic_t ticks;
static void tick(int number) { ticks += number == SIGPROF; }

static void own_timer(void) {
  const struct itimerval once = {{0, 0}, {0, 1000}};
  signal(SIGPROF, tick);
  setitimer(ITIMER_PROF, &once, NULL);
  while (ticks == 0) spin(0.01);
  spin(0.1);
  printf("%d\n", ticks);
}

// A blocked signal must stay pending, and not go to a thread of ours.
static void blocked_signal(void) {
  sigset_t set;
  int number = 0;
  sigemptyset(&set);
  sigaddset(&set, SIGTERM);
  sigprocmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGTERM);
  spin(0.1);
  sigwait(&set, &number);
  printf("%d\n", number);
}

static void namespaces(void) { printf("%d\n", unshare(CLONE_NEWUSER) == 0 ? 0 : errno); }

static void* finish_alone(void* unused) {
  spin(0.1);
  puts("last");
  return unused;
}

static void first_thread_ends(void) {
  pthread_t thread = 0;
  pthread_create(&thread, NULL, finish_alone, NULL);
  pthread_exit(NULL);
}

static void* brief(void* unused) { return unused; }

static void many_threads(void) {
  int made = 0;
  for (pthread_t thread = 0; made < 3000 && pthread_create(&thread, NULL, brief, NULL) == 0; ++made)
    pthread_join(thread, NULL);
  printf("%d\n", made);
}

static void children(void) {
  int status = 0;
  if (fork() == 0) {
    spin(0.05);
    execlp("echo", "echo", "child", NULL);
  }
  wait(&status);
  printf("%d %d\n", status, wait(NULL));
}

// As Python does, outside the global scope, and with floating-point traps on.
static void local_blas(void) {
  char* arguments[] = {"products", "200", "200", "200"};
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  printf("%d\n", dlerror() == NULL);
  int (*run)(int, char**) = NULL;
  void* plugin = dlopen("./products.so", RTLD_NOW | RTLD_LOCAL);
  *(void**)&run = dlsym(plugin, "main");
  run(4, arguments);
  dlclose(plugin);
  printf("%d %d\n", fegetexcept(), dlopen("./products.so", RTLD_NOW | RTLD_NOLOAD) == NULL);
}

__attribute__((weak)) void cblas_dgemm(int, int, int, int, int, int, double, const double*, int,
                                       const double*, int, double, double*, int);

static void optional_blas(void) {
  const double factor = 3;
  double product = factor * factor;
  if (cblas_dgemm != NULL)
    cblas_dgemm(102, 111, 111, 1, 1, 1, 1, &factor, 1, &factor, 1, 0, &product, 1);
  printf("%g\n", product);
}

int main(int count, char** words) {
#define CASE(name) \
  if (count > 1 && strcmp(words[1], #name) == 0) name()
  CASE(descriptors);
  CASE(no_descriptors_left);
  CASE(interruptions);
  CASE(own_timer);
  CASE(blocked_signal);
  CASE(namespaces);
  CASE(first_thread_ends);
  CASE(many_threads);
  CASE(children);
  CASE(optional_blas);
  CASE(local_blas);
  return 3;
}
