// Heat flow on a plate that is cut into strips, one for each rank. A strip is as tall as the rank
// with the least memory can afford. Each step, only the rows at its edges leave the device.
//
//   mpirun -n 4 kex_mpi_stencil [MOST]    MOST caps each rank's arrays: 2G, say (default 256M)

#include <algorithm>
#include <array>
#include <iostream>
#include <utility>

#include <kex/kex.hpp>
#include <kex/mpi.hpp>

namespace {

/// Row-major on every device, so that a row is one message.
using Grid = kex::ManagedArray<double**, Kokkos::LayoutRight>;

constexpr int columns = 1024, steps = 20;

/// The stencil reproduces this solution exactly.
KOKKOS_FUNCTION double exact(std::int64_t row, std::int64_t column, int step) {
  return static_cast<double>(row * column + column * column * 2 + step);
}

/// The same on every rank.
std::int64_t affordable_rows(std::size_t most) {
  const kex::mpi::MemShare host = kex::mpi::mem_info(MPI_COMM_WORLD, kex::host);
  const kex::mpi::MemShare device = kex::mpi::mem_info(MPI_COMM_WORLD, kex::device);
  // Half, since the host's copies and the device's may come out of the same memory.
  const std::size_t bytes = std::min({host.least_free / 2, device.least_free / 2, most});
  const auto rows = static_cast<std::int64_t>(bytes / 2 / (columns * sizeof(double))) - 2;
  if (rows < 1) throw kex::Error(kex::format_bytes(bytes) + " is too little for a strip");
  return rows;
}

/// Rows 1 to `rows` of a grid are the rank's own, and rows 0 and `rows + 1` its halo.
struct Strip {
  std::int64_t first;  ///< the global index of row 1
  std::int64_t rows;
  int above;
  int below;
};

void fill(const Strip& strip, const Grid& u, int step) {
  const std::int64_t top = strip.first - 1;
  const auto set = KOKKOS_LAMBDA(std::int64_t i, std::int64_t j) {
    u(i, j) = exact(top + i, j, step);
  };
  kex::forall("fill", kex::device,
              kex::bounds<Kokkos::LayoutRight>({0, 0}, {strip.rows + 2, columns}), set);
}

void exchange_halo(const Strip& strip, const Grid& u, int step) {
  const auto row = [&](std::int64_t i) { return u.slice(i, Kokkos::ALL); };
  // The accesses last until MPI has finished with their memory.
  const auto [top, bottom, upper_halo, lower_halo] =
      kex::acquire(kex::host, kex::read(row(1)), kex::read(row(strip.rows)), kex::overwrite(row(0)),
                   kex::overwrite(row(strip.rows + 1)));
  std::array<MPI_Request, 4> requests{};
  MPI_Irecv(upper_halo.data(), columns, MPI_DOUBLE, strip.above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(lower_halo.data(), columns, MPI_DOUBLE, strip.below, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(top.data(), columns, MPI_DOUBLE, strip.above, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(bottom.data(), columns, MPI_DOUBLE, strip.below, 0, MPI_COMM_WORLD, &requests[3]);
  for (int j = 0; j < columns; ++j) {
    if (strip.above == MPI_PROC_NULL) upper_halo(j) = exact(strip.first - 1, j, step);
    if (strip.below == MPI_PROC_NULL) lower_halo(j) = exact(strip.first + strip.rows, j, step);
  }
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
}

/// The rank's own rows.
Grid interior(const Strip& strip, const Grid& u) {
  return u.slice(std::pair<std::int64_t, std::int64_t>(1, strip.rows + 1), Kokkos::ALL);
}

void diffuse(const Strip& strip, const Grid::const_type& u, const Grid& next, int step) {
  const Grid out = interior(strip, next);
  const std::int64_t top = strip.first - 1;
  const auto average = KOKKOS_LAMBDA(std::int64_t i, std::int64_t j) {
    out(i - 1, j) = j == 0 || j == columns - 1
                        ? exact(top + i, j, step + 1)
                        : (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4;
  };
  kex::forall("diffuse", kex::device,
              kex::bounds<Kokkos::LayoutRight>({1, 0}, {strip.rows + 1, columns}), average);
}

/// Returns how many points differ from the exact solution.
std::int64_t solve(std::size_t most, int rank, int ranks) {
  const std::int64_t rows = affordable_rows(most);
  const Strip strip{rank * rows, rows, rank > 0 ? rank - 1 : MPI_PROC_NULL,
                    rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL};
  Grid u("u", rows + 2, columns), next("next", rows + 2, columns);
  fill(strip, u, 0);
  for (int step = 0; step < steps; ++step) {
    exchange_halo(strip, u, step);
    diffuse(strip, u, next, step);
    std::swap(u, next);
  }

  fill(strip, next, steps);
  const kex::mpi::Distribution plate(MPI_COMM_WORLD, {ranks * rows, columns},
                                     {{strip.first, rows}, {0, columns}});
  const std::int64_t wrong =
      kex::entrywise_reduce(kex::device, kex::ops::add, std::int64_t{0}, kex::ops::not_equal,
                            kex::mpi::distributed(plate, interior(strip, u)),
                            kex::mpi::distributed(plate, interior(strip, next)));
  if (rank == 0) {
    std::cout << steps << " steps on " << ranks << " strips of " << rows << " x " << columns << ": "
              << wrong << " points differ from the exact solution. Rank 0 downloaded "
              << kex::format_bytes(kex::statistics().bytes_to_host) << ".\n";
  }
  return wrong;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::int64_t wrong = 0;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    wrong = solve(kex::parse_bytes(argc > 1 ? argv[1] : "256M"), rank, ranks);
  } catch (const kex::Error& error) {
    std::cerr << std::string(error.what()) + '\n';
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  MPI_Finalize();
  return wrong == 0 ? 0 : 1;
}
