#pragma once

#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include <kex/linalg.hpp>

#include "support/spaces.hpp"

namespace kex::test {

using linalg::Status;

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A matrix for reference results, which owe nothing to the libraries.
struct Dense {
  Dense(int m, int n, double value = 0)
      : rows(m), columns(n), entries(static_cast<std::size_t>(m) * n, value) {}

  double& operator()(int i, int j = 0) { return entries[i * columns + j]; }
  double operator()(int i, int j = 0) const { return entries[i * columns + j]; }
  bool operator==(const Dense&) const = default;

  int rows, columns;
  std::vector<double> entries;
};

template <class Entry>
Dense tabulate(int rows, int columns, const Entry& entry) {
  Dense a(rows, columns);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) a(i, j) = static_cast<double>(entry(i, j));
  }
  return a;
}

inline void PrintTo(const Dense& a, std::ostream* stream) {
  *stream << a.rows << " x " << a.columns << ' ' << testing::PrintToString(a.entries);
}

inline std::mt19937& engine() {
  thread_local std::mt19937 one;
  return one;
}

/// Their sums and products are exact, in any order and in float.
inline Dense small_integers(int rows, int columns) {
  return tabulate(rows, columns, [](int, int) { return static_cast<int>(engine()() % 9) - 4; });
}

inline Dense transposed(const Dense& a) {
  return tabulate(a.columns, a.rows, [&](int i, int j) { return a(j, i); });
}

/// alpha a b + beta c, rounded once.
inline Dense product(double alpha, const Dense& a, const Dense& b, double beta, const Dense& c) {
  return tabulate(a.rows, b.columns, [&](int i, int j) {
    long double sum = 0;
    for (int k = 0; k < a.columns; ++k) sum += static_cast<long double>(a(i, k)) * b(k, j);
    return alpha * sum + (beta == 0 ? 0 : beta * c(i, j));
  });
}

inline Dense product(const Dense& a, const Dense& b) { return product(1, a, b, 0, a); }

template <class T = double>
using AnyMatrix = ManagedArray<T**, Kokkos::LayoutStride>;
template <class T = double>
using AnyVector = ManagedArray<T*, Kokkos::LayoutStride>;

enum class Form { left, right, padded_left, padded_right, scattered };
inline constexpr std::array all_forms{Form::left, Form::right, Form::padded_left,
                                      Form::padded_right, Form::scattered};

template <class T>
AnyMatrix<T> allocate(const std::string& label, int m, int n, Form form) {
  using Left = ManagedArray<T**, Kokkos::LayoutLeft>;
  using Right = ManagedArray<T**, Kokkos::LayoutRight>;
  const std::pair rows(1, m + 1), columns(1, n + 1);
  if (form == Form::left) return Left(label, m, n);
  if (form == Form::right) return Right(label, m, n);
  if (form == Form::padded_left) return Left(label, m + 3, n + 1).slice(rows, columns);
  if (form == Form::padded_right) return Right(label, m + 1, n + 3).slice(rows, columns);
  return ManagedArray<T***, Kokkos::LayoutLeft>(label, 2, m, n).slice(1, Kokkos::ALL, Kokkos::ALL);
}

template <class T = double>
AnyMatrix<T> matrix(const Dense& a, Form form = Form::left, const std::string& label = "a") {
  const AnyMatrix<T> array = allocate<T>(label, a.rows, a.columns, form);
  const auto entries = array.overwrite(host);
  for (int i = 0; i < a.rows; ++i) {
    for (int j = 0; j < a.columns; ++j) entries(i, j) = static_cast<T>(a(i, j));
  }
  return array;
}

template <class T = double>
AnyVector<T> vector(const Dense& a, Form form = Form::left, const std::string& label = "v") {
  return matrix<T>(a, form, label).slice(Kokkos::ALL, 0);
}

template <class A>
Dense contents(const A& array) {
  const auto entries = array.read(host);
  return tabulate(array.extent_int(0), array.extent_int(1), [&](int i, int j) {
    return entries.data()[i * entries.stride(0) + j * entries.stride(1)];
  });
}

inline Kokkos::DefaultExecutionSpace new_instance() {
  return Kokkos::Experimental::partition_space(Kokkos::DefaultExecutionSpace(), std::vector{1})[0];
}

/// Runs each test on the host, and on an instance of the default space that is its own.
class OnBothSides : public testing::TestWithParam<std::string> {
 protected:
  OnBothSides() { engine().seed(); }

  AnySpace where = GetParam() == "host" ? AnySpace(host) : AnySpace(new_instance());
};

}  // namespace kex::test

#define KEX_SUITE_ON_BOTH_SIDES(Suite)                                 \
  class Suite : public kex::test::OnBothSides {};                      \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("host", "device"), \
                           [](const auto& side) { return side.param; })
