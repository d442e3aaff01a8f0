#pragma once

#include <memory>

#include <kex/linalg/detail/core.hpp>

#include "matrix.hpp"

namespace kex::linalg::detail {

/// LAPACK's and the BLAS's routines, as one call's space runs them. Matrices are stored by columns
/// and are not empty. Wait for the space before destroying this.
class Routines {
 public:
  virtual ~Routines() = default;

  /// In place, in float or double. Returns where LAPACK's `info` will be, in the space's memory.
  virtual const int* potrf(const Matrix& a, bool upper) = 0;

  /// b = op(triangle)^-1 b, in float or double.
  virtual void trsm(const Matrix& triangle, bool upper, bool transposed, const Matrix& b) = 0;

  /// r -= a x, of which `a` is symmetric and given by one triangle.
  virtual void subtract_symm(const Matrix& a, bool upper, const Matrix& x, const Matrix& r) = 0;

  virtual void geqrf(const Matrix& a, double* tau) = 0;

  /// b = Q^T b. It may change `a` while it runs.
  virtual void ormqr(const Matrix& a, const double* tau, const Matrix& b) = 0;
};

/// In lapack.cpp.
std::unique_ptr<Routines> host_routines(const Call& call);

/// In cusolver.cpp. Null in a build without CUDA.
std::unique_ptr<Routines> gpu_routines(const Call& call);

/// The extents of a Matrix as the libraries take them.
struct IntShape {
  explicit IntShape(const Matrix& matrix)
      : rows(static_cast<int>(matrix.rows)),
        columns(static_cast<int>(matrix.columns)),
        pitch(static_cast<int>(matrix.across)) {}

  int rows, columns, pitch;
};

}  // namespace kex::linalg::detail
