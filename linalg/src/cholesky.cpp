#include <cmath>

#include "solver.hpp"

namespace kex::linalg::detail {
namespace {

void factorise(const Call& call, Routines& routines, Factors& factors, const Parts& parts,
               const Matrix& a) {
  // Rows that are read as columns turn the lower triangle into the upper, and need no transposing.
  factors.upper = a.across < a.down;
  const Matrix source = factors.upper ? a.transposed() : a;
  const Matrix& factor = factors.mixed ? parts.narrow : parts.wide;
  if (factors.mixed) {
    copy_and_narrow(call, parts.wide, parts.narrow, source);
  } else {
    copy(call, parts.wide, source);
  }
  const int* info = routines.potrf(factor, factors.upper);
  const double cancellation = weigh_cholesky(call, a, factor, info, parts.weights);
  // A pivot that is all rounding error counts as 0. A float factor is judged by its refinement.
  if (factors.mixed ? std::isfinite(cancellation)
                    : cancellation * cancellation * factors.tolerance() < 1) {
    return;
  }
  const Extremes found = require_finite(call, a, true);
  const bool fits_float =
      std::max(found.largest, found.inverse_diagonal) <= std::numeric_limits<float>::max();
  fail(factors.mixed && !fits_float ? Status::overflow : Status::not_positive_definite);
}

void substitute(Routines& routines, const Matrix& factor, bool upper, const Matrix& b) {
  routines.trsm(factor, upper, upper, b);
  routines.trsm(factor, upper, !upper, b);
}

void solve_in_double(const Call& call, Routines& routines, const Factors& factors,
                     const Parts& parts, const Matrix& out, const Matrix& b) {
  const AccessPtr memory = scratch(call, b.size() * double_size);
  const Matrix x = Matrix::dense(data_of<double>(memory), b.rows, b.columns);
  copy(call, x, b);
  substitute(routines, parts.wide, factors.upper, x);
  deliver(call, factors, {x, b, parts.weights, true}, b, out);
}

void solve_by_refinement(const Call& call, Routines& routines, const Factors& factors,
                         const Parts& parts, const Matrix& out, const Matrix& b) {
  const std::int64_t size = b.size();
  const AccessPtr memory = scratch(call, (3 * size + b.columns) * double_size);
  auto* const first = data_of<double>(memory);
  const Matrix x = Matrix::dense(first, b.rows, b.columns);
  const Matrix residual = Matrix::dense(first + size, b.rows, b.columns);
  const Matrix correction =
      Matrix::dense(reinterpret_cast<float*>(first + 2 * size), b.rows, b.columns);
  double* const scales =
      first + 3 * size;  // bring each residual, however small, into float's range

  copy(call, x, b, 0);
  copy(call, residual, b);
  const Solution solution{x, b, parts.weights, true, residual, scales};
  Quality quality = assess(call, solution);
  require_sound(call, factors, quality, b);

  // About what rounding leaves of a residual, so that mostly no step is spent to see it stall.
  const double goal = (1 + std::sqrt(static_cast<double>(b.rows)) / 8) * epsilon;
  for (double before = HUGE_VAL; quality.error > goal && quality.error < before / 2;) {
    before = quality.error;
    narrow_residual(call, correction, residual, scales);
    substitute(routines, parts.narrow, factors.upper, correction);
    correct(call, x, residual, correction, scales, b);
    routines.subtract_symm(parts.wide, factors.upper, x, residual);
    quality = assess(call, solution);
    require_sound(call, factors, quality, b);
  }
  if (quality.error > factors.tolerance()) fail(Status::not_converged);
  copy(call, out, x);
}

}  // namespace

Status factor_cholesky(const Call& call, FactorsPtr& factors, bool mixed) {
  const auto check = [&] {
    const Matrix a = matrix_of(call.operands[0]);
    if (a.rows != a.columns) refuse_shape(call, 0, "it must be square; for least squares, use QR");
  };
  return run_factor(call, factors, mixed, check, factorise);
}

Status solve_cholesky(const Call& call, const Factors* factors) {
  return run_solve(call, factors,
                   factors && factors->mixed ? solve_by_refinement : solve_in_double);
}

}  // namespace kex::linalg::detail
