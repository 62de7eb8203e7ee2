#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>

#include "pintick/kernels/node/gemm/blocked.hpp"
#include "pintick/kernels/node/gemm/thread_workspace.hpp"
#include "pintick/kernels/node/simd/portable.hpp"
#include "pintick/kernels/omp/team_product.hpp"
#include "pintick/omp/first_error.hpp"

namespace pintick::omp_detail {

// No region here asks for fewer threads than the team has: libgomp would end the others, and their
// successors would start unpinned.

// Whether the product takes longer than waking `threads` threads does.
inline bool should_use_team(const node_detail::Product& p, int threads) {
  const double multiplications =
      static_cast<double>(p.m) * static_cast<double>(p.n) * static_cast<double>(p.k);
  return threads > 1 && multiplications >= 6e4 * std::min(threads, 16);
}

// The strips that one thread starts on. A thread that has finished its own steals from the others,
// so a slow core delays little, while on a quiet machine C stays in the cache of its owner.
struct StripQueue {
  std::atomic<node_detail::Index> next{0};
  node_detail::Index end = 0;

  void drain(node_detail::PanelWork& work) {
    for (node_detail::Index strip = next++; strip < end; strip = next++) work.multiply(strip);
  }

  // A thread that steals must first pack the block of A, which takes as long as a few strips.
  bool is_worth_stealing() const { return end - next.load(std::memory_order_relaxed) > 3; }
};

// What the others need to know of one thread, on cache lines of its own.
struct alignas(128) Slot {
  StripQueue queue;
  const double* copy = nullptr;  // Of its columns of C, if it sums later terms.
};

PINTICK_INLINE int depth_parts(const node_detail::Product& p, int threads) {
  // A copy is written, read by another core and added, while A is only packed.
  constexpr node_detail::Index cost_of_copy = 4;
  // It stays in the caches, and the thread keeps only a few MiB for it.
  constexpr node_detail::Index max_doubles_in_copy = 1 << 18;
  // Fewer terms do not pay for the barrier.
  constexpr node_detail::Index min_terms = 64;
  // With many rows the team can share its packing, so k is cut only if no two threads then pack the
  // same A, and a copy costs this many times less than the packing.
  constexpr node_detail::Index margin_with_many_rows = 4;
  int best = 1;
  node_detail::Index min_cost = p.k;
  for (int parts = 2; parts <= threads && parts * min_terms <= p.k; ++parts) {
    if (threads % parts != 0) continue;
    const node_detail::Index columns = node_detail::divide_up(p.n / p.parts, threads / parts);
    const node_detail::Index cost = p.k / parts + cost_of_copy * columns;
    if (cost >= min_cost || p.m * columns > max_doubles_in_copy) continue;
    const bool is_copy_cheap =
        parts == threads && margin_with_many_rows * cost_of_copy * columns <= p.k / parts;
    if (!is_copy_cheap && !node_detail::has_few_rows(p)) continue;
    best = parts;
    min_cost = cost;
  }
  return best;
}

// One thread's columns and terms of a product.
struct Share {
  node_detail::Index first_column, columns;
  node_detail::Index first_term, terms;

