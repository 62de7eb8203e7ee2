// A program without MPI: 30% its own, 25% BLAS, 20% FFT, 15% another library and 10% asleep.
#include <unistd.h>

#include "pintick/region.h"
#include "spin.h"

void multiply(double seconds);
void transform(double seconds);
void compress(double seconds);

__attribute__((noinline)) static void own_work(void) { spin(0.03); }

// With an argument it runs for long enough that the samples thin out.
int main(int count, char** words) {
  (void)words;
  for (int step = 0; step < (count > 1 ? 30 : 10); ++step) {
    own_work();
    pintick_begin("MPI_solver");
    multiply(0.025);
    transform(0.02);
    pintick_end("MPI_solver");
    compress(0.015);
    usleep(10000);
  }
}
