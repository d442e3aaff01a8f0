#pragma once

#include <string_view>

#include <kex/any_space.hpp>
#include <kex/detail/entrywise.hpp>
#include <kex/detail/entrywise_reduce.hpp>
#include <kex/operands.hpp>
#include <kex/ops.hpp>

namespace kex {

/// What may stand where a functor belongs.
template <class T>
concept Functor = !detail::ArrayInput<T> && !detail::is_outputs<T> && !detail::Number<T>;

/// Sets each entry of `output` to `functor(inputs...)` at that index, as one kernel ordered on
/// `where`, and may return before it has run. The result is what it would be had all inputs been
/// read first. The functor must be pure: it may be called more than once for an entry. Managed
/// arrays that it has captured by value are bound as in kex::forall, unless they overlap an output.
///
/// Throws ShapeError if the shapes differ, and AccessError if an output overlaps itself or another
/// output, or if an AnySpace cannot reach an operand.
template <LaunchSpace W, Output Out, Functor F, Input... In>
void entrywise(std::string_view label, const W& where, const Out& output, const F& functor,
               const In&... inputs) {
  if constexpr (Array<Out>) {
    detail::call_entrywise(label, where, output, functor, inputs...);
  } else {
    detail::call_entrywise(label, where, output.arrays, functor, inputs...);
  }
}

template <LaunchSpace W, Output Out, Functor F, Input... In>
void entrywise(const W& where, const Out& output, const F& functor, const In&... inputs) {
  entrywise(detail::EntrywiseWork::name, where, output, functor, inputs...);
}

/// The common type of a reduction's initial value and its mapped values, at least float for halves.
template <Scalar Initial, Functor Map, Input... In>
using ReduceResult = typename detail::Accumulator<Initial, Map, In...>::type;

/// Combines `initial`, once, with `map(inputs...)` at every index, and waits for the result.
/// `combine` must be associative and commutative. The order of combining is the same from run to
/// run, on one machine with one thread count. Throws as entrywise does.
template <LaunchSpace W, Functor Combine, Scalar Initial, Functor Map, Input... In>
[[nodiscard]] ReduceResult<Initial, Map, In...> entrywise_reduce(
    std::string_view label, const W& where, const Combine& combine, const Initial& initial,
    const Map& map, const In&... inputs) {
  using Total = ReduceResult<Initial, Map, In...>;
  return detail::Reduce<Total, Total>::call(label, where, combine, initial, map, inputs...);
}

template <LaunchSpace W, Functor Combine, Scalar Initial, Functor Map, Input... In>
[[nodiscard]] ReduceResult<Initial, Map, In...> entrywise_reduce(const W& where,
                                                                 const Combine& combine,
                                                                 const Initial& initial,
                                                                 const Map& map,
                                                                 const In&... inputs) {
  return entrywise_reduce(detail::ReduceWork::name, where, combine, initial, map, inputs...);
}

/// The same into an array of rank 0, ordered on `where`, without waiting.
template <LaunchSpace W, Array Result, Functor Combine, Scalar Initial, Functor Map, Input... In>
void entrywise_reduce(std::string_view label, const W& where, const Outputs<Result>& result,
                      const Combine& combine, const Initial& initial, const Map& map,
                      const In&... inputs) {
  using Traits = detail::ArrayTraits<Result>;
  static_assert(Traits::rank == 0 && !std::is_const_v<typename Traits::value_type>,
                "kex::entrywise_reduce: the output must be a writable array of rank 0");
  detail::Reduce<ReduceResult<Initial, Map, In...>, detail::ElementOf<Result>, Result>::call(
      label, where, detail::slot<0>(result.arrays), combine, initial, map, inputs...);
}

template <LaunchSpace W, Array Result, Functor Combine, Scalar Initial, Functor Map, Input... In>
void entrywise_reduce(const W& where, const Outputs<Result>& result, const Combine& combine,
                      const Initial& initial, const Map& map, const In&... inputs) {
  entrywise_reduce(detail::ReduceWork::name, where, result, combine, initial, map, inputs...);
}

template <bool Fits = false>
auto entrywise(KEX_ANY_ARGUMENTS) {
  static_assert(Fits,
                "kex::entrywise: the arguments are ([label,] where, output, functor, inputs...). "
                "The functor is a lambda or a member of kex::ops (not of std); arrays are Views or "
                "managed arrays; " KEX_WHERE_IS);
}

template <bool Fits = false>
auto entrywise_reduce(KEX_ANY_ARGUMENTS) {
  static_assert(
      Fits,
      "kex::entrywise_reduce: the arguments are ([label,] where, [kex::outputs(result),] combine, "
      "initial, map, inputs...), as in (where, ops::add, 0.0, ops::identity, x); " KEX_WHERE_IS);
}

}  // namespace kex
