#pragma once

#include <dlfcn.h>

#include "pintick/region/published.hpp"
#include "pintick/region/registry.hpp"
#include "pintick/region/runtime_copies.hpp"

// A process can hold several copies of the runtime: the program's and its plug-ins'.
// Symbols cannot unite them, since a program exports none and dlopen hides a plug-in's. So each
// copy carries an ELF note that points at its own pointer to the registry.

extern "C" {
[[gnu::weak, gnu::used,
  gnu::visibility("hidden")]] pintick::region_detail::Published<pintick::region_detail::Registry*>
    pintick_detail_registry_here;  // NOLINT(misc-definitions-in-headers)
}

PINTICK_DETAIL_NOTE(PINTICK_DETAIL_REGISTRY_LAYOUT, pintick_detail_registry_here);

namespace pintick {
namespace region_detail {

// The registry that some copy already has, or else `candidate`, which every copy will then find.
inline Registry* find_or_publish_registry(Registry* candidate) noexcept {
  const RuntimeCopies copies = RuntimeCopies::find();
  if (copies.started != nullptr) return copies.started;
  RegistryPointer& first = copies.first ? *copies.first : pintick_detail_registry_here;
  if (first.replace(nullptr, candidate) && copies.attach_profiler != nullptr)
    copies.attach_profiler(*candidate);
  return first.get();
}

// The copy that made the registry runs at thread exit and writes the last report.
inline void prevent_unload() noexcept {
  Dl_info library{};
  if (::dladdr(&pintick_detail_registry_here, &library) != 0) {
    ::dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

}  // namespace region_detail
}  // namespace pintick
