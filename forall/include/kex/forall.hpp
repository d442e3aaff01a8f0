#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <kex/any_space.hpp>
#include <kex/bounds.hpp>
#include <kex/detail/capture.hpp>
#include <kex/detail/loop.hpp>
#include <kex/detail/strict_lambda.hpp>

// Loops by index. In each, the managed arrays that the body has captured by value are brought to
// where it runs: all of them, or those that an optional kex::uses before the body lists.

namespace kex {

template <class T>
concept ExecutionPolicy = Kokkos::is_execution_policy_v<T>;

/// What may stand where a loop's body belongs.
template <class T>
concept LoopBody = std::is_class_v<T> && std::is_copy_constructible_v<T> && !detail::UseList<T>;

template <bool Fits = false>
auto forall(KEX_ANY_ARGUMENTS) {
  static_assert(
      Fits,
      "kex::forall: the arguments are ([label,] where, n or kex::bounds(begin, end), "
      "[kex::uses(...),] body) or ([label,] policy, [kex::uses(...),] body); " KEX_WHERE_IS);
}

/// Calls `body(i, j, ...)` for every index in `range`, with std::int64_t indices, as one kernel
/// ordered on `where`, and may return before it has run.
template <LaunchSpace W, std::size_t Rank, LoopOrder Order, detail::UseList Uses, LoopBody Body>
void forall(std::string_view label, const W& where, const Bounds<Rank, Order>& range,
            const Uses& uses, const Body& body) {
  constexpr bool callable = []<std::size_t... R>(std::index_sequence<R...>) {
    return std::is_invocable_v<const Body&, decltype(std::int64_t(R))...>;
  }(std::make_index_sequence<Rank>{});
  static_assert(callable,
                "kex::forall: the body must be callable, as const, with one index per dimension; "
                "for several, pass kex::bounds({0, 0}, {n, m})");
  if constexpr (callable) {
    using Loop = detail::IndexLoop<Body, Order, std::make_index_sequence<Rank>>;
    const detail::IndexSpace space(label, range.begin, range.end, Loop::left);
    using detail::with_place;
    with_place("kex::forall", where, [&](const auto& place) {
      if (space.size == 0) return;
      detail::launch_bound("kex::forall", place, uses, body,
                           [&](const Body& bound) { Loop::run(label, place.exec, space, bound); });
    });
  }
}

/// Calls `body(i)` for i from 0 up to n.
template <LaunchSpace W, detail::UseList Uses, LoopBody Body>
void forall(std::string_view label, const W& where, Index n, const Uses& uses, const Body& body) {
  forall(label, where, bounds(0, n), uses, body);
}

/// Kokkos::parallel_for, on the policy's instance.
template <ExecutionPolicy Policy, detail::UseList Uses, LoopBody Body>
void forall(std::string_view label, const Policy& policy, const Uses& uses, const Body& body) {
  detail::launch_bound(
      "kex::forall", detail::place_of("kex::forall", policy.space()), uses, body,
      [&](const Body& bound) { Kokkos::parallel_for(std::string(label), policy, bound); });
}

template <LaunchSpace W, class Range, LoopBody Body>
  requires(!detail::UseList<Range>)
void forall(std::string_view label, const W& where, const Range& range, const Body& body) {
  forall(label, where, range, detail::AllCaptured{}, body);
}

template <ExecutionPolicy Policy, LoopBody Body>
void forall(std::string_view label, const Policy& policy, const Body& body) {
  forall(label, policy, detail::AllCaptured{}, body);
}

/// Any of the above without a label.
template <class First, class... Rest>
  requires LaunchSpace<First> || ExecutionPolicy<First>
void forall(const First& first, const Rest&... rest) {
  forall("kex::forall", first, rest...);
}

namespace detail {

/// Refuses what Kokkos would, but in one line. `Counted` says that the body takes one index.
template <bool Counted, class Body, class... Result>
constexpr bool check_collective() {
  constexpr bool managed = ((ArrayOperand<Result> && !Kokkos::is_view_v<Result>) || ...);
  static_assert(!managed,
                "kex::forall_reduce, kex::forall_scan: a result cannot be a managed array; pass "
                "the view() of an access to it, or use kex::entrywise_reduce");
  if constexpr (Counted && sizeof...(Result) > 0 && (std::is_arithmetic_v<Result> && ...)) {
    constexpr bool callable = std::is_invocable_v<const Body&, std::int64_t, Result&...> ||
                              std::is_invocable_v<const Body&, std::int64_t, Result&..., bool>;
    static_assert(
        callable,
        "kex::forall_reduce, kex::forall_scan: the body takes the index and a reference of each "
        "result's type, as in (std::int64_t i, double& sum); a scan's also takes `bool final`");
    return callable;
  } else {
    return !managed;
  }
}

}  // namespace detail

// forall_reduce and forall_scan are Kokkos::parallel_reduce and parallel_scan, with their results
// and their waiting. Each takes ([label,] policy | where, n, [uses,] body, results...).
#define KEX_DEFINE_COLLECTIVE(name, kokkos_function)                                               \
  template <bool Fits = false>                                                                     \
  auto name(KEX_ANY_ARGUMENTS) {                                                                   \
    static_assert(Fits,                                                                            \
                  "kex::" #name                                                                    \
                  ": the arguments are ([label,] policy, [kex::uses(...),] body, results...), "    \
                  "with `where, n` in place of a policy if you like; " KEX_WHERE_IS);              \
  }                                                                                                \
  template <ExecutionPolicy Policy, detail::UseList Uses, LoopBody Body, class... Result>          \
  void name(std::string_view label, const Policy& policy, const Uses& uses, const Body& body,      \
            Result&&... results) {                                                                 \
    if constexpr (detail::check_collective<false, Body, std::remove_cvref_t<Result>...>()) {       \
      detail::launch_bound("kex::" #name, detail::place_of("kex::" #name, policy.space()), uses,   \
                           body, [&](const Body& bound) {                                          \
                             kokkos_function(std::string(label), policy, bound, results...);       \
                           });                                                                     \
    }                                                                                              \
  }                                                                                                \
  template <LaunchSpace W, detail::UseList Uses, LoopBody Body, class... Result>                   \
  void name(std::string_view label, const W& where, Index n, const Uses& uses, const Body& body,   \
            Result&&... results) {                                                                 \
    if constexpr (detail::check_collective<true, Body, std::remove_cvref_t<Result>...>()) {        \
      using detail::with_place;                                                                    \
      with_place("kex::" #name, where, [&]<class Exec>(const detail::Place<Exec>& place) {         \
        const Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>> policy(                   \
            place.exec, 0, std::max(n.value, std::int64_t{0}));                                    \
        detail::launch_bound("kex::" #name, place, uses, body, [&](const Body& bound) {            \
          kokkos_function(std::string(label), policy, bound, results...);                          \
        });                                                                                        \
      });                                                                                          \
    }                                                                                              \
  }                                                                                                \
  template <ExecutionPolicy Policy, LoopBody Body, class... Result>                                \
  void name(std::string_view label, const Policy& policy, const Body& body, Result&&... results) { \
    name(label, policy, detail::AllCaptured{}, body, results...);                                  \
  }                                                                                                \
  template <LaunchSpace W, LoopBody Body, class... Result>                                         \
  void name(std::string_view label, const W& where, Index n, const Body& body,                     \
            Result&&... results) {                                                                 \
    name(label, where, n, detail::AllCaptured{}, body, results...);                                \
  }                                                                                                \
  template <class First, class... Rest>                                                            \
    requires LaunchSpace<First> || ExecutionPolicy<First>                                          \
  void name(const First& first, Rest&&... rest) {                                                  \
    name("kex::" #name, first, rest...);                                                           \
  }
KEX_DEFINE_COLLECTIVE(forall_reduce, Kokkos::parallel_reduce)
KEX_DEFINE_COLLECTIVE(forall_scan, Kokkos::parallel_scan)
#undef KEX_DEFINE_COLLECTIVE

}  // namespace kex

/// `KEX_FORALL("fill", where, i, 0, n, { y(i) = 1.0; });` is forall over i from 0 up to n. A body
/// that reaches a member through `this`, which would be a host pointer and would hide the member
/// from the launch, does not compile: copy the member to a local variable first.
#define KEX_FORALL(label, where, index, begin, end, ...)                     \
  do {                                                                       \
    KEX_REFUSE_THIS                                                          \
    const auto kex_body = KEX_STRICT_LAMBDA(std::int64_t index) __VA_ARGS__; \
    KEX_END_REFUSE_THIS                                                      \
    ::kex::forall(label, where, ::kex::bounds({begin}, {end}), kex_body);    \
  } while (false)
