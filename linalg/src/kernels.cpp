#include "kernels.hpp"

#include <kex/linalg/detail/call.hpp>

#include "spaces.hpp"

namespace kex::linalg::detail {
namespace {

template <class T, class Exec>
ViewOn<Exec, T**, Kokkos::LayoutStride> view(const Exec&, const Matrix& a) {
  const Kokkos::LayoutStride layout(a.rows, a.down, a.columns, a.across);
  return ViewOn<Exec, T**, Kokkos::LayoutStride>(a.as<T>(), layout);
}

template <class T, class Exec>
ViewOn<Exec, const T*, Kokkos::LayoutStride> vector(const Exec&, const Matrix& x) {
  const Kokkos::LayoutStride layout(x.rows, x.down);
  return ViewOn<Exec, const T*, Kokkos::LayoutStride>(x.as<T>(), layout);
}

/// A value for each column of a matrix.
template <class Exec>
Broadcast<ViewOn<Exec, const double*, Kokkos::LayoutLeft>> by_column(const Exec&,
                                                                     const double* values,
                                                                     const Matrix& of) {
  return {ViewOn<Exec, const double*, Kokkos::LayoutLeft>(values, of.columns)};
}

/// A sum of squares, in three ranges that each have a scale of their own, after J. L. Blue.
struct Squares {
  static constexpr double up = 0x1p537, down = 0x1p-538;

  double small = 0, medium = 0, large = 0;

  Squares() = default;

  KOKKOS_FUNCTION explicit Squares(double x) {
    const double size = Kokkos::fabs(x);
    if (size > 0x1p486) {
      large = (x * down) * (x * down);
    } else if (size < 0x1p-511) {
      small = (x * up) * (x * up);
    } else {
      medium = x * x;
    }
  }

  /// The root.
  template <Floating T>
  KOKKOS_FUNCTION explicit operator T() const {
    if (medium != medium) return static_cast<T>(medium);
    return static_cast<T>(Kokkos::hypot(
        Kokkos::sqrt(large) / down, Kokkos::hypot(Kokkos::sqrt(medium), Kokkos::sqrt(small) / up)));
  }
};

struct Square {
  KOKKOS_FUNCTION Squares operator()(double x) const { return Squares(x); }
};

struct AddSquares {
  KOKKOS_FUNCTION Squares operator()(Squares a, const Squares& b) const {
    a.small += b.small;
    a.medium += b.medium;
    a.large += b.large;
    return a;
  }
};

/// Into the T at `result` without waiting, or else as the value.
template <class T, class Exec, class... Argument>
double reduce(const Call& call, const Exec& exec, void* result, const Argument&... arguments) {
  if (!result) return static_cast<T>(entrywise_reduce(call.name, exec, arguments...));
  const ViewOn<Exec, T, Kokkos::LayoutLeft> out(static_cast<T*>(result));
  entrywise_reduce(call.name, exec, outputs(out), arguments...);
  return 0;
}

struct BothPrecisions {
  KOKKOS_FUNCTION Kokkos::pair<double, float> operator()(double x) const {
    return {x, static_cast<float>(x)};
  }
};

struct Correct {
  KOKKOS_FUNCTION Kokkos::pair<double, double> operator()(double x, float correction, double scale,
                                                          double b) const {
    return {x + scale * correction, b};
  }
};

}  // namespace

void finish_host_kernels(const Call& call) {
  if (call.stream.gpu < 0) call.stream.fence();
}

void copy(const Call& call, const Matrix& to, const Matrix& from, double factor) {
  with_types(call, to, [&]<class T>(const auto& exec, T) {
    entrywise("kex::linalg::copy", exec, view<T>(exec, to), Scale<T>{static_cast<T>(factor)},
              view<const T>(exec, from));
  });
}

double sum_of_products(const Call& call, const Matrix& x, const Matrix& y, void* result) {
  return with_types(call, x, [&]<class T>(const auto& exec, T) {
    return reduce<T>(call, exec, result, ops::add, 0.0, ops::multiply, vector<T>(exec, x),
                     vector<T>(exec, y));
  });
}

double scaled_norm(const Call& call, const Matrix& x, void* result) {
  return with_types(call, x, [&]<class T>(const auto& exec, T) {
    return reduce<T>(call, exec, result, AddSquares{}, Squares{}, Square{}, vector<T>(exec, x));
  });
}

void copy_and_narrow(const Call& call, const Matrix& wide, const Matrix& narrow,
                     const Matrix& from) {
  with_instance(call, [&](const auto& exec) {
    entrywise("kex::linalg::copy_and_narrow", exec,
              outputs(view<double>(exec, wide), view<float>(exec, narrow)), BothPrecisions{},
              view<const double>(exec, from));
  });
}

void narrow_residual(const Call& call, const Matrix& narrow, const Matrix& residual,
                     const double* scales) {
  with_instance(call, [&](const auto& exec) {
    entrywise("kex::linalg::narrow_residual", exec, view<float>(exec, narrow), ops::divide,
              view<const double>(exec, residual), by_column(exec, scales, residual));
  });
}

void correct(const Call& call, const Matrix& x, const Matrix& residual, const Matrix& correction,
             const double* scales, const Matrix& b) {
  with_instance(call, [&](const auto& exec) {
    entrywise("kex::linalg::correct", exec,
              outputs(view<double>(exec, x), view<double>(exec, residual)), Correct{},
              view<const double>(exec, x), view<const float>(exec, correction),
              by_column(exec, scales, x), view<const double>(exec, b));
  });
}

}  // namespace kex::linalg::detail
