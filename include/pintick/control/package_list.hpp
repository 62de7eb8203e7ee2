#pragma once

// The packages that some file of the process was compiled with. A package is a struct of function
// pointers, with the head of its list in the static member `registrations`; see packages.hpp.
namespace pintick::control_detail {

// Registers a package for as long as the program or library that has it is loaded. A list changes
// only while a library is loaded or unloaded, and so under the dynamic linker's lock.
template <class Package>
class Registration {
 public:
  explicit Registration(const Package& package) noexcept
      : package_(package), next_(Package::registrations) {
    __atomic_store_n(&Package::registrations, this, __ATOMIC_RELEASE);
  }
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration() {
    Registration** link = &Package::registrations;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }

  const Package& get_package() const { return package_; }

 private:
  Package package_;
  Registration* next_;
};

// Null if no file was compiled with the package.
template <class Package>
const Package* find_package() {
  const auto* first = __atomic_load_n(&Package::registrations, __ATOMIC_ACQUIRE);
  return first ? &first->get_package() : nullptr;
}

}  // namespace pintick::control_detail

// Defines a Registration that outlives the program's own static objects. The linker takes a copy
// out of a static library only if it is asked for one of its symbols, so the CMake targets and the
// pkg-config files ask for pintick_detail_has_NAME.
#define PINTICK_DETAIL_REGISTER_PACKAGE(Package, name, ...)                \
  extern "C" {                                                             \
  [[gnu::weak, gnu::visibility("hidden")]] char pintick_detail_has_##name; \
  }                                                                        \
  [[gnu::init_priority(101)]] static Registration<Package> name##_registration(Package{__VA_ARGS__})