  Share(const node_detail::Product& p, int thread, int threads, int parts) {
    const node_detail::Index pairs = node_detail::divide_up(p.n, 2);
    const int groups = threads / parts;
    first_column = pairs * (thread / parts) / groups * 2;
    columns = std::min(p.n, pairs * (thread / parts + 1) / groups * 2) - first_column;
    first_term = p.k * (thread % parts) / parts;
    terms = p.k * (thread % parts + 1) / parts - first_term;
  }
};

// Adds columns `first` to `last` of a copy, which has no gaps, to those of C.
inline void add_copy(const node_detail::Product& p, const double* copy, node_detail::Index first,
                     node_detail::Index last) {
  for (node_detail::Index j = first; j < last; ++j) {
    double* const column = p.c + j * p.ldc * p.parts;
#pragma omp simd
    for (node_detail::Index i = 0; i < p.m; ++i) column[i] += copy[j * p.m + i];
  }
}

// Each thread computes its own share alone. Those with later terms write to a copy of their columns
// of C, and the copies are added in a fixed order, so a team of one size always rounds alike.
inline void multiply_in_shares(node_detail::MicroKernel kernel, node_detail::Product product,
                               Slot* slots) {
  FirstError error;
  // With copies, the arguments' cache lines reach a worker all at once and not one after another.
#pragma omp parallel firstprivate(kernel, product)
  {
    const int thread = omp_get_thread_num();
    const int threads = omp_get_num_threads();
    const int parts = depth_parts(product, threads);
    const int part = thread % parts;
    const Share share{product, thread, threads, parts};
    const node_detail::Product slab = product.columns(share.first_column, share.columns);
    error.attempt([&] {
      if (share.columns == 0) return;
      node_detail::Product local = slab.terms(share.first_term, share.terms);
      if (part > 0) {
        local.ldc = local.m / local.parts;
        slots[thread].copy = local.c = node_detail::reserve_workspace<double>(
            node_detail::Workspace::copy_of_c, local.ldc * local.n);
        local.scaling.beta = {0, 0};
      }
      node_detail::multiply_serial(kernel, local);
    });
    if (parts > 1) {
#pragma omp barrier
      const node_detail::Index columns = error.has_error() ? 0 : slab.n / slab.parts;
      for (int other = 1; other < parts; ++other) {
        add_copy(slab, slots[thread - part + other].copy, columns * part / parts,
                 columns * (part + 1) / parts);
      }
    }
  }
  error.rethrow();
}

// The team packs each panel of B once, and each thread packs the blocks of A that it needs.
inline void multiply_sharing_b(const node_detail::MicroKernel& kernel,
                               const node_detail::Product& product, Slot* slots) {
  const node_detail::Blocking blocking{kernel, product};
  double* const packed_b =
      node_detail::reserve_packing_workspace(blocking.doubles_of_a() + blocking.doubles_of_b()) +
      blocking.doubles_of_a();
  FirstError error;
#pragma omp parallel
  {
    const node_detail::Index thread = omp_get_thread_num();
    const node_detail::Index threads = omp_get_num_threads();
    double* packed_a = nullptr;
    error.attempt(
        [&] { packed_a = node_detail::reserve_packing_workspace(blocking.doubles_of_a()); });
    bool first_panel = true;
    blocking.for_each_panel(product, [&](const node_detail::Product& panel) {
      if (!first_panel) {
#pragma omp barrier
      }
      first_panel = false;
      node_detail::PanelWork work{kernel, panel, blocking.rows, packed_a, packed_b};
      StripQueue& local = slots[thread].queue;
      local.next = work.strips() * thread / threads;
      local.end = work.strips() * (thread + 1) / threads;
      work.pack_b(thread, threads);
#pragma omp barrier
      if (error.has_error()) return;
      local.drain(work);
      for (node_detail::Index offset = 1; offset < threads; ++offset) {
        StripQueue& other = slots[(thread + offset) % threads].queue;
        if (other.is_worth_stealing()) other.drain(work);
      }
    });
  }
  error.rethrow();
}

PINTICK_INLINE void multiply_on_team(const node_detail::MicroKernel& kernel,
                                     const node_detail::Product& product) {
  const int threads = omp_get_max_threads();
  if (!should_use_team(product, threads)) return node_detail::multiply_serial(kernel, product);
  Slot* const slots = node_detail::reserve_workspace<Slot>(node_detail::Workspace::team, threads);
  for (int thread = 0; thread < threads; ++thread) new (slots + thread) Slot;
  if (node_detail::has_few_rows(product) || depth_parts(product, threads) > 1) {
    multiply_in_shares(kernel, product, slots);
  } else {
    multiply_sharing_b(kernel, product, slots);
  }
}

}  // namespace pintick::omp_detail
