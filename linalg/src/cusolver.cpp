// The solvers' routines on CUDA.

#include <kex/detail/gpu_runtime.hpp>

#include "call.hpp"
#include "routines.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>
#include <cusolverDn.h>

#include "cuda_handles.hpp"

namespace kex::linalg::detail {
namespace {

struct DenseHandles {
  using Blas = Owned<cublasHandle_t, cublasDestroy>;
  using Solver = Owned<cusolverDnHandle_t, cusolverDnDestroy>;
  using Parameters = Owned<cusolverDnParams_t, cusolverDnDestroyParams>;

  Blas blas = create<Blas>("cublasCreate", cublasCreate);
  Solver solver = create<Solver>("cusolverDnCreate", cusolverDnCreate);
  Parameters parameters = create<Parameters>("cusolverDnCreateParams", cusolverDnCreateParams);

  bool use(cudaStream_t stream) const {
    return cublasSetStream(blas.get(), stream) == CUBLAS_STATUS_SUCCESS &&
           cusolverDnSetStream(solver.get(), stream) == CUSOLVER_STATUS_SUCCESS;
  }
};

cublasFillMode_t half(bool upper) {
  return upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

class Cusolver final : public Routines {
 public:
  explicit Cusolver(const Call& call) : call_(call), handles_(call) {}

  const int* potrf(const Matrix& a, bool upper) override {
    const cudaDataType type = a.is_double() ? CUDA_R_64F : CUDA_R_32F;
    std::size_t on_device = 0, on_host = 0;
    check_vendor(cusolverDnXpotrf_bufferSize(solver(), parameters(), half(upper), a.rows, type,
                                             a.data, a.across, type, &on_device, &on_host),
                 "cusolverDnXpotrf_bufferSize");
    reserve(on_device, on_host);
    check_vendor(
        cusolverDnXpotrf(solver(), parameters(), half(upper), a.rows, type, a.data, a.across, type,
                         work(), on_device, host_work_.data(), on_host, info()),
        "cusolverDnXpotrf");
    return info();
  }

  void trsm(const Matrix& triangle, bool upper, bool transposed, const Matrix& b) override {
    const IntShape t(triangle), s(b);
    const cublasOperation_t op = transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const auto solve = [&]<class T>(T) {
      const T one = 1;
      return s.columns == 1
                 ? pick<T>(cublasStrsv, cublasDtrsv)(blas(), half(upper), op, CUBLAS_DIAG_NON_UNIT,
                                                     s.rows, triangle.as<T>(), t.pitch, b.as<T>(),
                                                     1)
                 : pick<T>(cublasStrsm, cublasDtrsm)(blas(), CUBLAS_SIDE_LEFT, half(upper), op,
                                                     CUBLAS_DIAG_NON_UNIT, s.rows, s.columns, &one,
                                                     triangle.as<T>(), t.pitch, b.as<T>(), s.pitch);
    };
    check_vendor(with_element(b, solve), "cuBLAS's triangular solve");
  }

  void subtract_symm(const Matrix& a, bool upper, const Matrix& x, const Matrix& r) override {
    const IntShape s(r);
    const double one = 1, minus_one = -1;
    check_vendor(s.columns == 1
                     ? cublasDsymv(blas(), half(upper), s.rows, &minus_one, a.as<double>(),
                                   IntShape(a).pitch, x.as<double>(), 1, &one, r.as<double>(), 1)
                     : cublasDsymm(blas(), CUBLAS_SIDE_LEFT, half(upper), s.rows, s.columns,
                                   &minus_one, a.as<double>(), IntShape(a).pitch, x.as<double>(),
                                   IntShape(x).pitch, &one, r.as<double>(), s.pitch),
                 "cuBLAS's symmetric product");
  }

  void geqrf(const Matrix& a, double* tau) override {
    constexpr cudaDataType type = CUDA_R_64F;
    std::size_t on_device = 0, on_host = 0;
    check_vendor(
        cusolverDnXgeqrf_bufferSize(solver(), parameters(), a.rows, a.columns, type, a.data,
                                    a.across, type, tau, type, &on_device, &on_host),
        "cusolverDnXgeqrf_bufferSize");
    reserve(on_device, on_host);
    check_vendor(
        cusolverDnXgeqrf(solver(), parameters(), a.rows, a.columns, type, a.data, a.across, type,
                         tau, type, work(), on_device, host_work_.data(), on_host, info()),
        "cusolverDnXgeqrf");
  }

  void ormqr(const Matrix& a, const double* tau, const Matrix& b) override {
    const IntShape q(a), s(b);
    int size = 0;
    check_vendor(cusolverDnDormqr_bufferSize(solver(), CUBLAS_SIDE_LEFT, CUBLAS_OP_T, s.rows,
                                             s.columns, q.columns, a.as<double>(), q.pitch, tau,
                                             b.as<double>(), s.pitch, &size),
                 "cusolverDnDormqr_bufferSize");
    reserve(size * sizeof(double), 0);
    check_vendor(cusolverDnDormqr(solver(), CUBLAS_SIDE_LEFT, CUBLAS_OP_T, s.rows, s.columns,
                                  q.columns, a.as<double>(), q.pitch, tau, b.as<double>(), s.pitch,
                                  static_cast<double*>(work()), size, info()),
                 "cusolverDnDormqr");
  }

 private:
  // The device's workspace follows `info`, and stays aligned.
  static constexpr std::size_t info_bytes = 256;

  void reserve(std::size_t on_device, std::size_t on_host) {
    work_ = scratch(call_, static_cast<std::int64_t>(info_bytes + on_device));
    host_work_.resize(on_host);
  }

  int* info() const { return data_of<int>(work_); }
  void* work() const { return data_of<std::byte>(work_) + info_bytes; }
  cublasHandle_t blas() const { return handles_->blas.get(); }
  cusolverDnHandle_t solver() const { return handles_->solver.get(); }
  cusolverDnParams_t parameters() const { return handles_->parameters.get(); }

  const Call& call_;
  Lease<DenseHandles> handles_;
  AccessPtr work_;
  std::vector<std::byte> host_work_;
};

}  // namespace

std::unique_ptr<Routines> gpu_routines(const Call& call) {
  return std::make_unique<Cusolver>(call);
}

}  // namespace kex::linalg::detail

#else

namespace kex::linalg::detail {

std::unique_ptr<Routines> gpu_routines(const Call&) { return nullptr; }

}  // namespace kex::linalg::detail

#endif
