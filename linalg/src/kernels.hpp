#pragma once

// Kex's own kernels around the libraries' calls: copies, reductions and refinement.

#include <kex/linalg/detail/core.hpp>

#include "matrix.hpp"

namespace kex::linalg::detail {

/// Lets a library on the calling thread follow the kernels enqueued on a host space.
void finish_host_kernels(const Call& call);

/// to = factor from, or 0 if the factor is. They have one element type.
void copy(const Call& call, const Matrix& to, const Matrix& from, double factor = 1);

// As run_dot and run_nrm2, for any strides. The norm neither overflows nor underflows.
double sum_of_products(const Call& call, const Matrix& x, const Matrix& y, void* result);
double scaled_norm(const Call& call, const Matrix& x, void* result);

/// Copies doubles to doubles and to floats.
void copy_and_narrow(const Call& call, const Matrix& wide, const Matrix& narrow,
                     const Matrix& from);

/// narrow(i, j) = residual(i, j) / scales[j], as float.
void narrow_residual(const Call& call, const Matrix& narrow, const Matrix& residual,
                     const double* scales);

/// x(i, j) += scales[j] correction(i, j), and residual = b.
void correct(const Call& call, const Matrix& x, const Matrix& residual, const Matrix& correction,
             const double* scales, const Matrix& b);

}  // namespace kex::linalg::detail
