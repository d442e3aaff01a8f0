#include "traffic.hpp"

#include <utility>

namespace {

kex::test::Traffic traffic;
int node_size = 0;

void record(const char* call, int count = 0, MPI_Datatype type = MPI_BYTE) {
  int size = 0;
  PMPI_Type_size(type, &size);
  traffic.calls.emplace_back(call);
  traffic.bytes_received += static_cast<std::size_t>(count) * size;
}

}  // namespace

namespace kex::test {

Traffic traffic_of(const std::function<void()>& work, int ranks_per_node) {
  traffic = {};
  node_size = ranks_per_node;
  work();
  node_size = 0;
  return std::exchange(traffic, {});
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

}  // namespace kex::test

// These cover every communicating call in Kex::mpi, and the plain ways to send.
// NOLINTBEGIN(readability-identifier-naming): the standard's names

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  record("Send");
  return PMPI_Send(data, count, type, to, tag, comm);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  record("Isend");
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Barrier(MPI_Comm comm) {
  record("Barrier");
  return PMPI_Barrier(comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  record("Bcast", count, type);
  return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  record("Allreduce", count, type);
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Allgather(const void* in, int in_count, MPI_Datatype in_type, void* out, int count,
                  MPI_Datatype type, MPI_Comm comm) {
  record("Allgather", count * kex::test::size_of(comm), type);
  return PMPI_Allgather(in, in_count, in_type, out, count, type, comm);
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made) {
  record("Comm_split_type");
  ++traffic.handles_kept;
  if (node_size > 0) return PMPI_Comm_split(comm, kex::test::rank_in(comm) / node_size, key, made);
  return PMPI_Comm_split_type(comm, type, key, info, made);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* made) {
  record("Comm_dup");
  ++traffic.handles_kept;
  return PMPI_Comm_dup(comm, made);
}

int MPI_Comm_free(MPI_Comm* comm) {
  --traffic.handles_kept;
  return PMPI_Comm_free(comm);
}

int MPI_Type_contiguous(int count, MPI_Datatype type, MPI_Datatype* made) {
  ++traffic.handles_kept;
  return PMPI_Type_contiguous(count, type, made);
}

int MPI_Type_free(MPI_Datatype* type) {
  --traffic.handles_kept;
  return PMPI_Type_free(type);
}

int MPI_Op_create(MPI_User_function* function, int commutes, MPI_Op* made) {
  ++traffic.handles_kept;
  return PMPI_Op_create(function, commutes, made);
}

int MPI_Op_free(MPI_Op* op) {
  --traffic.handles_kept;
  return PMPI_Op_free(op);
}

// NOLINTEND(readability-identifier-naming)
