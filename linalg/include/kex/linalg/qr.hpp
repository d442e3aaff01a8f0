#pragma once

#include <kex/linalg/detail/call.hpp>

namespace kex::linalg {

/// Finds the x that minimises |A x - b|, for an A of full column rank: factor once, then solve
/// often, on any side and from any threads. Both calls wait for `where`, to learn their status.
class QR {
 public:
  /// Keeps no reference to `a`. It replaces the earlier factors, also if it fails. Throws
  /// ShapeError if `a` has more columns than rows.
  template <LaunchSpace W, FloatingArray<2> A>
  Status factor(const W& where, const A& a) {
    static_assert(std::same_as<detail::ElementOf<A>, double>,
                  "kex::linalg::QR: A must be of double");
    const auto run = [&](const detail::Call& call) { return detail::factor_qr(call, factors_); };
    return detail::with_call("kex::linalg::QR::factor", "A", where, run, a);
  }

  /// Takes vectors, or matrices with a problem in each column; x may overlap b. It writes x only if
  /// it returns Status::ok. Throws Error unless the last factorisation succeeded.
  template <LaunchSpace W, FloatingArray<1, 2> X, FloatingArray<1, 2> B>
  Status solve(const W& where, const X& x, const B& b) const {
    return detail::call_solve("kex::linalg::QR::solve", detail::solve_qr, factors_, where, x, b);
  }

 private:
  detail::FactorsPtr factors_;
};

}  // namespace kex::linalg
