#pragma once

#include <kex/detail/device/gpu_reduce.hpp>
#include <kex/detail/device/kernel.hpp>

namespace kex::detail {

/// What has been combined so far. The operator need not have an identity, so it may be nothing.
template <class T>
struct Partial {
  T value;
  int started;
};

/// Where a reduction that does not wait leaves its result. Later launches add to the earlier.
template <class Total, class Out>
struct DeviceResult {
  Out* address;  ///< null if the host takes the result
  Total initial;
  bool first;
  bool seeded;  ///< `initial` takes part; always so with an address
};

template <class M, class Combine, class Total, class Out, int Width>
struct ReduceKernel;

template <class F, class Outs, class Lead, class... Other, class... Argument, class Combine,
          class Total, class Out, int Width>
struct ReduceKernel<Mapping<F, Outs, List<Lead, Other...>, Argument...>, Combine, Total, Out,
                    Width> {
  using M = Mapping<F, Outs, List<Lead, Other...>, Argument...>;
  using Finder = Cells<1 + sizeof...(Other), Width, sizeof(typename Lead::type)>;
  using Cell = typename Finder::Cell;
  using value_type = Partial<Total>;

  struct Sum {
    const ReduceKernel& kernel;
    value_type& partial;

    template <class Result>
    KOKKOS_FORCEINLINE_FUNCTION void take(const Cell& cell, int lane, const Result& mapped) {
      if (lane >= cell.lanes.begin && lane < cell.lanes.end) {
        kernel.join(partial, {convert<Total>(mapped), 1});
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION void finish(const Cell&) {}
  };

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t thread, value_type& partial) const {
    Sum sum{*this, partial};
    for (; thread < tasks; thread += threads) {
      CellMapper<M, Width, cells_per_thread<Width>>::map(mapping, cells, thread, sum);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION value_type nothing() const { return {result.initial, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION void init(value_type& partial) const { partial = nothing(); }

  KOKKOS_FORCEINLINE_FUNCTION void join(value_type& partial, const value_type& other) const {
    if (other.started == 0) return;
    partial.value =
        partial.started != 0 ? convert<Total>(combine(partial.value, other.value)) : other.value;
    partial.started = 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void final(value_type& partial) const {
    const bool continues = result.address != nullptr && !result.first;
    value_type total{continues ? convert<Total>(*result.address) : result.initial, result.seeded};
    join(total, partial);
    partial = total;
    if (result.address != nullptr) *result.address = convert<Out>(total.value);
  }

  M mapping;
  Combine combine;
  Finder cells;
  DeviceResult<Total, Out> result;
  std::uint32_t tasks;
  std::uint32_t threads;
};

/// Combines a plan of inputs into `result`: at its address, or else into its `initial` value.
template <class Exec, class F, class Outs, class... In, class... Argument, class Combine,
          class Total, class Out>
void reduce_on_device(const Exec& exec, std::string_view label,
                      const Mapping<F, Outs, List<In...>, Argument...>& mapping,
                      const Combine& combine, const Plan& plan, DeviceResult<Total, Out>& result) {
  using M = Mapping<F, Outs, List<In...>, Argument...>;
  for_each_launch<pack_width<typename In::type...>>(
      plan, [&](auto width, const GridShape& shape, const Grid& grid, const Indices& origin) {
        constexpr int chosen = decltype(width)::value;
        // Few threads keep the final combination short; half of the device's fill its bandwidth.
        // An empty reduction still has one, for `final` to write the initial value.
        const std::uint32_t tasks = Interleave::threads(grid.cells, cells_per_thread<chosen>);
        const std::uint32_t threads = std::clamp<std::uint32_t>(tasks, 1, exec.concurrency() / 2);
        const ReduceKernel<M, Combine, Total, Out, chosen> kernel{
            mapping, combine, {plan, shape, grid, origin}, result, tasks, threads};
        Partial<Total> total = kernel.nothing();
        reduce_threads(exec, label, threads, kernel, result.address == nullptr ? &total : nullptr);
        result.initial = total.value;
        result.first = false;
        result.seeded = true;
      });
}

}  // namespace kex::detail
