#pragma once

#include <Kokkos_Core.hpp>

#include <kex/detail/operand.hpp>
#include <kex/detail/tuple.hpp>

namespace kex {
namespace detail {

template <class Data, class... Properties>
struct ArrayTraits<Kokkos::View<Data, Properties...>> {
  using View = Kokkos::View<Data, Properties...>;
  using value_type = typename View::value_type;
  static constexpr int rank = View::rank();

  template <class Exec>
  static constexpr bool reachable_from =
      Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible;

  static void describe(const View& view, Operand& operand) {
    static constexpr OperandKind kind{label, nullptr};
    operand.kind = &kind;
    operand.data =
        reinterpret_cast<std::byte*>(const_cast<std::remove_cv_t<value_type>*>(view.data()));
    if constexpr (rank > 0) {
      for (int r = 0; r < rank; ++r) {
        operand.extents[r] = static_cast<std::int64_t>(view.extent(r));
        operand.strides[r] = static_cast<std::int64_t>(view.stride(r));
      }
    }
  }

 private:
  static std::string label(const void* view) { return static_cast<const View*>(view)->label(); }
};

}  // namespace detail

/// A View or a managed array.
template <class T>
concept Array = detail::ArrayOperand<T>;

template <Array A>
struct Broadcast {
  A array;
};

/// Lets an input stretch by NumPy's rule: shapes are aligned at their last dimension, and a
/// missing dimension or one of extent 1 is repeated.
template <Array A>
Broadcast<A> broadcast(const A& array) {
  return {array};
}

template <Array... A>
struct Outputs {
  detail::Tuple<A...> arrays;
};

/// Several outputs of one entrywise call, or the rank-0 result of a reduction.
template <Array First, Array... Other>
Outputs<First, Other...> outputs(const First& first, const Other&... others) {
  return {{{first}, {others}...}};
}

namespace detail {

template <class T>
inline constexpr bool is_broadcast = false;
template <class A>
inline constexpr bool is_broadcast<Broadcast<A>> = true;

template <class T>
inline constexpr bool is_outputs = false;
template <class... A>
inline constexpr bool is_outputs<Outputs<A...>> = true;

template <class T>
concept ArrayInput = Array<T> || is_broadcast<T>;

}  // namespace detail

/// A value that every entry gets, such as a number or a small struct.
template <class T>
concept Scalar = !detail::ArrayInput<T> && !detail::is_outputs<T> && !std::is_array_v<T> &&
                 std::is_trivially_copyable_v<T>;

template <class T>
concept Input = detail::ArrayInput<T> || Scalar<T>;

template <class T>
concept Output = Array<T> || detail::is_outputs<T>;

}  // namespace kex
