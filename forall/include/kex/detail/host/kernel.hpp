#pragma once

// The host's innermost loops for an entrywise functor.

#include <algorithm>

#include <kex/detail/host/driver.hpp>
#include <kex/detail/host/isa.hpp>
#include <kex/detail/host/threads_of.hpp>
#include <kex/detail/mapping.hpp>
#include <kex/detail/ops/math.hpp>

namespace kex::detail {

/// The entries of every array at one row and column of a tile.
template <bool Contiguous>
struct TileEntries {
  const Cursor* cursors;
  std::int64_t row;
  std::int64_t column;

  template <class S>
  KOKKOS_FORCEINLINE_FUNCTION typename S::type& get() const {
    using T = typename S::type;
    const Cursor& cursor = cursors[S::position];
    std::byte* const start = cursor.data + row * cursor.pitch;
    if constexpr (Contiguous) {
      return reinterpret_cast<T*>(start)[column];
    } else {
      return *reinterpret_cast<T*>(start + column * cursor.step);
    }
  }
};

KEX_BEGIN_LOOPS

template <class M, bool Contiguous, class Sequence = typename M::Sequence>
struct TileLoop;

template <class F, class... Out, class... In, class... Argument, bool Contiguous, std::size_t... I>
struct TileLoop<Mapping<F, List<Out...>, List<In...>, Argument...>, Contiguous,
                std::index_sequence<I...>> {
  using M = Mapping<F, List<Out...>, List<In...>, Argument...>;

  static void run(const void* object, const Cursor* tile, std::int64_t columns, std::int64_t rows) {
    // Local copies stay in registers, since no store can change them.
    constexpr bool cheap = std::is_trivially_copy_constructible_v<M> && sizeof(M) <= 256;
    const std::conditional_t<cheap, const M, const M&> mapping = *static_cast<const M*>(object);
    const Cursor cursors[] = {tile[Out::position]..., tile[In::position]...};
    for (std::int64_t row = 0; row < rows; ++row) {
      KEX_INDEPENDENT
      for (std::int64_t column = 0; column < columns; ++column) {
        const TileEntries<Contiguous> entries{cursors, row, column};
        const auto result = mapping.functor(slot<I>(mapping.arguments).from(entries)...);
        ((entries.template get<Out>() =
              convert<typename Out::type>(part_of<Out::position, sizeof...(Out)>(result))),
         ...);
      }
    }
  }
};

template <class M>
struct HostLoops {
  static TileFunction* contiguous() {
    return WideLoop<TileLoop<M, true>, const Cursor*, std::int64_t, std::int64_t>::pick(strided);
  }

  KEX_SCALAR_LOOP static void strided(const void* mapping, const Cursor* tile, std::int64_t columns,
                                      std::int64_t rows) {
    TileLoop<M, false>::run(mapping, tile, columns, rows);
  }
};

KEX_END_LOOPS

#ifdef KEX_VECTOR_MATH
/// A built-in math function on real floating arguments is compiled already, for every compiler.
template <MathFunction Function, class Out, class Ins, class... Argument>
  requires std::floating_point<Common<typename Argument::type...>> &&
           (sizeof(Common<typename Argument::type...>) <= sizeof(double))
struct HostLoops<Mapping<Operator<op::MathDefinition<Function>>, List<Out>, Ins, Argument...>> {
  static TileFunction* contiguous() { return run; }
  static constexpr TileFunction* strided = nullptr;

 private:
  using M = Mapping<Operator<op::MathDefinition<Function>>, List<Out>, Ins, Argument...>;
  using T = Common<typename Argument::type...>;
  static constexpr std::int64_t batch = 512;

  /// `n` values of an argument as T: in place, or else converted into `buffer`.
  template <class A>
  static const T* values(const A& argument, TileEntries<true> entries, std::int64_t n, T* buffer) {
    if constexpr (std::same_as<decltype(argument.from(entries)), T&>) {
      return &argument.from(entries);
    } else {
      for (std::int64_t i = 0; i < n; ++i, ++entries.column) {
        buffer[i] = convert<T>(argument.from(entries));
      }
      return buffer;
    }
  }

  template <std::size_t... I>
  static void run_batch(const M& mapping, const TileEntries<true>& entries, std::int64_t n,
                        std::index_sequence<I...>) {
    alignas(64) T buffers[sizeof...(I)][batch];
    const T* const in[] = {values(slot<I>(mapping.arguments), entries, n, buffers[I])...};
    auto* const out = &entries.get<Out>();
    if constexpr (std::same_as<typename Out::type, T>) {
      math_array(Function, out, in, n);
    } else {
      math_array(Function, buffers[0], in, n);
      for (std::int64_t i = 0; i < n; ++i) out[i] = convert<typename Out::type>(buffers[0][i]);
    }
  }

  KEX_LOOP static void run(const void* mapping, const Cursor* tile, std::int64_t columns,
                           std::int64_t rows) {
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < columns; column += batch) {
        run_batch(*static_cast<const M*>(mapping), {tile, row, column},
                  std::min(batch, columns - column), typename M::Sequence{});
      }
    }
  }
};
#endif

/// It refers to `mapping` and must not outlive it.
template <class F, class... Out, class Ins, class... Argument>
HostKernel host_kernel(const Mapping<F, List<Out...>, Ins, Argument...>& mapping) {
  using Loops = HostLoops<Mapping<F, List<Out...>, Ins, Argument...>>;
  static constinit LoopCost cost;
  return {&mapping, Loops::contiguous(), Loops::strided, sizeof...(Out), &cost};
}

}  // namespace kex::detail
