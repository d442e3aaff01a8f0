// The products and conjugate gradients, beside Kokkos Kernels on resident Views.

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_nrm2.hpp>
#include <KokkosBlas2_gemv.hpp>
#include <KokkosBlas3_gemm.hpp>
#include <KokkosSparse_spmv.hpp>

#include "conjugate_gradient.hpp"
#include "operands.hpp"

namespace kex::bench {
namespace {

using View = Vector::device_view_type;

template <class Own, class Direct>
void beside(benchmark::State& state, double bytes, const Own& own, const Direct& direct) {
  compare(state, bytes, {{"Kex", own}, {"Kokkos Kernels", direct, within_5_percent}});
}

void dot(benchmark::State& state, int n) {
  const Vector x = vector(n), y = vector(n);
  beside(
      state, 16.0 * n, [&] { benchmark::DoNotOptimize(linalg::dot(device, x, y)); },
      [u = view_of(x), v = view_of(y)] {
        benchmark::DoNotOptimize(KokkosBlas::dot(Exec(), u, v));
      });
}

void nrm2(benchmark::State& state, int n) {
  const Vector x = vector(n);
  beside(
      state, 8.0 * n, [&] { benchmark::DoNotOptimize(linalg::nrm2(device, x)); },
      [u = view_of(x)] { benchmark::DoNotOptimize(KokkosBlas::nrm2(Exec(), u)); });
}

void axpby(benchmark::State& state, int n) {
  const Vector x = vector(n), y = vector(n);
  beside(
      state, 24.0 * n, [&] { linalg::axpby(device, 2, x, 0.5, y); },
      [u = view_of(x), v = view_of(y)] { KokkosBlas::axpby(Exec(), 2.0, u, 0.5, v); });
}

void gemv(benchmark::State& state, int n) {
  const Matrix a = matrix(n, n);
  const Vector x = vector(n), y = vector(n);
  const auto m = view_of(a);
  const View u = view_of(x), v = view_of(y);
  compare(
      state, 8.0 * n * n,
      {{"Kex", [&] { linalg::gemv(device, "N", 1, a, x, 0, y); }},
       {"Kokkos Kernels", [&] { KokkosBlas::gemv(Exec(), "N", 1, m, u, 0, v); }, within_5_percent},
       {"Kex on Views", [&] { linalg::gemv(device, "N", 1, m, u, 0, v); }}});
}

void gemm(benchmark::State& state, int n) {
  const Matrix a = matrix(n, n), c = matrix(n, n);
  beside(
      state, 0, [&] { linalg::gemm(device, "N", "N", 1, a, a, 0, c); },
      [m = view_of(a), out = view_of(c)] { KokkosBlas::gemm(Exec(), "N", "N", 1, m, m, 0, out); });
}

/// Kokkos Kernels' spmv at its best, with a handle that is kept.
class DirectSparse {
  using Csr = KokkosSparse::CrsMatrix<const double, const int, Exec::device_type,
                                      Kokkos::MemoryTraits<Kokkos::Unmanaged>, const int>;

 public:
  DirectSparse(const linalg::CsrMatrix<double>& a, KokkosSparse::SPMVAlgorithm algorithm)
      : matrix_("", a.rows(), a.columns(), a.nnz(), view_of(a.values()), view_of(a.row_offsets()),
                view_of(a.column_indices())),
        handle_(algorithm) {}

  void multiply(const char* mode, const View& x, const View& y) {
    KokkosSparse::spmv(Exec(), &handle_, mode, 1.0, matrix_, x, 0.0, y);
  }

