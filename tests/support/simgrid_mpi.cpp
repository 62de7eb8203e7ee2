// The MPI calls that SimGrid lacks, or takes too long to simulate.
#include <mpi.h>
#include <simgrid/host.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

// SimGrid's own waits for all ranks at once, which takes cubic time to simulate.
int MPI_Gatherv(const void* data, int count, MPI_Datatype sent_type, void* all, const int* counts,
                const int* offsets, MPI_Datatype type, int root, MPI_Comm comm) {
  constexpr int tag = 32767;
  int rank = 0;
  int ranks = 0;
  int bytes = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  MPI_Request sent = MPI_REQUEST_NULL;
  MPI_Isend(data, count, sent_type, root, tag, comm, &sent);
  if (rank == root) MPI_Type_size(type, &bytes);
  for (int from = 0; rank == root && from < ranks; ++from) {
    MPI_Recv(static_cast<char*>(all) + offsets[from] * bytes, counts[from], type, from, tag, comm,
             MPI_STATUS_IGNORE);
  }
  return MPI_Wait(&sent, MPI_STATUS_IGNORE);
}

// SimGrid's own takes cubic time for the same reason.
int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* made) {
  struct Member {
    int color;
    int key;
  };
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  const Member mine{color, key};
  std::vector<Member> members(static_cast<std::size_t>(ranks));
  MPI_Gather(&mine, 2, MPI_INT, members.data(), 2, MPI_INT, 0, comm);
  MPI_Bcast(members.data(), 2 * ranks, MPI_INT, 0, comm);
  *made = MPI_COMM_NULL;
  if (color == MPI_UNDEFINED) return MPI_SUCCESS;

  const auto member = [&](int rank) { return members[static_cast<std::size_t>(rank)]; };
  std::vector<int> chosen;
  for (int rank = 0; rank < ranks; ++rank) {
    if (member(rank).color == color) chosen.push_back(rank);
  }
  std::stable_sort(chosen.begin(), chosen.end(),
                   [&](int a, int b) { return member(a).key < member(b).key; });
  MPI_Group whole = MPI_GROUP_NULL;
  MPI_Group part = MPI_GROUP_NULL;
  MPI_Comm_group(comm, &whole);
  MPI_Group_incl(whole, static_cast<int>(chosen.size()), chosen.data(), &part);
  // In SimGrid only the members of `part` take part in this.
  const int status = MPI_Comm_create(comm, part, made);
  MPI_Group_free(&part);
  MPI_Group_free(&whole);
  return status;
}

int MPI_Comm_split_type(MPI_Comm comm, int /*type*/, int key, MPI_Info /*info*/, MPI_Comm* made) {
  const long host = std::strtol(sg_host_self_get_name() + std::strlen("node"), nullptr, 10);
  return MPI_Comm_split(comm, static_cast<int>(host), key, made);
}

// A rank that polled for the end would take thousands of simulated steps over it.
int MPI_Ibarrier(MPI_Comm comm, MPI_Request* request) {
  *request = MPI_REQUEST_NULL;
  // Up a tree and down again, which is a quarter of MPI_Barrier's messages at 128 ranks.
  int mine = 0;
  int all = 0;
  MPI_Reduce(&mine, &all, 1, MPI_INT, MPI_SUM, 0, comm);
  return MPI_Bcast(&all, 1, MPI_INT, 0, comm);
}

// SimGrid's own never reports a null request as done if the status is ignored.
int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  *done = 1;
  return *request == MPI_REQUEST_NULL ? MPI_SUCCESS : PMPI_Test(request, done, status);
}

int MPI_Comm_get_parent(MPI_Comm* parent) {
  *parent = MPI_COMM_NULL;
  return MPI_SUCCESS;
}
