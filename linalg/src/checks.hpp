#pragma once

// The kernels that judge factors and solutions. Each waits for its result, in which infinity also
// stands for NaN.

#include <kex/linalg/detail/core.hpp>

#include "matrix.hpp"

namespace kex::linalg::detail {

struct Extremes {
  double largest;           ///< the largest magnitude
  double inverse_diagonal;  ///< the largest 1 / a(j, j) over the a(j, j) above 0
};

/// Of a matrix of doubles, or of its lower triangle.
Extremes extremes(const Call& call, const Matrix& a, bool lower);

/// Sets weights[j] to the root of a(j, j), and returns the largest weights[j] / l(j, j): infinity
/// if `*info` is not 0 or l(j, j) is not finite.
double weigh_cholesky(const Call& call, const Matrix& a, const Matrix& l, const int* info,
                      double* weights);

/// Sets weights[j] to the largest magnitude in column j of the triangle r, and returns the largest
/// weights[j] / |r(j, j)|. Sets probe[j] to weights[j] times a patternless number below 1.
double weigh_qr(const Call& call, const Matrix& r, double* weights, double* probe);

/// Vectors in the units in which the matrix has columns of size 1: x(i, j) counts times
/// weights[i] and, for a symmetric matrix, b(i, j) and residual(i, j) count over it.
struct Solution {
  Matrix x;
  Matrix b;
  const double* weights;
  bool symmetric;
  Matrix residual{};         ///< may be left out, together with `scales`
  double* scales = nullptr;  ///< takes the norm of each of its columns, or 1 for 0
  Matrix out{};              ///< if given, it takes the one column of x, unless that has grown
  double growth_limit = 0;   ///< this much
};

/// Each is the largest over the columns, in the maximum norm.
struct Quality {
  double growth;  ///< |x| / |b|, which is at most the condition number
  double error;   ///< |residual| / max(|x|, |b|)
};

Quality assess(const Call& call, const Solution& solution);

}  // namespace kex::linalg::detail
