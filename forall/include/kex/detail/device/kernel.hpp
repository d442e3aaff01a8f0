#pragma once

// The device kernels for an entrywise functor: one on packs and one on single entries.

#include <string_view>

#include <kex/detail/device/cells.hpp>
#include <kex/detail/device/gpu_launch.hpp>
#include <kex/detail/mapping.hpp>
#include <kex/detail/work.hpp>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KEX_UNROLL _Pragma("unroll")
#else
#define KEX_UNROLL
#endif

namespace kex::detail {

template <class M, int Width, unsigned PerThread, class Sequence = typename M::Sequence>
struct CellMapper;

/// Loads all of a thread's cells, so that the loads overlap, and then maps them one by one. Edge
/// packs load last, since assembling one may wait for its entries.
template <class F, class... Out, class... In, class... Argument, int Width, unsigned PerThread,
          std::size_t... I>
struct CellMapper<Mapping<F, List<Out...>, List<In...>, Argument...>, Width, PerThread,
                  std::index_sequence<I...>> {
  /// Calls `sink.take(cell, lane, result)` for each lane, then `sink.finish(cell)`.
  template <class M, class Finder, class Sink>
  KOKKOS_FORCEINLINE_FUNCTION static void map(const M& mapping, const Finder& cells,
                                              std::uint32_t thread, Sink& sink) {
    using Loaded = Packs<Width, In...>;
    typename Finder::Cell cell[PerThread];
    Loaded packs[PerThread];
    KEX_UNROLL
    for (unsigned turn = 0; turn < PerThread; ++turn) {
      cell[turn] = cells.find(Interleave::cell(thread, turn, PerThread));
      if (cell[turn].lanes.count() == Width) packs[turn].load_inner(cells, cell[turn]);
    }
    KEX_UNROLL
    for (unsigned turn = 0; turn < PerThread; ++turn) {
      const int count = cell[turn].lanes.count();
      if (count > 0 && count < Width) packs[turn].load_edge(cells, cell[turn]);
    }
    KEX_UNROLL
    for (unsigned turn = 0; turn < PerThread; ++turn) {
      if (cell[turn].lanes.count() <= 0) continue;
      KEX_UNROLL
      for (int lane = 0; lane < Width; ++lane) {
        [[maybe_unused]] const typename Loaded::Entries entries{packs[turn], lane};
        sink.take(cell[turn], lane, mapping.functor(slot<I>(mapping.arguments).from(entries)...));
      }
      sink.finish(cell[turn]);
    }
  }
};

template <class M, int Width, unsigned PerThread>
struct EntrywiseKernel;

template <class F, class Lead, class... Other, class... In, class... Argument, int Width,
          unsigned PerThread>
struct EntrywiseKernel<Mapping<F, List<Lead, Other...>, List<In...>, Argument...>, Width,
                       PerThread> {
  using M = Mapping<F, List<Lead, Other...>, List<In...>, Argument...>;
  using Finder = Cells<1 + sizeof...(Other) + sizeof...(In), Width, sizeof(typename Lead::type)>;
  using Cell = typename Finder::Cell;

  template <class... Out>
  struct Stores {
    const Finder& cells;
    Tuple<Values<typename Out::type, Width>...> results;

    template <class Result>
    KOKKOS_FORCEINLINE_FUNCTION void take(const Cell&, int lane, const Result& result) {
      ((slot<Out::position>(results).lane[lane] =
            convert<typename Out::type>(part_of<Out::position, sizeof...(Out)>(result))),
       ...);
    }

    KOKKOS_FORCEINLINE_FUNCTION void finish(const Cell& cell) {
      (Pack<typename Out::type, Width>::store(slot<Out::position>(results),
                                              cell.first[Out::position], cells.step(Out::position),
                                              cell.lanes),
       ...);
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t thread) const {
    Stores<Lead, Other...> stores{cells, {}};
    CellMapper<M, Width, PerThread>::map(mapping, cells, thread, stores);
  }

  M mapping;
  Finder cells;
};

/// Enough that a thread has some 32 bytes of each array in flight.
template <int Width>
inline constexpr unsigned cells_per_thread = Width > 1 ? 2 : 4;

/// Calls `launch(width, shape, grid, origin)` for each launch, with the width as a constant.
template <int Width, class Launch>
void for_each_launch(const Plan& plan, const Launch& launch) {
  const GridShape shape = shape_for(plan, Width);
  const auto one = [&](const Grid& grid, const Indices& origin) {
    if (shape.width == Width) {
      launch(std::integral_constant<int, Width>{}, shape, grid, origin);
    } else {
      launch(std::integral_constant<int, 1>{}, shape, grid, origin);
    }
  };
  for_each_grid(plan, shape, one);
}

template <class Exec, class F, class... Out, class... In, class... Argument>
void run_on_device(const Exec& exec, std::string_view label,
                   const Mapping<F, List<Out...>, List<In...>, Argument...>& mapping,
                   const Plan& plan) {
  using M = Mapping<F, List<Out...>, List<In...>, Argument...>;
  for_each_launch<pack_width<typename Out::type..., typename In::type...>>(
      plan, [&](auto width, const GridShape& shape, const Grid& grid, const Indices& origin) {
        constexpr int chosen = decltype(width)::value;
        constexpr unsigned per_thread = cells_per_thread<chosen>;
        launch_threads(
            exec, label, Interleave::threads(grid.cells, per_thread),
            EntrywiseKernel<M, chosen, per_thread>{mapping, {plan, shape, grid, origin}});
      });
}

/// As EntrywiseWork::set_aside.
Temporary set_aside(const Kokkos::DefaultExecutionSpace& exec, std::string_view label,
                    Operand& input);

}  // namespace kex::detail
