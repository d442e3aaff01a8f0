// Cholesky and QR, beside LAPACK or cuSOLVER with a workspace that is kept. Those work in place,
// so the direct calls start by copying their input, as Kex does, and end by reading `info`.

#include "operands.hpp"

#ifndef KOKKOS_ENABLE_HIP
#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>
#include <cusolverDn.h>
#else
using Int = const int&;
using Letter = const char*;
using Length = std::size_t;
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dpotrf_(Letter, Int, double*, Int, int&, Length);
void dpotrs_(Letter, Int, Int, const double*, Int, double*, Int, int&, Length);
void dgeqrf_(Int, Int, double*, Int, double*, double*, Int, int&);
void dormqr_(Letter, Letter, Int, Int, Int, double*, Int, const double*, double*, Int, double*, Int,
             int&, Length, Length);
void dtrtrs_(Letter, Letter, Letter, Int, Int, const double*, Int, double*, Int, int&, Length,
             Length, Length);
}
// NOLINTEND(readability-identifier-naming)
#endif

namespace kex::bench {
namespace {

using linalg::Status;

void require(bool worked) {
  if (!worked) throw Error("a solver failed in its benchmark");
}

/// The library's routines on an m x n matrix `f` and a vector `x`.
struct Direct {
  Direct(int rows, int columns)
      : m(rows), n(columns), f("f", m, n), x("x", m), tau("tau", n), work("work", 4 * f.size()) {}

  int m, n;
  Kokkos::View<double**, Kokkos::LayoutLeft> f;
  Kokkos::View<double*> x, tau, work;
  int size = work.extent_int(0);

#ifdef KOKKOS_ENABLE_CUDA
  static constexpr const char* name = "cuSOLVER";

  static cusolverDnHandle_t solver() {
    static const cusolverDnHandle_t handle =
        on_kokkos_stream(cusolverDnCreate, cusolverDnSetStream);
    return handle;
  }

  static cublasHandle_t blas() {
    static const cublasHandle_t handle = on_kokkos_stream(cublasCreate, cublasSetStream);
    return handle;
  }

  template <class Code, class Handle>
  static Handle on_kokkos_stream(Code (*create)(Handle*), Code (*use)(Handle, cudaStream_t)) {
    Handle handle = nullptr;
    require(!create(&handle) && !use(handle, Exec().cuda_stream()));
    return handle;
  }

  Kokkos::View<int, Kokkos::SharedHostPinnedSpace> status{"info"};
  Kokkos::View<int> info{"info"};

  void finish(int code) {
    Kokkos::deep_copy(Exec(), status, info);
    Exec().fence();
    require(code == 0 && status() == 0);
  }

  void potrf() {
    finish(cusolverDnDpotrf(solver(), CUBLAS_FILL_MODE_LOWER, n, f.data(), m, work.data(), size,
                            info.data()));
  }

  void potrs() {
    finish(cusolverDnDpotrs(solver(), CUBLAS_FILL_MODE_LOWER, n, 1, f.data(), m, x.data(), m,
                            info.data()));
  }

  void geqrf() {
    finish(
        cusolverDnDgeqrf(solver(), m, n, f.data(), m, tau.data(), work.data(), size, info.data()));
  }

  void least_squares() {
    require(!cusolverDnDormqr(solver(), CUBLAS_SIDE_LEFT, CUBLAS_OP_T, m, 1, n, f.data(), m,
                              tau.data(), x.data(), m, work.data(), size, info.data()));
    finish(cublasDtrsv(blas(), CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n,
                       f.data(), m, x.data(), 1));
  }
#else
  static constexpr const char* name = "LAPACK";

  int info = 0;

  void potrf() { dpotrf_("L", n, f.data(), m, info, 1); }
  void potrs() { dpotrs_("L", n, 1, f.data(), m, x.data(), m, info, 1); }
  void geqrf() { dgeqrf_(m, n, f.data(), m, tau.data(), work.data(), size, info); }

  void least_squares() {
    dormqr_("L", "T", m, 1, n, f.data(), m, tau.data(), x.data(), m, work.data(), size, info, 1, 1);
    dtrtrs_("U", "N", "N", n, 1, f.data(), m, x.data(), m, info, 1, 1, 1);
  }
#endif
};

/// Times the factorisation, or else the solve.
template <class Solver, bool Factor>
void beside(benchmark::State& state, int n) {
  constexpr bool square = std::same_as<Solver, linalg::Cholesky>;
  const int m = square ? n : 2 * n;
  const Matrix a = matrix(m, n);
  const Vector b = vector(m), x = vector(n);
  Solver solver;
  Direct direct(m, n);
  const auto factor = [&] { require(solver.factor(device, a) == Status::ok); };
  const auto direct_factor = [&, source = view_of(a)] {
    Kokkos::deep_copy(Exec(), direct.f, source);
    square ? direct.potrf() : direct.geqrf();
  };
  if (Factor) {
    return compare(state, 0, {{"Kex", factor}, {Direct::name, direct_factor, within_5_percent}});
  }
  factor();
  direct_factor();
  const auto direct_solve = [&, source = view_of(b)] {
    Kokkos::deep_copy(Exec(), direct.x, source);
    square ? direct.potrs() : direct.least_squares();
  };
  compare(state, 0,
          {{"Kex", [&] { require(solver.solve(device, x, b) == Status::ok); }},
           {Direct::name, direct_solve, within_5_percent}});
}

/// One factorisation and one solve.
void mixed(benchmark::State& state, int n) {
  const Matrix a = matrix(n, n);
  const Vector b = vector(n), x = vector(n);
  linalg::Cholesky in_float(linalg::Precision::mixed), in_double;
  const auto run = [&](linalg::Cholesky& solver) {
    require(solver.factor(device, a) == Status::ok && solver.solve(device, x, b) == Status::ok);
  };
  compare(state, 0, {{"Kex", [&] { run(in_float); }}, {"in double", [&] { run(in_double); }}});
}

}  // namespace

KEX_COMPARISONS() {
  const std::initializer_list<int> sizes{1000, gpu ? 4000 : 2000};
  add_sizes("cholesky_factor", sizes, beside<linalg::Cholesky, true>);
  add_sizes("cholesky_solve", sizes, beside<linalg::Cholesky, false>);
  add_sizes("qr_factor", sizes, beside<linalg::QR, true>);
  add_sizes("qr_solve", sizes, beside<linalg::QR, false>);
  add_sizes("mixed", {1000, 4000, gpu ? 16000 : 6000}, mixed);
}

}  // namespace kex::bench
#endif
