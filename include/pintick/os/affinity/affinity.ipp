#pragma once

#include <sched.h>
#include <unistd.h>
#include <bit>

#include <cerrno>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE MaskWords to_mask(const CpuSet& ids) {
  MaskWords words(ids.empty() ? 1 : static_cast<std::size_t>(ids.back()) / mask_word_bits + 1);
  for (const int id : ids) {
    const auto bit = static_cast<std::size_t>(id);
    words[bit / mask_word_bits] |= 1UL << bit % mask_word_bits;
  }
  return words;
}

inline CpuSet from_mask(const MaskWords& words) {
  std::vector<int> ids;
  for (std::size_t word = 0; word < words.size(); ++word) {
    for (unsigned long bits = words[word]; bits != 0; bits &= bits - 1) {
      ids.push_back(static_cast<int>(word * mask_word_bits) + std::countr_zero(bits));
    }
  }
  return CpuSet(std::move(ids));
}

PINTICK_INLINE bool set_thread_cpus(const CpuSet& cpus, int task) {
  if (cpus.empty() || cpus.front() < 0) return false;
  const MaskWords words = to_mask(cpus);
  return ::sched_setaffinity(task, words.size() * sizeof words[0],
                             reinterpret_cast<const cpu_set_t*>(words.data())) == 0;
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE CpuSet thread_cpus(int task) {
  for (std::size_t bits = 1024; bits <= max_cpus; bits *= 2) {
    os_detail::MaskWords words(bits / os_detail::mask_word_bits);
    if (::sched_getaffinity(task, bits / CHAR_BIT, reinterpret_cast<cpu_set_t*>(words.data())) ==
        0) {
      return os_detail::from_mask(words);
    }
    if (errno != EINVAL) break;
  }
  return {};
}

PINTICK_INLINE void pin_thread(const CpuSet& cpus) {
  const CpuSet saved_mask = thread_cpus();
  const CpuSet granted = os_detail::set_thread_cpus(cpus) ? thread_cpus() : CpuSet{};
  if (granted == cpus && !cpus.empty()) return;
  os_detail::set_thread_cpus(saved_mask);
  throw Error("the kernel refused to pin a thread to CPU " + text::quoted((cpus - granted).str()) +
              ", which is offline or outside the job's cpuset; choose from " + saved_mask.str());
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
