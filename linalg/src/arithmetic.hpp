#pragma once

// What Kokkos Kernels and cuSPARSE compute. No matrix here is empty, save those of dot and nrm2.

#include <kex/linalg/detail/core.hpp>

#include "matrix.hpp"

namespace kex::linalg::detail {

/// A CSR matrix in the memory of a call's space.
struct Sparse {
  CsrShape shape;
  const void* values;
  const int* row_offsets;
  const int* column_indices;
};

// In kokkos_kernels.cpp. With a `result` in the space's memory, these two write it and do not wait.
double run_dot(const Call& call, const Matrix& x, const Matrix& y, void* result);
double run_nrm2(const Call& call, const Matrix& x, void* result);

// These take matrices that are `by_rows`, and an output that overlaps no input.
void run_gemv(const Call& call, bool transposed, double alpha, const Matrix& a, const Matrix& x,
              double beta, const Matrix& y);
void run_gemm(const Call& call, bool transposed_a, bool transposed_b, double alpha, const Matrix& a,
              const Matrix& b, double beta, const Matrix& c);
void run_spmv(const Call& call, bool transposed, double alpha, const Sparse& a, const Matrix& x,
              double beta, const Matrix& y);

/// The same through cuSPARSE, in cusparse.cpp. Says whether that could take it.
bool run_vendor_spmv(const Call& call, bool transposed, double alpha, const Sparse& a,
                     const Matrix& x, double beta, const Matrix& y);

}  // namespace kex::linalg::detail
