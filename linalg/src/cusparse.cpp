// Sparse products on CUDA. Kokkos Kernels' way to cuSPARSE is fast only with a handle that keeps
// the arrays' addresses and an instance, and Kex can promise neither.

#include <kex/detail/gpu_runtime.hpp>

#include "arithmetic.hpp"
#include "call.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cusparse.h>

#include "cuda_handles.hpp"

namespace kex::linalg::detail {
namespace {

struct SparseHandles {
  using Handle = Owned<cusparseHandle_t, cusparseDestroy>;

  Handle handle = create<Handle>("cusparseCreate", cusparseCreate);

  bool use(cudaStream_t stream) const {
    return cusparseSetStream(handle.get(), stream) == CUSPARSE_STATUS_SUCCESS;
  }
};

using CsrDescriptor = Owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;
using VectorDescriptor = Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec>;

bool aligned(const void* data) { return reinterpret_cast<std::uintptr_t>(data) % 16 == 0; }

}  // namespace

bool run_vendor_spmv(const Call& call, bool transposed, double alpha, const Sparse& a,
                     const Matrix& x, double beta, const Matrix& y) {
  const CsrShape& shape = a.shape;
  // cuSPARSE may load 16 bytes at once, and refuses more entries than a dense matrix would have.
  if (call.stream.gpu < 0 || !aligned(a.values) || !aligned(x.data) || !aligned(y.data) ||
      shape.entries > x.rows * y.rows) {
    return false;
  }
  const Lease<SparseHandles> lease(call);
  const cudaDataType type = y.is_double() ? CUDA_R_64F : CUDA_R_32F;
  const auto matrix =
      create<CsrDescriptor>("cusparseCreateCsr", cusparseCreateCsr, shape.rows, shape.columns,
                            shape.entries, const_cast<int*>(a.row_offsets),
                            const_cast<int*>(a.column_indices), const_cast<void*>(a.values),
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
  const auto describe_vector = [&](const Matrix& v) {
    return create<VectorDescriptor>("cusparseCreateDnVec", cusparseCreateDnVec, v.rows, v.data,
                                    type);
  };
  const VectorDescriptor in = describe_vector(x), out = describe_vector(y);
  with_element(y, [&]<class T>(T) {
    const auto factor_a = static_cast<T>(alpha), factor_y = static_cast<T>(beta);
    const auto run = [&](auto routine, auto workspace) {
      check_vendor(
          routine(lease->handle.get(),
                  transposed ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE,
                  &factor_a, matrix.get(), in.get(), &factor_y, out.get(), type,
                  CUSPARSE_SPMV_ALG_DEFAULT, workspace),
          "cusparseSpMV");
    };
    std::size_t bytes = 0;
    run(cusparseSpMV_bufferSize, &bytes);
    const AccessPtr workspace = scratch(call, static_cast<std::int64_t>(bytes));
    run(cusparseSpMV, data_of<void>(workspace));
  });
  return true;
}

}  // namespace kex::linalg::detail

#else

namespace kex::linalg::detail {

bool run_vendor_spmv(const Call&, bool, double, const Sparse&, const Matrix&, double,
                     const Matrix&) {
  return false;
}

}  // namespace kex::linalg::detail

#endif
