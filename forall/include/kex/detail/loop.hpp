#pragma once

// Loops by index. Unlike entrywise, they may not assume that iterations are independent.

#include <string_view>

#include <kex/bounds.hpp>
#include <kex/detail/device/gpu_launch.hpp>
#include <kex/detail/host/driver.hpp>
#include <kex/detail/host/isa.hpp>
#include <kex/detail/host/threads_of.hpp>
#include <kex/detail/index_space.hpp>
#include <kex/where.hpp>

namespace kex::detail {

template <class Body, class Order, class Sequence>
struct IndexLoop;

template <class Body, class Order, std::size_t... R>
struct IndexLoop<Body, Order, std::index_sequence<R...>> {
  static constexpr int rank = sizeof...(R);
  static constexpr bool left = std::same_as<Order, Kokkos::LayoutLeft>;

  /// Where the body's argument K is in the nest.
  template <std::size_t K>
  static constexpr int depth = left ? int{K} : rank - 1 - int{K};

  /// A counter of type int lets a body vectorise whether it takes int or std::int64_t.
  template <class Counter>
  struct Tile {
    static void run(const void* __restrict object, const std::int64_t* first, std::int64_t columns,
                    std::int64_t rows) {
      const Body& body = *static_cast<const Body*>(object);
      std::int64_t index[rank + 1] = {first[R]...};
      const auto begin = static_cast<Counter>(first[0]);
      const auto end = static_cast<Counter>(first[0] + columns);
      for (std::int64_t row = 0; row < rows; ++row, ++index[1]) {
        for (Counter i = begin; i < end; ++i) {
          body((depth<R> == 0 ? std::int64_t{i} : index[depth<R>])...);
        }
      }
    }
  };

  KEX_LOOP static void portable(const void* __restrict body, const std::int64_t* first,
                                std::int64_t columns, std::int64_t rows) {
    Tile<std::int64_t>::run(body, first, columns, rows);
  }

  struct Kernel {
    KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t thread) const {
      for (std::uint32_t turn = 0; turn < turns; ++turn) {
        std::uint32_t cell = Interleave::cell(thread, turn, turns);
        if (cell >= grid.cells) return;
        std::int64_t index[rank];
        for (int d = 0; d < rank - 1; ++d) index[d] = begin[d] + grid.digits[d].take_digit(cell);
        index[rank - 1] = begin[rank - 1] + cell;
        body(index[depth<R>]...);
      }
    }

    Body body;
    Grid grid;
    std::uint32_t turns;
    std::int64_t begin[rank];
  };

  template <class Exec>
  static void run(std::string_view label, const Exec& exec, const IndexSpace& space,
                  const Body& body) {
    if constexpr (runs_on_host<Exec>) {
      using Wide = WideLoop<Tile<int>, const std::int64_t*, std::int64_t, std::int64_t>;
      static constinit LoopCost cost;
      loop_on_host(ThreadsOf<Exec>(exec, label), &body,
                   space.fits_int ? Wide::pick(portable) : portable, cost, space, space.begin);
    } else {
      const auto launch = [&](const Grid& grid, const Indices& origin) {
        const std::uint32_t turns = turns_for(grid.cells, exec.concurrency());
        launch_threads(exec, label, Interleave::threads(grid.cells, turns),
                       Kernel{body, grid, turns, {space.begin[R] + origin[R]...}});
      };
      for_each_grid(space, {}, launch);
    }
  }
};

}  // namespace kex::detail