 private:
  Csr matrix_;
  KokkosSparse::SPMVHandle<Exec, Csr, View, View> handle_;
};

void spmv(benchmark::State& state, const char* mode, const linalg::CsrMatrix<double>& a) {
  const Vector x = vector(a.rows()), y = vector(a.rows());
  const View u = view_of(x), v = view_of(y);
  DirectSparse usual(a, KokkosSparse::SPMV_DEFAULT), native(a, KokkosSparse::SPMV_NATIVE);
  compare(state, 12.0 * a.nnz() + 20.0 * a.rows(),
          {{"Kex", [&] { linalg::spmv(device, mode, 1, a, x, 0, y); }},
           {"Kokkos Kernels", [&] { usual.multiply(mode, u, v); }, within_5_percent},
           {"its native kernel", [&] { native.multiply(mode, u, v); }}});
}

/// Row i has `length(i)` entries, around the diagonal.
linalg::CsrMatrix<double> banded(int n, int (*length)(int)) {
  std::vector<int> offsets{0}, columns;
  for (int row = 0; row < n; ++row) {
    const int first = std::clamp(row - length(row) / 2, 0, n - length(row));
    for (int k = 0; k < length(row); ++k) columns.push_back(first + k);
    offsets.push_back(static_cast<int>(columns.size()));
  }
  return {"banded", n, n, std::vector(columns.size(), 1.0), offsets, columns};
}

void conjugate_gradient(benchmark::State& state, int side) {
  constexpr int iterations = gpu ? 50 : 10;
  const linalg::CsrMatrix a = example::poisson(side);
  const Vector x = vector(a.rows()), b = vector(a.rows());
  example::ConjugateGradient solver(a);
  const auto own = [&] {
    deep_copy(device, x, 0.0);
    solver.solve(device, x, b, 0, iterations);
  };

  const View u = view_of(x), rhs = view_of(b);
  const View p("p", a.rows()), q("q", a.rows()), r("r", a.rows());
  const auto direct = [&](DirectSparse& sparse) {
    const Exec exec;
    Kokkos::deep_copy(exec, u, 0.0);
    sparse.multiply("N", u, r);
    KokkosBlas::axpby(exec, 1.0, rhs, -1.0, r);
    Kokkos::deep_copy(exec, p, r);
    double rr = KokkosBlas::dot(exec, r, r);
    for (int done = 0; done < iterations; ++done) {
      sparse.multiply("N", p, q);
      const double alpha = rr / KokkosBlas::dot(exec, p, q);
      KokkosBlas::axpby(exec, alpha, p, 1.0, u);
      KokkosBlas::axpby(exec, -alpha, q, 1.0, r);
      const double before = std::exchange(rr, KokkosBlas::dot(exec, r, r));
      KokkosBlas::axpby(exec, 1.0, r, rr / before, p);
    }
  };
  DirectSparse usual(a, KokkosSparse::SPMV_DEFAULT), native(a, KokkosSparse::SPMV_NATIVE);
  const double target = side < 1000 ? 1.5 : side == 1000 ? 1.15 : 1;
  compare(state, 0,
          {{"Kex", own},
           {"Kokkos Kernels", [&] { direct(usual); }, gpu ? target : 0},
           {"with its native spmv", [&] { direct(native); }}});
}

}  // namespace

KEX_COMPARISONS() {
  for (const auto& [name, body] : {std::pair("dot", &dot), {"nrm2", nrm2}, {"axpby", axpby}}) {
    add_sizes(name, {1000, 1'000'000, 16'000'000}, body);
  }
  add_sizes("gemv", {1000, 2000, 4000}, gemv);
  add_sizes("gemm", {1000, gpu ? 4000 : 2000}, gemm);
  add_sizes("spmv", {316, 1000, gpu ? 4096 : 2000},
            [](benchmark::State& state, int side) { spmv(state, "N", example::poisson(side)); });
  add_sizes("spmv_transposed", {316, 1000},
            [](benchmark::State& state, int side) { spmv(state, "T", example::poisson(side)); });
  add_sizes("spmv_27_a_row", {30'000, 1'000'000}, [](benchmark::State& state, int n) {
    spmv(state, "N", banded(n, [](int) { return 27; }));
  });
  add_sizes("spmv_uneven", {30'000, 1'000'000}, [](benchmark::State& state, int n) {
    spmv(state, "N", banded(n, [](int row) { return row % 1000 == 0 ? 5000 : 5; }));
  });
  add_sizes("cg", {316, 1000, gpu ? 4096 : 2000}, conjugate_gradient);
}

}  // namespace kex::bench
