#pragma once

#include <kex/linalg/detail/call.hpp>

namespace kex::linalg {

enum class Precision : unsigned char {
  full,   ///< a factor in double
  mixed,  ///< a factor in float, and solutions refined until their residual is double's
};

/// Solves A x = b for a symmetric positive definite A: factor once, then solve often, on any side
/// and from any threads. Both calls wait for `where`, to learn their status.
class Cholesky {
 public:
  Cholesky() = default;
  explicit Cholesky(Precision precision) : precision_(precision) {}

  /// Uses only the entries a(i, j) with i >= j, and keeps no reference to them. It replaces the
  /// earlier factor, also if it fails. Throws ShapeError unless `a` is square.
  template <LaunchSpace W, FloatingArray<2> A>
  Status factor(const W& where, const A& a) {
    static_assert(std::same_as<detail::ElementOf<A>, double>,
                  "kex::linalg::Cholesky: A must be of double, in mixed precision too");
    const auto run = [&](const detail::Call& call) {
      return detail::factor_cholesky(call, factors_, precision_ == Precision::mixed);
    };
    return detail::with_call("kex::linalg::Cholesky::factor", "A", where, run, a);
  }

  /// Takes vectors, or matrices with a system in each column; x may be b. It writes x only if it
  /// returns Status::ok. Throws Error unless the last factorisation succeeded.
  template <LaunchSpace W, FloatingArray<1, 2> X, FloatingArray<1, 2> B>
  Status solve(const W& where, const X& x, const B& b) const {
    return detail::call_solve("kex::linalg::Cholesky::solve", detail::solve_cholesky, factors_,
                              where, x, b);
  }

 private:
  Precision precision_ = Precision::full;
  detail::FactorsPtr factors_;
};

}  // namespace kex::linalg
