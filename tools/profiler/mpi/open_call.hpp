#pragma once

#include <unwind.h>

#include <cstdint>

// An error handler may leave an MPI call by an exception or by longjmp.
//
// Such an exception is unwound by the application's C++ runtime, and this module has a private
// unwinder. Neither may be given the other's context, so no frame between the hook and MPI may have
// a destructor or a handler. A personality routine that calls no unwinder closes the call instead.
namespace pintick::profiler {

// Defined by the file that includes this one.
void close_call_left_by_exception();

extern "C" [[gnu::used, gnu::visibility("hidden")]] inline _Unwind_Reason_Code
pintick_open_call_personality(int, _Unwind_Action actions, _Unwind_Exception_Class,
                              _Unwind_Exception*, _Unwind_Context*) {
  if ((actions & _UA_CLEANUP_PHASE) != 0) close_call_left_by_exception();
  return _URC_CONTINUE_UNWIND;
}

// Neither inlined nor cloned: is_call_on_stack searches the stack for this function.
#ifdef __clang__
[[gnu::noinline]]
#else
[[gnu::noipa]]
#endif
static int run_in_call_frame(int (*body)(void*), void* data) {
  // 0x1b is DW_EH_PE_pcrel | DW_EH_PE_sdata4.
  __asm__ volatile(".cfi_personality 0x1b, pintick_open_call_personality");
  const int status = body(data);
  __asm__ volatile("" ::: "memory");  // A tail call would remove the frame.
  return status;
}

// No flag can tell, since longjmp runs no code of ours.
static bool is_call_on_stack() {
  bool is_found = false;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& result = *static_cast<bool*>(data);
        result =
            _Unwind_GetRegionStart(context) == reinterpret_cast<std::uintptr_t>(&run_in_call_frame);
        return result ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &is_found);
  return is_found;
}

}  // namespace pintick::profiler
