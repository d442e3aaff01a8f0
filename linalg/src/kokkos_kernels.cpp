// The calls to Kokkos Kernels, compiled once so that users' files need none of its headers.

#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_nrm2.hpp>
#include <KokkosBlas2_gemv.hpp>
#include <KokkosBlas3_gemm.hpp>
#include <KokkosSparse_spmv.hpp>
#include <cmath>
#include <mutex>
#include <optional>

#include <kex/detail/gpu_runtime.hpp>
#include <kex/where.hpp>

#include "arithmetic.hpp"
#include "kernels.hpp"
#include "spaces.hpp"

namespace kex::linalg::detail {
namespace {

// Kokkos Kernels calls the BLAS for products in either layout, but for dot and nrm2 only in
// LayoutLeft. Its own host loops, without a BLAS, suit LayoutRight.
using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;

template <class Exec, class T, class Layout = Right>
ViewOn<Exec, T*, Layout> vector(T* data, std::int64_t size) {
  return ViewOn<Exec, T*, Layout>(data, size);
}

template <class Exec, class T, class Layout = Right>
ViewOn<Exec, T*, Layout> vector(const Matrix& x) {
  return vector<Exec, T, Layout>(x.as<T>(), x.rows);
}

template <class Exec, class T>
ViewOn<Exec, T**, Right> rows(const Matrix& a) {
  const ViewOn<Exec, T**, Right> padded(a.as<T>(), a.rows, a.pitch());
  return Kokkos::subview(padded, Kokkos::ALL, std::pair<std::int64_t, std::int64_t>(0, a.columns));
}

/// Kokkos Kernels has one handle of a GPU's BLAS for all threads, and sets its stream in each call.
/// It does not select the stream's device, and a new thread starts on device 0.
class BlasTurn {
 public:
  explicit BlasTurn(const Call& call) {
    finish_host_kernels(call);
#ifdef KEX_HAS_GPU_RUNTIME
    if (call.stream.gpu < 0) return;
    static std::mutex mutex;
    lock_ = std::unique_lock(mutex);
    scope_.emplace(call.stream.gpu);
#endif
  }

#ifdef KEX_HAS_GPU_RUNTIME
 private:
  std::unique_lock<std::mutex> lock_;
  std::optional<kex::detail::gpu::DeviceScope> scope_;
#endif
};

const char* letter(bool transposed) { return transposed ? "T" : "N"; }

template <class T>
double store(T value, void* result) {
  if (result) *static_cast<T*>(result) = value;
  return value;
}

// On a GPU, Kex's reduction is the faster, and needs no shared handle while it waits.

template <class T, class Exec>
double dot_on(const Call& call, const Exec& exec, const Matrix& x, const Matrix& y, void* result) {
  if constexpr (runs_on_host<Exec>) {
    if (x.down == 1 && y.down == 1) {
      return store(
          KokkosBlas::dot(exec, vector<Exec, const T, Left>(x), vector<Exec, const T, Left>(y)),
          result);
    }
  }
  return sum_of_products(call, x, y, result);
}

template <class T, class Exec>
double nrm2_on(const Call& call, const Exec& exec, const Matrix& x, void* result) {
  // Without a BLAS it sums plain squares, so see whether they stayed in range.
  if constexpr (runs_on_host<Exec>) {
    using Limits = std::numeric_limits<T>;
    if (x.down == 1) {
      const T norm = KokkosBlas::nrm2(exec, vector<Exec, const T, Left>(x));
      if (norm >= std::sqrt(Limits::min()) / Limits::epsilon() && norm <= Limits::max()) {
        return store(norm, result);
      }
    }
  }
  return scaled_norm(call, x, result);
}

template <class T, class Exec>
void spmv_on(const Exec& exec, bool transposed, T alpha, const Sparse& a, const Matrix& x, T beta,
             const Matrix& y) {
  using Csr =
      KokkosSparse::CrsMatrix<const T, const int, Kokkos::Device<Exec, typename Exec::memory_space>,
                              Kokkos::MemoryTraits<Kokkos::Unmanaged>, const int>;
  const CsrShape& shape = a.shape;
  const Csr matrix("", shape.rows, shape.columns, shape.entries,
                   typename Csr::values_type(static_cast<const T*>(a.values), shape.entries),
                   typename Csr::row_map_type(a.row_offsets, std::size_t{1} + shape.rows),
                   typename Csr::index_type(a.column_indices, shape.entries));
  // This algorithm needs no set-up, so there is no handle to keep. Other handles hold on to an
  // instance, whose stream the user may destroy.
  KokkosSparse::SPMVHandle<Exec, Csr, ViewOn<Exec, const T*, Left>, ViewOn<Exec, T*, Left>> handle(
      KokkosSparse::SPMV_NATIVE);
  KokkosSparse::spmv(exec, &handle, letter(transposed), alpha, matrix,
                     vector<Exec, const T, Left>(x), beta, vector<Exec, T, Left>(y));
}

}  // namespace

double run_dot(const Call& call, const Matrix& x, const Matrix& y, void* result) {
  finish_host_kernels(call);
  return with_types(
      call, x, [&]<class T>(const auto& exec, T) { return dot_on<T>(call, exec, x, y, result); });
}

double run_nrm2(const Call& call, const Matrix& x, void* result) {
  finish_host_kernels(call);
  return with_types(
      call, x, [&]<class T>(const auto& exec, T) { return nrm2_on<T>(call, exec, x, result); });
}

void run_gemv(const Call& call, bool transposed, double alpha, const Matrix& a, const Matrix& x,
              double beta, const Matrix& y) {
  const BlasTurn turn(call);
  with_types(call, y, [&]<class Exec, class T>(const Exec& exec, T) {
    KokkosBlas::gemv(exec, letter(transposed), static_cast<T>(alpha), rows<Exec, const T>(a),
                     vector<Exec, const T>(x), static_cast<T>(beta), vector<Exec, T>(y));
  });
}

void run_gemm(const Call& call, bool transposed_a, bool transposed_b, double alpha, const Matrix& a,
              const Matrix& b, double beta, const Matrix& c) {
  const BlasTurn turn(call);
  with_types(call, c, [&]<class Exec, class T>(const Exec& exec, T) {
    KokkosBlas::gemm(exec, letter(transposed_a), letter(transposed_b), static_cast<T>(alpha),
                     rows<Exec, const T>(a), rows<Exec, const T>(b), static_cast<T>(beta),
                     rows<Exec, T>(c));
  });
}

void run_spmv(const Call& call, bool transposed, double alpha, const Sparse& a, const Matrix& x,
              double beta, const Matrix& y) {
  with_types(call, y, [&]<class T>(const auto& exec, T) {
    spmv_on(exec, transposed, static_cast<T>(alpha), a, x, static_cast<T>(beta), y);
  });
}

}  // namespace kex::linalg::detail
