// Throws from an MPI error handler, through the profiler's frames, and catches the exception.
#include <dlfcn.h>
#include <mpi.h>
#include <unwind.h>

#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace {

int profiler_frame_count = 0;
int cleanup_frame_count = 0;

// A frame with language-specific data would pass this unwinder's context to the module's runtime.
_Unwind_Reason_Code inspect_frame(_Unwind_Context* context, void*) {
  Dl_info module{};
  if (::dladdr(reinterpret_cast<void*>(_Unwind_GetIP(context)), &module) != 0 &&
      std::strstr(module.dli_fname, "libpintick_") != nullptr) {
    ++profiler_frame_count;
    if (_Unwind_GetLanguageSpecificData(context) != nullptr) ++cleanup_frame_count;
  }
  return _URC_NO_REASON;
}

void throw_error(MPI_Comm*, int*, ...) {
  _Unwind_Backtrace(inspect_frame, nullptr);
  throw std::runtime_error("invalid rank");
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Errhandler handler{};
  MPI_Comm_create_errhandler(throw_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  int value = 0;
  try {
    MPI_Send(&value, 1, MPI_INT, 1000, 0, MPI_COMM_WORLD);
  } catch (const std::runtime_error& error) {
    std::printf("%s: %d profiler frames, %d with cleanups\n", error.what(), profiler_frame_count,
                cleanup_frame_count);
  }
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
}
