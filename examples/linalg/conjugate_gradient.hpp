#pragma once

// Conjugate gradients whose scalars stay where the vectors are, so that an iteration never waits.

#include <cmath>
#include <vector>

#include <kex/linalg.hpp>

namespace example {

using Vector = kex::ManagedArray<double*>;
using Number = kex::ManagedArray<double>;

/// The five-point Laplacian on a square grid, with zeros around it.
inline kex::linalg::CsrMatrix<double> poisson(int side) {
  std::vector<int> offsets{0}, columns;
  std::vector<double> values;
  const auto add = [&](int column, double value) {
    columns.push_back(column);
    values.push_back(value);
  };
  const int n = side * side;
  for (int row = 0; row < n; ++row) {
    if (row >= side) add(row - side, -1);
    if (row % side > 0) add(row - 1, -1);
    add(row, 4);
    if (row % side < side - 1) add(row + 1, -1);
    if (row < n - side) add(row + side, -1);
    offsets.push_back(static_cast<int>(columns.size()));
  }
  return {"poisson", n, n, values, offsets, columns};
}

/// It is 0 for 0 / 0, so an exact solution that is reached between two tests stays.
struct Ratio {
  KOKKOS_FUNCTION double operator()() const { return kex::ops::safe_divide(above(), below()); }

  Number::const_type above, below;
};

struct UpdateResidual {
  KOKKOS_FUNCTION double operator()(double r, double q) const { return r - alpha() * q; }

  Ratio alpha;
};

struct UpdateSolutionAndDirection {
  KOKKOS_FUNCTION Kokkos::pair<double, double> operator()(double x, double p, double r) const {
    return {x + alpha() * p, r + beta() * p};
  }

  Ratio alpha, beta;
};

class ConjugateGradient {
 public:
  explicit ConjugateGradient(const kex::linalg::CsrMatrix<double>& a)
      : a_(a), p_("p", a.rows()), q_("q", a.rows()), r_("r", a.rows()) {}

  /// Improves x until |b - A x| is at most `tolerance`, and says whether it got there.
  bool solve(const kex::AnySpace& where, const Vector& x, const Vector& b, double tolerance,
             int most_iterations) {
    kex::linalg::axpby(where, 1.0, b, 0.0, r_);
    kex::linalg::spmv(where, "N", -1.0, a_, x, 1.0, r_);
    kex::linalg::axpby(where, 1.0, r_, 0.0, p_);
    kex::linalg::dot(where, rr_, r_, r_);
    for (int done = 1; done <= most_iterations; ++done) {
      kex::linalg::spmv(where, "N", 1.0, a_, p_, 0.0, q_);
      kex::linalg::dot(where, pq_, p_, q_);
      const Ratio alpha{rr_, pq_}, beta{next_rr_, rr_};
      kex::entrywise("cg::residual", where, r_, UpdateResidual{alpha}, r_, q_);
      kex::linalg::dot(where, next_rr_, r_, r_);
      kex::entrywise("cg::advance", where, kex::outputs(x, p_),
                     UpdateSolutionAndDirection{alpha, beta}, x, p_, r_);
      std::swap(rr_, next_rr_);
      // The only wait.
      const bool test = done % 10 == 0 || done == most_iterations;
      if (test && std::sqrt(rr_.read(kex::host)()) <= tolerance) return true;
    }
    return false;
  }

 private:
  kex::linalg::CsrMatrix<double> a_;
  Vector p_, q_, r_;
  Number pq_{"p.q"}, rr_{"r.r"}, next_rr_{"next r.r"};
};

}  // namespace example
