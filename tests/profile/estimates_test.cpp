#include <doctest/doctest.h>

#include <memory>
#include <random>
#include <thread>

#include "calls/call_log.hpp"
#include "monitor/code/code_kinds.hpp"
#include "monitor/code/function_names.hpp"
#include "monitor/job_files.hpp"
#include "monitor/report/core_time.hpp"
#include "pintick/base/pack.hpp"
#include "pintick/region/to_report.hpp"
#include "pintick/report/function_names.hpp"
#include "profiles/stack_tree.hpp"

using namespace pintick;
using namespace pintick::profiler;

TEST_CASE("the parts of a split are never negative, and add up to the cores' time") {
  std::mt19937 random(13);
  const auto up_to = [&](double most) {
    return random() % 4 == 0 ? 0 : std::uniform_real_distribution<>(0, most)(random);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    ThreadGroup group{10, up_to(11), up_to(10), up_to(2), up_to(10), up_to(12)};
    for (double* sampled : {&group.program, &group.blas, &group.fft, &group.other, &group.openmp,
                            &group.locks, &group.io, &group.io_sleep.sampled,
                            &group.lock_sleep.sampled, &group.other_sleep.sampled})
      *sampled = up_to(3);
    pintick::records_detail::TimeSplit split;
    split_group(group, trial % 2 == 0, split);
    double sum = 0;
    for (const auto& part : split) {
      REQUIRE(part.value >= -1e-12);
      sum += part.value;
    }
    REQUIRE(sum == doctest::Approx(10));
  }
}

TEST_CASE("time in the run queue counts as MPI inside a call, as it does in the table of calls") {
  ThreadGroup group{10, 5, 5};
  group.mpi = 4;
  group.program = 3;
  pintick::records_detail::TimeSplit split;
  split_group(group, false, split);
  CHECK(split.get("unsplit_seconds") == doctest::Approx(4));
  CHECK(split.get("program_seconds") == doctest::Approx(3));
  CHECK(split.get("off_cpu_seconds") == doctest::Approx(3));
}

TEST_CASE("a rank that sleeps in MPI is in MPI, not off the CPU") {
  ThreadGroup group{10, 6};
  group.mpi = 4;
  group.program = 6;
  pintick::records_detail::TimeSplit split;
  split_group(group, false, split);
  CHECK(split.get("unsplit_seconds") == doctest::Approx(4));
  CHECK(split.get("off_cpu_seconds") == doctest::Approx(0));
}

TEST_CASE("a rank that the hypervisor holds up is not blamed for its work") {
  const auto findings_with = [](double stolen) {
    region_detail::Tally tally;
    region_detail::TallyEntry& run = tally.entries[0];
    run.ranks = 2;
    for (const int rank : {0, 1}) {
      run.seconds.merge(region_detail::RankRange::of(10, rank));
      run.computing.merge(region_detail::RankRange::of(rank == 0 ? 7 : 10, rank));
    }
    run.exclusive = run.seconds;
    std::vector<RankProfile> ranks{{0, "a", 10}, {1, "b", 10}};
    ranks[1].metrics.set("stolen_seconds", stolen);
    return region_detail::to_report(tally, ranks).findings;
  };
  REQUIRE(findings_with(0).size() == 1);
  CHECK(findings_with(0)[0].id == "imbalance");
  REQUIRE(findings_with(3).size() == 1);
  CHECK(findings_with(3)[0].id == "disturbed");
  CHECK(findings_with(3)[0].hosts == std::vector<std::string>{"b"});
}

TEST_CASE("the sampled calls of a collective cover the run, and follow no period") {
  const auto collective = std::make_unique<CollectiveSamples>();
  for (int call = 0; call < 100000; ++call) collective->add(call, 0);
  REQUIRE(collective->count() == 100000 / 512);
  int odd = 0;
  for (std::size_t i = 0; i < collective->count(); ++i) {
    const auto call = static_cast<std::size_t>(collective->sampled_ticks[i]);
    CHECK(call / 512 == i);
    odd += static_cast<int>(call % 2);
  }
  CHECK(odd > 70);
  CHECK(odd < 125);
}

TEST_CASE("threads that fill one table together get one entry for each key") {
  constexpr Word keys = 20000;  // Far more than the first slots hold.
  const auto table = std::make_unique<BoundedTable<1, std::atomic<int>, 1 << 16>>();
  const auto count_keys = [&] {
    for (Word key = 0; key < keys; ++key) table->find({16 * key})->fetch_add(1);
  };
  std::thread other(count_keys);
  count_keys();
  other.join();
  std::vector<int> seen(keys);
  table->for_each([&](const auto& key, const auto& count) { seen[key[0] / 16] += 10 + count; });
  CHECK(seen == std::vector<int>(keys, 12));
}

TEST_CASE("a size belongs to the class that ends at the next power of two") {
  for (const auto& [bytes, most] :
       {std::pair{0.0, 0.0}, {1, 1}, {2, 2}, {3, 4}, {1024, 1024}, {1025, 2048}})
    CHECK(get_max_bytes(size_class(bytes)) == most);
}

