#pragma once

// kex::entrywise and kex::entrywise_reduce on distributed arrays.

#include <kex/mpi/detail/operands.hpp>

namespace kex {
namespace mpi {

/// A distributed array, or any input of a local call.
template <class T>
concept Input = kex::Input<detail::LocalOf<T>>;

template <class T>
concept Output = kex::Output<detail::LocalOf<T>>;

}  // namespace mpi

namespace detail {

/// Calls `prepare` first, and every rank throws if that or the local reduction does on any.
template <class W, class Combine, class Initial, class Map, class... In>
ReduceResult<Initial, Map, LocalOf<In>...> reduce_over_ranks(FunctionRef prepare,
                                                             std::string_view label, const W& where,
                                                             const Combine& combine,
                                                             const Initial& initial, const Map& map,
                                                             const In&... inputs) {
  using Total = ReduceResult<Initial, Map, LocalOf<In>...>;
  detail::check_distributed_inputs<In...>();
  constexpr const char* call = ReduceWork::name;
  const Partition& partition = detail::common_partition(call, inputs...);

  Collective all(call, partition.comm.handle);
  std::optional<Total> part;
  all.attempt([&] {
    detail::require_fits(call, inputs...);
    prepare();
    if (partition.owns_nothing) return;
    part = Reduce<Total, Total>::template call<false>(label, where, combine, initial, map,
                                                      detail::local_of(inputs)...);
  });
  const auto join = [&](const Total& a, const Total& b) {
    return detail::convert<Total>(combine(a, b));
  };
  const std::optional<Total> whole = all.all_reduce(part, join);
  const Total seed = detail::convert<Total>(initial);
  return whole ? join(seed, *whole) : seed;
}

}  // namespace detail

/// The local call on this rank's parts. It sends no message. Every rank throws ShapeError if the
/// global shapes or the distributions differ.
template <LaunchSpace W, mpi::Output Out, Functor F, mpi::Input... In>
  requires detail::AnyDistributed<Out, In...>
void entrywise(std::string_view label, const W& where, const Out& output, const F& functor,
               const In&... inputs) {
  static_assert(detail::is_distributed<Out>,
                "kex::entrywise: with distributed inputs, pass the output through "
                "kex::mpi::distributed too");
  detail::check_distributed_inputs<In...>();
  constexpr const char* call = detail::EntrywiseWork::name;
  if (detail::common_partition(call, output, inputs...).owns_nothing) {
    detail::require_fits(call, output, inputs...);
  } else {
    kex::entrywise(label, where, detail::local_of(output), functor, detail::local_of(inputs)...);
  }
}

template <LaunchSpace W, mpi::Output Out, Functor F, mpi::Input... In>
  requires detail::AnyDistributed<Out, In...>
void entrywise(const W& where, const Out& output, const F& functor, const In&... inputs) {
  kex::entrywise(detail::EntrywiseWork::name, where, output, functor, inputs...);
}

/// Collective: the local reduction and one all-reduce. `initial`, which must be the same on all
/// ranks, is combined once in all, and every rank gets the same bits. `combine` also runs on the
/// host, so it may capture no array. If the call fails on any rank, all throw that rank's error.
template <LaunchSpace W, Functor Combine, Scalar Initial, Functor Map, mpi::Input... In>
  requires detail::AnyDistributed<In...>
[[nodiscard]] ReduceResult<Initial, Map, detail::LocalOf<In>...> entrywise_reduce(
    std::string_view label, const W& where, const Combine& combine, const Initial& initial,
    const Map& map, const In&... inputs) {
  return detail::reduce_over_ranks([] {}, label, where, combine, initial, map, inputs...);
}

template <LaunchSpace W, Functor Combine, Scalar Initial, Functor Map, mpi::Input... In>
  requires detail::AnyDistributed<In...>
[[nodiscard]] ReduceResult<Initial, Map, detail::LocalOf<In>...> entrywise_reduce(
    const W& where, const Combine& combine, const Initial& initial, const Map& map,
    const In&... inputs) {
  return kex::entrywise_reduce(detail::ReduceWork::name, where, combine, initial, map, inputs...);
}

/// The same into every rank's array of rank 0. Unlike the local call, it waits for its instance.
template <LaunchSpace W, Array Result, Functor Combine, Scalar Initial, Functor Map,
          mpi::Input... In>
  requires detail::AnyDistributed<In...>
void entrywise_reduce(std::string_view label, const W& where, const Outputs<Result>& result,
                      const Combine& combine, const Initial& initial, const Map& map,
                      const In&... inputs) {
  static_assert(detail::ArrayTraits<Result>::rank == 0,
                "kex::entrywise_reduce: the output must be a writable array of rank 0");
  // After the all-reduce, no other rank would hear that the result cannot be written.
  const auto try_writing = [&] {
    kex::entrywise(label, where, result, ops::identity, detail::slot<0>(result.arrays));
  };
  kex::entrywise(
      label, where, result, ops::identity,
      detail::reduce_over_ranks(try_writing, label, where, combine, initial, map, inputs...));
}

template <LaunchSpace W, Array Result, Functor Combine, Scalar Initial, Functor Map,
          mpi::Input... In>
  requires detail::AnyDistributed<In...>
void entrywise_reduce(const W& where, const Outputs<Result>& result, const Combine& combine,
                      const Initial& initial, const Map& map, const In&... inputs) {
  kex::entrywise_reduce(detail::ReduceWork::name, where, result, combine, initial, map, inputs...);
}

namespace mpi {
using kex::entrywise;         // NOLINT(misc-unused-using-decls)
using kex::entrywise_reduce;  // NOLINT(misc-unused-using-decls)
}  // namespace mpi
}  // namespace kex
