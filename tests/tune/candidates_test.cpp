// The candidates that follow from a machine, the user's lists and a program's rules.
#include "tune/candidates.hpp"

#include <algorithm>

#include "input_directory.hpp"
#include "pintick/base/text.hpp"
#include "support/support.hpp"

namespace candidates {
namespace {

namespace pt = pintick;
namespace tune = pintick::tools::tune;

// Two nodes of two sockets, each with eight cores of two hardware threads.
tune::Allocation make_two_nodes() {
  pt::Machine node;
  for (int i = 0; i < 32; ++i) {
    node.cpus.push_back({i, i / 2, i / 16, i / 16, i / 16, 0, i});
    node.allowed.insert(i);
  }
  node.cpuset = node.allowed;
  return {node, 2};
}

std::string names(const tune::Candidates& found) {
  std::string all = "|";
  for (const pt::Candidate& candidate : found.all) all += tune::format_candidate(candidate) + '|';
  return all;
}

}  // namespace

TEST_CASE("the topology gives hybrid layouts, SMT, part of a node, policies and a free OS core") {
  const std::string all = names(tune::list_candidates({}, make_two_nodes(), true, tune::App(), 0));
  CHECK(pt::text::starts_with(all, "|32 x 1|"));
  for (const std::string expected : {"16 x 2", "4 x 8", "32 x 2 on 32 cores", "64 x 1 on 32 cores",
                                     "16 x 1", "4 x 4 compact on 8 cores", "30 x 1 no OS core"}) {
    CHECK_MESSAGE(support::contains(all, '|' + expected + '|'), expected, " is not in ", all);
  }
}

TEST_CASE("the first of each list is the baseline, and what does not fit is named") {
  tune::Request request;
  request.ranks = {32, 8};
  request.threads = {1, 4};
  request.params = {{"block", {"64", "16"}}};
  const tune::Candidates found =
      tune::list_candidates(request, make_two_nodes(), true, tune::App(), 0);
  CHECK(names(found) ==
        "|32 x 1 block=64|32 x 1 block=16|8 x 1 block=64|8 x 1 block=16|8 x 4 block=64|8 x 4 "
        "block=16|");
  REQUIRE(found.excluded.size() == 1);
  CHECK(pt::text::starts_with(found.excluded[0], "32 x 4 "));
}

TEST_CASE("VASP's candidates are valid, and start from its INCAR") {
  const InputDirectory directory(
      tune::Files{{"INCAR", "ENCUT = 400; npar = 4 ! groups\nKPAR=2\n# NCORE = 16\n"}});
  const auto vasp = tune::make_vasp_app();
  const tune::Candidates found = tune::list_candidates({}, make_two_nodes(), true, *vasp, 6);
  CHECK(pt::text::starts_with(names(found), "|32 x 1 KPAR=2 NCORE=4|"));
  CHECK(support::contains(names(found), "|32 x 1 KPAR=1 NCORE=16|"));
  for (const pt::Candidate& candidate : found.all) {
    const int kpar = std::stoi(candidate.params.get("KPAR"));
    const int ncore = std::stoi(candidate.params.get("NCORE"));
    CHECK(kpar <= 6);
    CHECK(candidate.ranks % (kpar * ncore) == 0);
    CHECK((candidate.threads == 1 || ncore == 1));
  }
  tune::Files files;
  vasp->edit_files(files, {{"KPAR", "1"}, {"NCORE", "8"}});
  CHECK(files["INCAR"] == "ENCUT = 400! groups\n\n# NCORE = 16\nKPAR = 1\nNCORE = 8\n");
}

TEST_CASE("VASP's phonon and response jobs get no NCORE above 1") {
  const auto find_max_ncore = [](const std::string& incar, const tune::Request& request = {}) {
    const InputDirectory directory(tune::Files{{"INCAR", "NCORE = 4\n" + incar}});
    int max_ncore = 0;
    for (const pt::Candidate& candidate :
         tune::list_candidates(request, make_two_nodes(), true, *tune::make_vasp_app(), 6).all) {
      max_ncore = std::max(max_ncore, std::stoi(candidate.params.get("NCORE")));
    }
    return max_ncore;
  };
  for (const std::string incar :
       {"IBRION = 5", "NSW = 1; ibrion=8 finite differences", "LEPSILON = .TRUE.", "LCALCEPS = T",
        "LCHIMAG = .true.", "EFIELD_PEAD = 0 0 0.01", "ALGO = GW0"}) {
    CHECK_MESSAGE(find_max_ncore(incar) == 1, incar);
  }
  for (const std::string incar : {"IBRION = 2", "IBRION = 2\nIBRION = 6", "# IBRION = 6",
                                  "LEPSILON = .FALSE.", "EFIELD_PEAD = 0 0 0", "ALGO = Fast"}) {
    CHECK_MESSAGE(find_max_ncore(incar) == 16, incar);
  }
  tune::Request request;
  request.params = {{"NCORE", {"1", "4"}}};
  CHECK(find_max_ncore("IBRION = 6", request) == 1);
  request.params = {{"IBRION", {"6"}}};
  CHECK(find_max_ncore("IBRION = 2", request) == 1);
}

}  // namespace candidates
