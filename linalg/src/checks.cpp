#include "checks.hpp"

#include <kex/where.hpp>

#include "spaces.hpp"

namespace kex::linalg::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

KOKKOS_FORCEINLINE_FUNCTION double magnitude(double x) {
  return x == x ? Kokkos::fabs(x) : infinity;
}

KOKKOS_FORCEINLINE_FUNCTION double ratio(double a, double b) { return a == 0 ? 0 : a / b; }

template <class T = double>
KOKKOS_FORCEINLINE_FUNCTION double at(const Matrix& a, std::int64_t i, std::int64_t j) {
  return static_cast<const T*>(a.data)[i * a.down + j * a.across];
}

/// Three magnitudes, which add up to their maxima.
struct Sizes {
  double first = 0, second = 0, third = 0;

  KOKKOS_FORCEINLINE_FUNCTION Sizes& operator+=(const Sizes& other) {
    first = Kokkos::max(first, magnitude(other.first));
    second = Kokkos::max(second, magnitude(other.second));
    third = Kokkos::max(third, magnitude(other.third));
    return *this;
  }
};

}  // namespace
}  // namespace kex::linalg::detail

template <>
struct Kokkos::reduction_identity<kex::linalg::detail::Sizes> {
  KOKKOS_FUNCTION static kex::linalg::detail::Sizes sum() { return {}; }
};

namespace kex::linalg::detail {
namespace {

/// A team takes the maxima of `check.entry(i, j)` down column j, and `check.column(j, maxima)`
/// turns them into that column's share of the result.
template <class Check>
struct ByColumns {
  using value_type = Sizes;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Sizes& worst) const {
    const std::int64_t j = team.league_rank();
    Sizes down;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, triangle ? j + 1 : rows),
        [&](std::int64_t i, Sizes& part) { part += check.entry(i, j); }, down);
    if (team.team_rank() == 0) worst += check.column(j, down);
    if constexpr (std::is_base_of_v<Solution, Check>) check.deliver(team, down);
  }

  Check check;
  std::int64_t rows;
  bool triangle;
};

template <class Check>
Sizes by_columns(const Call& call, const Check& check, std::int64_t rows, std::int64_t columns,
                 bool triangle = false) {
  return with_instance(call, [&]<class Exec>(const Exec& exec) {
    constexpr int team = runs_on_host<Exec> ? 1 : 512;
    using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<team>>;
    Sizes worst;
    Kokkos::parallel_reduce("kex::linalg::check", Policy(exec, static_cast<int>(columns), team),
                            ByColumns<Check>{check, rows, triangle}, worst);
    return worst;
  });
}

struct FindExtremes {
  KOKKOS_FUNCTION Sizes entry(std::int64_t i, std::int64_t j) const {
    if (lower && i < j) return {};
    const double value = at(a, i, j);
    return {value, i == j && value > 0 ? 1 / value : 0};
  }
  KOKKOS_FUNCTION Sizes column(std::int64_t, const Sizes& sizes) const { return sizes; }

  Matrix a;
  bool lower;
};

/// Takes the diagonal as its one column.
struct WeighCholesky {
  KOKKOS_FUNCTION Sizes entry(std::int64_t i, std::int64_t) const {
    const double pivot = l.element_size == sizeof(float) ? at<float>(l, i, i) : at(l, i, i);
    weights[i] = Kokkos::sqrt(at(a, i, i));
    // Not every LAPACK notices a NaN, but each one reaches the diagonal.
    return {Kokkos::isfinite(pivot) ? weights[i] / pivot : infinity};
  }
  KOKKOS_FUNCTION Sizes column(std::int64_t, const Sizes& sizes) const {
    return *info == 0 ? sizes : Sizes{infinity};
  }

  Matrix a, l;
  const int* info;
  double* weights;
};

struct WeighQr {
  KOKKOS_FUNCTION Sizes entry(std::int64_t i, std::int64_t j) const { return {at(r, i, j)}; }
  KOKKOS_FUNCTION Sizes column(std::int64_t j, const Sizes& sizes) const {
    weights[j] = sizes.first;
    probe[j] = sizes.first * Kokkos::sin(static_cast<double>(1 + j * j));
    return {sizes.first / at(r, j, j)};
  }

  Matrix r;
  double* weights;
  double* probe;
};

struct Assess : Solution {
  KOKKOS_FUNCTION Sizes entry(std::int64_t i, std::int64_t j) const {
    const double unit = symmetric ? weights[i] : 1;
    return {at(x, i, j) * weights[i], at(b, i, j) / unit, scales ? at(residual, i, j) / unit : 0};
  }
  KOKKOS_FUNCTION Sizes column(std::int64_t j, const Sizes& sizes) const {
    const auto [of_x, of_b, of_residual] = sizes;
    if (scales) scales[j] = of_residual > 0 ? of_residual : 1;
    return {growth(sizes), ratio(of_residual, Kokkos::max(of_x, of_b))};
  }
  template <class Team>
  KOKKOS_FUNCTION void deliver(const Team& team, const Sizes& sizes) const {
    if (!(growth(sizes) < growth_limit)) return;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, out.rows), [&](std::int64_t i) {
      static_cast<double*>(out.data)[i * out.down] = at(x, i, 0);
    });
  }
  KOKKOS_FUNCTION static double growth(const Sizes& sizes) {
    return sizes.second == infinity ? infinity : ratio(sizes.first, sizes.second);
  }
};

}  // namespace

Extremes extremes(const Call& call, const Matrix& a, bool lower) {
  const Sizes sizes = by_columns(call, FindExtremes{a, lower}, a.rows, a.columns);
  return {sizes.first, sizes.second};
}

double weigh_cholesky(const Call& call, const Matrix& a, const Matrix& l, const int* info,
                      double* weights) {
  return by_columns(call, WeighCholesky{a, l, info, weights}, a.rows, 1).first;
}

double weigh_qr(const Call& call, const Matrix& r, double* weights, double* probe) {
  return by_columns(call, WeighQr{r, weights, probe}, r.rows, r.columns, true).first;
}

Quality assess(const Call& call, const Solution& solution) {
  const Sizes sizes = by_columns(call, Assess{solution}, solution.x.rows, solution.x.columns);
  return {sizes.first, sizes.second};
}

}  // namespace kex::linalg::detail
