#pragma once

// Conjugate gradients whose scalars stay where the vectors are, so that an iteration never waits.

#include <cmath>
#include <vector>

#include <kex/forall.hpp>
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

/// r -= alpha q, and with the new r . r, the scalars for the rest of the iteration.
struct UpdateResidual {
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const {
    const double entry = r(i) - step() * q(i);
    r(i) = entry;
    sum += entry * entry;
  }

  KOKKOS_FUNCTION void final(double& sum) const {
    alpha() = step();
    beta() = rr() > 0 ? sum / rr() : 0;
    rr() = sum;
  }

  /// An exact solution may be reached between two tests, and must then stay.
  KOKKOS_FUNCTION double step() const { return pq() != 0 ? rr() / pq() : 0; }

  Vector r;
  Vector::const_type q;
  Number::const_type pq;
  Number rr, alpha, beta;
};

struct UpdateSolutionAndDirection {
  KOKKOS_FUNCTION Kokkos::pair<double, double> operator()(double x, double p, double r,
                                                          double alpha, double beta) const {
    return {x + alpha * p, r + beta * p};
  }
};

class ConjugateGradient {
 public:
  explicit ConjugateGradient(const kex::linalg::CsrMatrix<double>& a)
      : a_(a), p_("p", a.rows()), q_("q", a.rows()), r_("r", a.rows()) {}

  /// Improves x until |b - A x| is at most `tolerance`, and says whether it got there.
  bool solve(const kex::AnySpace& where, const Vector& x, const Vector& b, double tolerance,
             int most_iterations) const {
    kex::linalg::axpby(where, 1.0, b, 0.0, r_);
    kex::linalg::spmv(where, "N", -1.0, a_, x, 1.0, r_);
    kex::linalg::axpby(where, 1.0, r_, 0.0, p_);
    kex::linalg::dot(where, rr_, r_, r_);
    for (int done = 1; done <= most_iterations; ++done) {
      kex::linalg::spmv(where, "N", 1.0, a_, p_, 0.0, q_);
      kex::linalg::dot(where, pq_, p_, q_);
      kex::forall_reduce("cg::residual", where, r_.size(),
                         UpdateResidual{r_, q_, pq_, rr_, alpha_, beta_});
      kex::entrywise("cg::advance", where, kex::outputs(x, p_), UpdateSolutionAndDirection{}, x, p_,
                     r_, alpha_, beta_);
      // The only wait.
      const bool test = done % 10 == 0 || done == most_iterations;
      if (test && std::sqrt(rr_.read(kex::host)()) <= tolerance) return true;
    }
    return false;
  }

 private:
  kex::linalg::CsrMatrix<double> a_;
  Vector p_, q_, r_;
  Number pq_{"p.q"}, rr_{"r.r"}, alpha_{"alpha"}, beta_{"beta"};
};

}  // namespace example
