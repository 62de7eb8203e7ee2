// faults CASE [fixed]: repeats one step with a planted fault, or its corrected twin.
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../profile/spin.h"

#define OWN_FRAME __attribute__((noinline))

static int is_fixed;
static char block[1 << 16];
static double end_seconds;

OWN_FRAME static void write_checkpoint(const char* path) {
  const int descriptor = open(path, O_WRONLY | O_CREAT, 0600);
  if (descriptor < 0) exit(1);
  for (int i = 0; i < 16; ++i) {
    if (write(descriptor, block, sizeof block) < 0) exit(1);
    if (!is_fixed) fdatasync(descriptor);
  }
  close(descriptor);
  spin(0.002);
}

OWN_FRAME static void append_log_lines(void) {
  static FILE* log = NULL;
  for (int line = 0; line < 1000; ++line) {
    if (log == NULL) log = fopen("log.txt", "a");
    if (log == NULL) exit(1);
    fprintf(log, "%d\n", line);
    if (is_fixed) continue;
    fclose(log);
    log = NULL;
  }
  spin(0.002);
}

// The waiting thread sleeps, and so has no samples.
OWN_FRAME static void* update_table(void* unused) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  while (now() < end_seconds) {
    if (is_fixed) spin(0.002);
    pthread_mutex_lock(&mutex);
    if (!is_fixed) spin(0.002);
    pthread_mutex_unlock(&mutex);
  }
  return unused;
}

// The lock is glibc's own.
OWN_FRAME static void* draw_numbers(void* unused) {
  unsigned seed = 1;
  while (now() < end_seconds) {
    for (int i = 0; i < 10000; ++i) seed += (unsigned)(is_fixed ? rand_r(&seed) : random());
  }
  return unused;
}

// Each thread takes a lock of its own all the time.
OWN_FRAME static void* take_own_lock(void* unused) {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  while (now() < end_seconds) {
    for (int i = 0; i < 10000; ++i) {
      pthread_mutex_lock(&mutex);
      pthread_mutex_unlock(&mutex);
    }
  }
  return unused;
}

static size_t counter_stride;

OWN_FRAME static void* count_events(void* unused) {
  static _Alignas(128) atomic_long counters[32];
  static atomic_size_t thread_count;
  atomic_long* counter = &counters[thread_count++ % 2 * counter_stride];
  while (now() < end_seconds) {
    for (int i = 0; i < 10000; ++i) *counter += 1;
  }
  return unused;
}

// As NumPy does for a large array.
OWN_FRAME static void clear_temporary(void) {
  const size_t byte_count = 64 << 20;
  char* bytes = mmap(NULL, byte_count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (bytes == MAP_FAILED) exit(1);
  madvise(bytes, byte_count, MADV_HUGEPAGE);
  for (size_t i = 0; i < byte_count; i += 16) ((volatile char*)bytes)[i] = 1;
  munmap(bytes, byte_count);
}

static void* compute_or_save(void* unused) {
  const int is_main_thread = gettid() == getpid();
  while (now() < end_seconds) is_main_thread ? spin(0.01) : write_checkpoint("checkpoint.bin");
  return unused;
}

static void run_on_two_threads(void* (*work)(void*)) {
  pthread_t thread = 0;
  pthread_create(&thread, NULL, work, NULL);
  work(NULL);
  pthread_join(thread, NULL);
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  is_fixed = argc > 2 && strcmp(argv[2], "fixed") == 0;
  if (strcmp(argv[1], "counters") == 0) counter_stride = is_fixed ? 16 : 1;
  for (end_seconds = now() + (strcmp(argv[1], "huge-pages") == 0 ? 0.8 : 0.4);
       now() < end_seconds;) {
    if (strcmp(argv[1], "checkpoint") == 0) write_checkpoint("checkpoint.bin");
    if (strcmp(argv[1], "background") == 0) run_on_two_threads(compute_or_save);
    if (strcmp(argv[1], "huge-pages") == 0) clear_temporary();
    if (strstr(argv[1], "counter") != NULL) run_on_two_threads(count_events);
    if (strcmp(argv[1], "log") == 0) append_log_lines();
    if (strcmp(argv[1], "table") == 0) run_on_two_threads(update_table);
    if (strcmp(argv[1], "random") == 0) run_on_two_threads(draw_numbers);
    if (strcmp(argv[1], "own-lock") == 0) run_on_two_threads(take_own_lock);
  }
  return 0;
}
