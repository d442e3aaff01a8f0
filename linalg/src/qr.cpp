#include <cmath>

#include "solver.hpp"

namespace kex::linalg::detail {
namespace {

/// A column that is a small difference of large ones leaves no small pivot. So this also solves for
/// the right-hand side that grows most, which one step of inverse iteration finds.
bool has_full_rank(const Call& call, Routines& routines, const Factors& factors, const Matrix& r,
                   double* weights) {
  const AccessPtr memory = scratch(call, 2 * r.rows * double_size);
  const Matrix worst = Matrix::dense(data_of<double>(memory), r.rows, 1);
  const Matrix x = Matrix::dense(data_of<double>(memory) + r.rows, r.rows, 1);
  if (!(weigh_qr(call, r, weights, worst.as<double>()) * factors.tolerance() < 1)) return false;
  routines.trsm(r, true, true, worst);
  copy(call, x, worst);
  routines.trsm(r, true, false, x);
  return assess(call, {x, worst, weights, false}).growth < factors.growth_limit();
}

void factorise(const Call& call, Routines& routines, Factors& factors, const Parts& parts,
               const Matrix& a) {
  copy(call, parts.wide, a);
  routines.geqrf(parts.wide, parts.tau);
  const Matrix r = parts.wide.top(a.columns);
  if (has_full_rank(call, routines, factors, r, parts.weights)) return;
  require_finite(call, a);
  fail(std::isinf(extremes(call, r, false).largest) ? Status::overflow : Status::rank_deficient);
}

void solve(const Call& call, Routines& routines, const Factors& factors, const Parts& parts,
           const Matrix& out, const Matrix& b) {
  const AccessPtr memory = scratch(call, (b.size() + out.size()) * double_size);
  const Matrix rotated = Matrix::dense(data_of<double>(memory), b.rows, b.columns);
  const Matrix x = Matrix::dense(data_of<double>(memory) + b.size(), out.rows, out.columns);
  copy(call, rotated, b);
  routines.ormqr(parts.wide, parts.tau, rotated);
  copy(call, x, rotated.top(x.rows));
  routines.trsm(parts.wide.top(x.rows), true, false, x);
  deliver(call, factors, {x, rotated.top(x.rows), parts.weights, false}, b, out);
}

}  // namespace

Status factor_qr(const Call& call, FactorsPtr& factors) {
  const auto check = [&] {
    const Matrix a = matrix_of(call.operands[0]);
    if (a.rows < a.columns) refuse_shape(call, 0, "it needs at least as many rows as columns");
  };
  return run_factor(call, factors, false, check, factorise);
}

Status solve_qr(const Call& call, const Factors* factors) {
  std::unique_lock<std::mutex> lock;
  if (factors) lock = std::unique_lock(factors->reflecting);
  return run_solve(call, factors, solve);
}

}  // namespace kex::linalg::detail
