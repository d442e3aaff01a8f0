#pragma once

#include <kex/linalg/detail/call.hpp>

// Each call is ordered on `where` and, unless it returns a value, may return before it has run.
// Arrays may have any layout and strides, and the result is what it would be had all inputs been
// read first. Extents that do not fit together throw ShapeError.

namespace kex::linalg {

/// The sum of x(i) y(i). Waits for `where`.
template <LaunchSpace W, FloatingArray<1> X, FloatingArray<1> Y>
[[nodiscard]] detail::ElementOf<X> dot(const W& where, const X& x, const Y& y) {
  detail::require_one_type<X, Y>();
  const auto run = [](const detail::Call& call) { return detail::dot(call, false); };
  return static_cast<detail::ElementOf<X>>(
      detail::with_call("kex::linalg::dot", "xy", where, run, x, y));
}

/// The same into an array of rank 0, without waiting.
template <LaunchSpace W, FloatingArray<0> R, FloatingArray<1> X, FloatingArray<1> Y>
void dot(const W& where, const R& result, const X& x, const Y& y) {
  detail::require_one_type<R, X, Y>();
  detail::require_writable<R>();
  const auto run = [](const detail::Call& call) { detail::dot(call, true); };
  detail::with_call("kex::linalg::dot", "xyr", where, run, x, y, result);
}

/// The Euclidean norm, also where the squares would overflow or underflow. Waits for `where`.
template <LaunchSpace W, FloatingArray<1> X>
[[nodiscard]] detail::ElementOf<X> nrm2(const W& where, const X& x) {
  const auto run = [](const detail::Call& call) { return detail::nrm2(call, false); };
  return static_cast<detail::ElementOf<X>>(
      detail::with_call("kex::linalg::nrm2", "x", where, run, x));
}

/// The same into an array of rank 0, without waiting.
template <LaunchSpace W, FloatingArray<0> R, FloatingArray<1> X>
void nrm2(const W& where, const R& result, const X& x) {
  detail::require_one_type<R, X>();
  detail::require_writable<R>();
  const auto run = [](const detail::Call& call) { detail::nrm2(call, true); };
  detail::with_call("kex::linalg::nrm2", "xr", where, run, x, result);
}

/// y = alpha x + beta y, on vectors or matrices. An array whose factor is 0 is not read.
template <LaunchSpace W, FloatingArray<1, 2> X, FloatingArray<detail::ArrayTraits<X>::rank> Y>
void axpby(const W& where, detail::ElementOf<X> alpha, const X& x, detail::ElementOf<Y> beta,
           const Y& y) {
  constexpr const char* name = "kex::linalg::axpby";
  using T = detail::ElementOf<Y>;
  detail::require_one_type<X, Y>();
  if (x.extent(0) != y.extent(0) || x.extent(1) != y.extent(1)) {
    detail::require_same_extents(name, detail::shape_of(y), detail::shape_of(x));
  }
  if (beta == 0) return entrywise(name, where, y, detail::Scale<T>{alpha}, x);
  if (alpha == 0) return entrywise(name, where, y, detail::Scale<T>{beta}, y);
  entrywise(name, where, y, detail::Combination<T>{alpha, beta}, x, y);
}

/// y = alpha op(A) x + beta y, where `trans` is "N", or "T" for the transpose. If beta is 0, y is
/// neither read nor moved.
template <LaunchSpace W, FloatingArray<2> A, FloatingArray<1> X, FloatingArray<1> Y>
void gemv(const W& where, std::string_view trans, detail::ElementOf<A> alpha, const A& a,
          const X& x, detail::ElementOf<Y> beta, const Y& y) {
  detail::require_one_type<A, X, Y>();
  detail::require_writable<Y>();
  const auto run = [&](const detail::Call& call) { detail::gemv(call, trans, alpha, beta); };
  detail::with_call("kex::linalg::gemv", "Axy", where, run, a, x, y);
}

/// C = alpha op(A) op(B) + beta C, likewise. The three layouts may differ.
template <LaunchSpace W, FloatingArray<2> A, FloatingArray<2> B, FloatingArray<2> C>
void gemm(const W& where, std::string_view trans_a, std::string_view trans_b,
          detail::ElementOf<A> alpha, const A& a, const B& b, detail::ElementOf<C> beta,
          const C& c) {
  detail::require_one_type<A, B, C>();
  detail::require_writable<C>();
  const auto run = [&](const detail::Call& call) {
    detail::gemm(call, trans_a, trans_b, alpha, beta);
  };
  detail::with_call("kex::linalg::gemm", "ABC", where, run, a, b, c);
}

}  // namespace kex::linalg
