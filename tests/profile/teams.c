// teams CASE [STEP_COUNT]: two OpenMP threads, for ten steps of about 50 ms by default.
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "spin.h"

__attribute__((noinline)) void bands(double first, double second) {
#pragma omp parallel num_threads(2)
  spin(omp_get_thread_num() == 0 ? first : second);
}

// The totals are even, but each loop ends with a barrier.
__attribute__((noinline)) void take_turns(void) {
#pragma omp parallel num_threads(2)
  for (int turn = 0; turn < 2; ++turn) {
#pragma omp for schedule(static)
    for (int i = 0; i < 2; ++i) spin(i == turn ? 0.025 : 0.005);
  }
}

// gcc starts this region through GOMP_parallel_reductions.
__attribute__((noinline)) void reduce_in_tasks(void) {
  int thread_count = 0;
#pragma omp parallel num_threads(2) reduction(task, + : thread_count)
  {
    spin(omp_get_thread_num() == 0 ? 0.05 : 0.005);
    ++thread_count;
  }
  if (thread_count != 2) _exit(1);
}

__attribute__((noinline)) void share_out(void) {
#pragma omp parallel for schedule(dynamic) num_threads(2)
  for (int i = 0; i < 40; ++i) spin(i < 10 ? 0.007 : 0.001);
}

__attribute__((noinline)) void make_tasks(int count) {
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < count; ++i) {
#pragma omp task
    spin(0.002);
  }
}

static void* work_briefly(void* unused) {
  spin(0.005);
  return unused;
}

static void start_brief_threads(void) {
  for (int i = 0; i < 10; ++i) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work_briefly, NULL) == 0) pthread_join(thread, NULL);
  }
}

int main(int count, char** words) {
  const char* name = count > 1 ? words[1] : "";
  if (strcmp(name, "brief_tasks") == 0) make_tasks(40);
  const long step_count = count > 2 ? strtol(words[2], NULL, 10) : 10;
  for (long step = 0; step < step_count; ++step) {
    if (strcmp(name, "even") == 0) bands(0.05, 0.05);
    if (strcmp(name, "uneven") == 0) bands(0.05, 0.005);
    if (strcmp(name, "brief_threads") == 0) start_brief_threads();
    if (strcmp(name, "turns") == 0) take_turns();
    if (strcmp(name, "task_reduction") == 0) reduce_in_tasks();
    if (strcmp(name, "dynamic") == 0) share_out();
    if (strcmp(name, "tasks") == 0) make_tasks(50);
    if (strcmp(name, "uneven_with_task") == 0) {
      make_tasks(1);
      bands(0.05, 0.005);
    }
    if (strcmp(name, "asleep") == 0) {
      usleep(35000);
      bands(0.015, 0.015);
    }
    if (strcmp(name, "serial") != 0) continue;
    spin(0.035);
    bands(0.015, 0.015);
  }
}
