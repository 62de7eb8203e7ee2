/* A naive DGEMM, NN only, on threads of its own. A macro chooses how it behaves:
 *   POOL       a second thread, which waits between calls
 *   EACH_CALL  a new second thread in every call
 *   STACKS     with POOL: that thread moves to the caller's CPU in every call
 *   WRONG      one element is off by one
 *   WIDE       64-bit integers, and the name that such builds use */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

#ifdef WIDE
typedef long Int;
#define dgemm_ dgemm_64_
#else
typedef int Int;
#endif

static struct {
  Int m, n, k;
  const double *a, *b;
  double* c;
  cpu_set_t callers_cpus;
} job;

static void columns(Int first, Int last) {
  for (Int j = first; j < last; ++j) {
    for (Int i = 0; i < job.m; ++i) {
      double sum = 0;
      for (Int p = 0; p < job.k; ++p) sum += job.a[i + p * job.m] * job.b[p + j * job.k];
      job.c[i + j * job.m] = sum;
    }
  }
}

#if defined(POOL) || defined(EACH_CALL)
static void* second_half(void* unused) {
#ifdef STACKS
  sched_setaffinity(0, sizeof job.callers_cpus, &job.callers_cpus);
#endif
  columns(job.n / 2, job.n);
  return unused;
}
#endif

#ifdef POOL
static sem_t started, finished;

static void* serve(void* unused) {
  for (;;) {
    if (sem_wait(&started) != 0) continue;
    second_half(unused);
    sem_post(&finished);
  }
}

__attribute__((constructor)) static void start_pool(void) {
  pthread_t thread;
  sem_init(&started, 0, 0);
  sem_init(&finished, 0, 0);
  pthread_create(&thread, 0, serve, 0);
}
#endif

void dgemm_(const char* op_a, const char* op_b, const Int* m, const Int* n, const Int* k,
            const double* alpha, const double* a, const Int* lda, const double* b, const Int* ldb,
            const double* beta, double* c, const Int* ldc) {
  if (*op_a != 'N' || *op_b != 'N' || *alpha != 1 || *beta != 0) return;
  if (*lda != *m || *ldb != *k || *ldc != *m) return;
  job.m = *m;
  job.n = *n;
  job.k = *k;
  job.a = a;
  job.b = b;
  job.c = c;
  sched_getaffinity(0, sizeof job.callers_cpus, &job.callers_cpus);
#if defined(POOL)
  sem_post(&started);
  columns(0, job.n / 2);
  while (sem_wait(&finished) != 0) continue;
#elif defined(EACH_CALL)
  pthread_t thread;
  pthread_create(&thread, 0, second_half, 0);
  columns(0, job.n / 2);
  pthread_join(thread, 0);
#else
  columns(0, job.n);
#endif
#ifdef WRONG
  c[job.m * job.n - 1] += 1;
#endif
}
