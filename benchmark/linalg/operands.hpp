#pragma once

#include <kex/forall.hpp>
#include <kex/linalg.hpp>

#include "compare.hpp"

namespace kex::bench {

using Exec = Kokkos::DefaultExecutionSpace;
using Vector = ManagedArray<double*>;
using Matrix = ManagedArray<double**, Kokkos::LayoutLeft>;

inline constexpr bool gpu = detail::has_device;

/// Of calling the library directly.
inline constexpr double within_5_percent = 0.95;

/// Its leading square is positive definite, with a condition of about 10.
struct FillMatrix {
  Matrix a;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j) const {
    a(i, j) = i == j ? 2 : 1 / (1 + Kokkos::fabs(static_cast<double>(i - j)));
  }
};

inline Matrix matrix(std::int64_t rows, std::int64_t columns) {
  const Matrix a("a", rows, columns);
  forall(device, bounds<Kokkos::LayoutLeft>({0, 0}, {rows, columns}), FillMatrix{a});
  return a;
}

inline Vector vector(std::int64_t size) {
  const Vector x("x", size);
  deep_copy(device, x, 1.0);
  return x;
}

/// The array's own memory, so that Kex and its peer meet the same caches and pages. That is safe
/// here, since all work is on one stream and nothing moves.
template <class A>
typename A::device_view_type view_of(const A& array) {
  const auto access = array.read(device);
  if constexpr (std::is_const_v<typename A::value_type>) {
    return access.view();
  } else {
    return typename A::device_view_type(const_cast<double*>(access.data()), access.view().layout());
  }
}

inline void add_sizes(const std::string& name, std::initializer_list<int> sizes,
                      void (*body)(benchmark::State&, int)) {
  for (const int size : sizes) {
    add("linalg/" + name + '/' + std::to_string(size),
        [=](benchmark::State& state) { body(state, size); });
  }
}

}  // namespace kex::bench
