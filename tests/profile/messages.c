// messages CASE [VARIANT]: planted ways for ranks to spend their time.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "spin.h"

enum { steps = 20, large = 1 << 22 };
static int rank;
static int ranks;
static const char* variant = "";
static char out[2 * large];
static char in[2 * large];

static int is(const char* name) { return strcmp(variant, name) == 0; }

// With a late rank, 45% of the two ranks' time is waiting.
static void work(int step) {
  const int late = is("turns") ? step % 2 : 1;
  spin(is("even") || rank == late ? 0.02 : 0.002);
}

void sum(void) {
  for (int step = 0; step < steps; ++step) {
    work(step);
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
}

void halo(void) {
  for (int step = 0; step < steps; ++step) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    work(step);
    MPI_Irecv(in, 8, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, requests);
    MPI_Isend(out, 8, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, requests + 1);
    MPI_Waitall(2, requests, statuses);
  }
}

void receive(void) {
  for (int step = 0; step < steps; ++step) {
    work(step);
    if (rank == 1) MPI_Send(out, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    if (rank == 0) MPI_Recv(in, 8, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

void broadcast(void) {
  for (int step = 0; step < steps; ++step) {
    work(step);
    MPI_Bcast(out, 8, MPI_BYTE, 1, MPI_COMM_WORLD);
  }
}

// Nobody is late, so all the time is transfer.
void transpose(void) {
  for (int step = 0; step < (is("long") ? 2000 : 300); ++step)
    MPI_Alltoall(out, large, MPI_BYTE, in, large, MPI_BYTE, MPI_COMM_WORLD);
}

// The same, with small and large blocks from one place.
void mixed_sizes(void) {
  for (int step = 0; step < 2000; ++step) {
    const int size = step % 10 == 0 ? large : 8;
    const int sizes[] = {size, size};
    const int offsets[] = {0, size};
    MPI_Alltoallv(out, sizes, offsets, MPI_BYTE, in, sizes, offsets, MPI_BYTE, MPI_COMM_WORLD);
  }
}

static void be_late(void) {
  if (rank == 1) usleep(60000);
}

// Rank 0 is inside MPI throughout.
void constructors(void) {
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm line = MPI_COMM_NULL;
  MPI_Win window = MPI_WIN_NULL;
  MPI_File file = MPI_FILE_NULL;
  const int periodic = 1;
  void* memory = NULL;
  be_late();
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  be_late();
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &line);
  be_late();
  MPI_Win_allocate_shared(8, 8, MPI_INFO_NULL, host, (void*)&memory, &window);
  be_late();
  MPI_Win_fence(0, window);
  be_late();
  MPI_Win_free(&window);
  be_late();
  MPI_File_open(line, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_close(&file);
}

static void* listen_for_stop(void* unused) {
  MPI_Recv(in, 1, MPI_BYTE, rank, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return unused;
}

void listener(void) {
  pthread_t helper = 0;
  pthread_create(&helper, NULL, listen_for_stop, NULL);
  spin(0.5);
  MPI_Send(out, 1, MPI_BYTE, rank, 9, MPI_COMM_WORLD);
  pthread_join(helper, NULL);
}

// Half of the run is polls.
void polls(void) {
  int arrived = 0;
  const double start = now();
  for (int poll = 0; poll < 3000001; ++poll)
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
  spin(now() - start);
}

// In a communicator whose ranks run backwards, each sends 1000 (its world rank + 1) bytes to the
// next, 5 times directly and 5 times through a persistent request.
void ring(void) {
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  const int next = (ranks - rank) % ranks;
  MPI_Send_init(out, 1000 * (rank + 1), MPI_BYTE, next, 0, reversed, &request);
  for (int step = 0; step < 5; ++step) {
    MPI_Sendrecv(out, 1000 * (rank + 1), MPI_BYTE, next, 0, in, large, MPI_BYTE, MPI_ANY_SOURCE, 0,
                 reversed, MPI_STATUS_IGNORE);
    MPI_Start(&request);
    MPI_Recv(in, large, MPI_BYTE, MPI_ANY_SOURCE, 0, reversed, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
  }
  MPI_Request_free(&request);
#if MPI_VERSION >= 4
  MPI_Bcast_c(out, 3000, MPI_BYTE, 0, reversed);
#else
  MPI_Bcast(out, 3000, MPI_BYTE, 0, reversed);
#endif
}

// 256 MiB: all on the last rank, or in a window that all ranks read.
void memory(void) {
  const MPI_Aint size = 1 << 28;
  MPI_Aint own = is("private") && rank == ranks - 1 ? size : 1;
  MPI_Win window = MPI_WIN_NULL;
  char* bytes = NULL;
  int unit = 0;
  if (is("shared")) {
    MPI_Win_allocate_shared(rank == 0 ? size : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, (void*)&bytes,
                            &window);
    MPI_Win_shared_query(window, 0, &own, &unit, (void*)&bytes);
  } else {
    bytes = malloc((size_t)own);
  }
  for (MPI_Aint i = 0; i < own; i += 4096) ((volatile char*)bytes)[i] = 1;
  if (is("shared")) {
    MPI_Win_free(&window);
  } else {
    free(bytes);
  }
}

// Ever new sizes, communicators and requests, for as many steps as the variant says.
void churn(void) {
  for (long step = strtol(variant, NULL, 10); step > 0; --step) {
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    for (int size = 1; size < 4000; size += 1 + size / 2 + (int)(step % 7)) {
      MPI_Allreduce(out, in, size, MPI_BYTE, MPI_BOR, copy);
      MPI_Sendrecv(out, size, MPI_BYTE, 1 - rank, 0, in, size, MPI_BYTE, 1 - rank, 0, copy,
                   MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&copy);
  }
}

// In KiB, after the report.
static void print_peak_memory(void) {
  char line[256];
  FILE* status = fopen("/proc/self/status", "r");
  if (status == NULL) return;
  while (fgets(line, sizeof line, status) != NULL) {
    if (strncmp(line, "VmHWM:", 6) == 0) printf("%ld\n", strtol(line + 6, NULL, 10));
  }
  fclose(status);
}

int main(int count, char** words) {
  const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {{"sum", sum},
               {"halo", halo},
               {"receive", receive},
               {"broadcast", broadcast},
               {"transpose", transpose},
               {"constructors", constructors},
               {"listener", listener},
               {"polls", polls},
               {"ring", ring},
               {"memory", memory},
               {"churn", churn},
               {"mixed_sizes", mixed_sizes}};
  if (count < 2) return 2;
  if (count > 2) variant = words[2];
  int provided = 0;
  const int threads = strcmp(words[1], "listener") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
  MPI_Init_thread(NULL, NULL, threads, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    if (strcmp(words[1], cases[i].name) == 0) cases[i].run();
  }
  MPI_Finalize();
  if (rank == 0) print_peak_memory();
}
