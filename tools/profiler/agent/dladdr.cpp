// Programs ask dladdr which library a function came from, to print it or to open it. For a thunk
// the answer must be that of the definition behind it.

#include <dlfcn.h>

#include "agent/binding.hpp"

namespace pintick::profiler {
namespace {

// dladdr ignores the last two arguments.
template <bool has_extra_arguments>
int describe_address(void* address, Dl_info* info, const void** extra, int flags,
                     BINDING_PARAMETERS) {
  auto* describe = get_binding(binding_bits).get_target<int(void*, Dl_info*, const void**, int)>();
  const Binding* wrapped = find_binding_by_thunk(reinterpret_cast<Word>(address));
  if (wrapped == nullptr) return describe(address, info, extra, flags);
  const int found = describe(wrapped->get_target<void>(), info, extra, flags);
  if (found == 0) return 0;
  info->dli_sname = wrapped->symbol_name;
  info->dli_saddr = address;
  if (has_extra_arguments && flags == RTLD_DL_SYMENT) *extra = wrapped->symbol;
  return found;
}

}  // namespace

void wrap_dladdr(LoadedObject& object) {
  wrap_definitions(object, {describe_address<false>, "dladdr"});
  wrap_definitions(object, {describe_address<true>, "dladdr1"});
}

}  // namespace pintick::profiler