TEST_CASE("libraries and functions are known by their names") {
  for (const char* name :
       {"libopenblas.so.0", "libopenblasp-r0.3.21.so", "libblas.so.3", "libmkl_avx2.so.2",
        "libscipy_openblas64_-ff651d7f.so", "libscalapack-openmpi.so.2.2", "libsci_gnu.so"})
    CHECK_MESSAGE(kind_of_library(name) == CodeKind::blas, name);
  CHECK(kind_of_library("libfftw3_omp.so.3") == CodeKind::fft);
  CHECK(kind_of_library("libomp.so.5") == CodeKind::openmp);
  CHECK(kind_of_library("mca_btl_vader.so") == CodeKind::mpi);
  for (const char* name : {"libblast.so", "libomptarget.so", "libmpfr.so.6", "libm.so.6"})
    CHECK_MESSAGE(kind_of_library(name) == CodeKind::other, name);
  CHECK(kind_of_function("mkl_dft_avx2_xc_4step", CodeKind::blas) == CodeKind::fft);
  CHECK(kind_of_function("zgemm_kernel_n_ZEN", CodeKind::program) == CodeKind::blas);
  CHECK(kind_of_function("h_psi_", CodeKind::program) == CodeKind::program);
}

TEST_CASE("symbols get the names that their source has") {
  for (const auto& [symbol, expected] :
       {std::pair{"_ZN9LAMMPS_NS9PairLJCut7computeEii", "LAMMPS_NS::PairLJCut::compute"},
        {"_Z4fillIdEvPT_.constprop.0", "fill<double>"},
        {"_ZZ4mainENKUlvE_clEv", "main::{lambda()#1}::operator()"},
        {"_ZN12_GLOBAL__N_14stepEv", "(anonymous namespace)::step"},
        {"bands._omp_fn.0", "bands"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"__wave_MOD_h_psi", "wave::h_psi"},
        {"wave_mp_h_psi_", "wave::h_psi"},
        {"_QMwavePh_psi", "wave::h_psi"},
        {"h_psi_", "h_psi"},
        {"h_psi__", "h_psi_"},
        {"inner.3", "inner"},
        {"MAIN__", "MAIN__"},
        {"runtime.mallocgc", "runtime.mallocgc"}}) {
    CHECK(demangle_symbol(symbol) == expected);
  }
  CHECK(demangle_symbol("_Z5scaled", true) == "scale(double)");
}

TEST_CASE("a long name is shortened only as far as it stays distinct") {
  const std::string common = "solve<Grid<std::vector<double, std::allocator<double> >, ";
  Profile profile;
  profile.functions = {{common + "Red> >"}, {common + "Black> >"}};
  CHECK(report_detail::shorten_function_name(common + "Red> >", 20, profile) ==
        "solve<Grid<std::vector<...>, Red> >");
  profile.functions.pop_back();
  CHECK(report_detail::shorten_function_name(common + "Red> >", 12, profile) == "solve<...>");
}

TEST_CASE("pruned stacks keep the total time, and that of each frame which stays") {
  std::mt19937 random(23);
  tools::StackTree tree;
  for (int i = 0; i < 500; ++i) {
    std::vector<std::string> frames(1 + random() % 6);
    for (std::string& frame : frames) frame = static_cast<char>('a' + random() % 3);
    tree.add(frames, static_cast<double>(1 + random() % 9));
  }
  for (const std::size_t max_node_count : {0U, 5U, 50U, 5000U}) {
    const tools::StackTree pruned(tree.list_stacks(max_node_count));
    CHECK(pruned.get_nodes().size() <= 2 * max_node_count + 2);
    for (std::size_t node = 0; node < pruned.get_nodes().size(); ++node) {
      if (pruned.get_nodes()[node].name == "(others)") continue;
      std::size_t original = 0;
      for (const std::string& name : pruned.get_path(node))
        original = tree.get_nodes()[original].children.at(name);
      CHECK(pruned.get_nodes()[node].total_seconds == tree.get_nodes()[original].total_seconds);
    }
  }
}

TEST_CASE("the parts of 4,096 ranks join to their sums, with the waiting for the last rank") {
  constexpr int rank_count = 4096;
  const JoinedJob job = join_parts(rank_count, [](int rank) {
    // All wait for a second in one barrier, but for the last.
    const double mpi_seconds = rank + 1 < rank_count ? 1.001 : 0.001;
    RankPart part;
    part.calls.collectives = {{{7, {static_cast<float>(mpi_seconds)}, 1}, rank_count, {0}}};
    part.calls.records = {{.call = "MPI_Barrier",
                           .caller = "step",
                           .pattern = Pattern::synchronising,
                           .collective = 0,
                           .bins = {{1, mpi_seconds}}}};
    part.min_durations = list_min_durations(part.calls);
    Profile& profile = part.report.profile.emplace();
    profile.run.seconds = {3, 3, 3};
    profile.ranks = {{.rank = rank,
                      .host = "node" + std::to_string(rank / 64),
                      .seconds = 3,
                      .mpi_seconds = mpi_seconds}};
    profile.split.program_seconds = 3 - mpi_seconds;
    profile.split.unsplit_seconds = mpi_seconds;
    profile.call_sites = {{"MPI_Barrier", "step", 1, mpi_seconds, 0, mpi_seconds}};
    profile.functions = {{"common", "app", "", 1, 1.5},
                         {"only " + std::to_string(rank), "app", "", 0.5, 0.5}};
    profile.stacks = {{{"common"}, 1}, {{"common", "only " + std::to_string(rank)}, 0.5}};
    return base_detail::pack(part);
  });
  const Profile profile = job.report.profile.value_or(Profile{});
  CHECK(job.report.hosts.size() == 64);
  CHECK(records_detail::core_seconds(profile) == doctest::Approx(3 * rank_count));
  CHECK(profile.split.get("waiting_seconds") == doctest::Approx(rank_count - 1));
  CHECK(profile.call_sites.at(0).calls == rank_count);
  CHECK(profile.functions.at(0).total_seconds == 1.5 * rank_count);
  CHECK(tools::StackTree(profile.stacks).get_nodes()[0].total_seconds == 1.5 * rank_count);
}
