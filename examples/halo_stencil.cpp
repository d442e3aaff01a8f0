// Heat flow in a cube. The device updates the interior and the host refreshes the six halo faces
// each step, as it would with data from its neighbours. Only the faces move.
// Without a GPU, run it with KEX_SIMULATE_DEVICE=1 to see the traffic.

#include <iostream>
#include <utility>

#include <kex/kex.hpp>

namespace {

using Grid = kex::ManagedArray<double***>;

constexpr int n = 64, steps = 20;

/// The stencil reproduces this solution exactly.
KOKKOS_FUNCTION double exact(std::int64_t i, std::int64_t j, std::int64_t k, int step) {
  return static_cast<double>(i * i + j * j + k * k + step);
}

void refresh_face(const Grid& u, std::pair<int, int> x, std::pair<int, int> y,
                  std::pair<int, int> z, int step) {
  const auto face = u.slice(x, y, z).overwrite(kex::host);
  for (int i = x.first; i < x.second; ++i) {
    for (int j = y.first; j < y.second; ++j) {
      for (int k = z.first; k < z.second; ++k) {
        face(i - x.first, j - y.first, k - z.first) = exact(i, j, k, step);
      }
    }
  }
}

void refresh_halo(const Grid& u, int step) {
  const std::pair inner(1, n - 1);
  for (const std::pair<int, int>& end : {std::pair(0, 1), std::pair(n - 1, n)}) {
    refresh_face(u, end, inner, inner, step);
    refresh_face(u, inner, end, inner, step);
    refresh_face(u, inner, inner, end, step);
  }
}

void initialize(const Grid& u) {
  const auto fill = KOKKOS_LAMBDA(std::int64_t i, std::int64_t j, std::int64_t k) {
    u(i, j, k) = exact(i, j, k, 0);
  };
  kex::forall("initialize", kex::device, kex::bounds({0, 0, 0}, {n, n, n}), fill);
}

void diffuse(const Grid::const_type& u, const Grid& next) {
  const std::pair inner(1, n - 1);
  const auto out = next.slice(inner, inner, inner);  // so that the halo of `next` stays as it is
  const auto average = KOKKOS_LAMBDA(std::int64_t i, std::int64_t j, std::int64_t k) {
    out(i - 1, j - 1, k - 1) = (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                                u(i, j, k - 1) + u(i, j, k + 1)) /
                               6;
  };
  kex::forall("diffuse", kex::device, kex::bounds({1, 1, 1}, {n - 1, n - 1, n - 1}), average);
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  Grid u("u", n, n, n), next("next", n, n, n);
  initialize(u);
  for (int step = 0; step < steps; ++step) {
    refresh_halo(u, step);
    diffuse(u, next);
    std::swap(u, next);
  }

  const kex::Statistics moved = kex::statistics();
  const bool has_device = moved.device.current > 0;
  const std::size_t faces = std::size_t{steps} * 6 * (n - 2) * (n - 2) * sizeof(double);
  std::cout << steps << " steps on " << n << "^3 points: " << moved.bytes_to_device
            << " bytes went up and " << moved.bytes_to_host << " came down. The faces are " << faces
            << " bytes; whole arrays would be " << steps * u.size() * sizeof(double) << ".\n";

  const auto result = u.read(kex::host);
  long wrong = 0;
  for (int i = 1; i < n - 1; ++i) {
    for (int j = 1; j < n - 1; ++j) {
      for (int k = 1; k < n - 1; ++k) wrong += result(i, j, k) != exact(i, j, k, steps);
    }
  }
  std::cout << wrong << " points differ from the exact solution.\n";
  const bool only_faces =
      moved.bytes_to_device == (has_device ? faces : 0) && moved.bytes_to_host == 0;
  return wrong == 0 && only_faces ? 0 : 1;
}
