#pragma once

#include <tuple>

#include <kex/managed/array.hpp>

namespace kex {
namespace detail::inline managed {

/// An array and what will be done with it.
template <Mode M, class DataType, class Layout>
struct Use {
  static_assert(M == Mode::read || !std::is_const_v<typename DataTraits<DataType>::value_type>,
                "kex::read_write, kex::overwrite: an array of const entries can only be read");

  template <class W>
  using AccessOn = AccessOf<DataType, Layout, M, W>;

  ManagedArray<DataType, Layout> array;
  std::source_location origin;

  Request request() const { return {Internal::window(array), M, origin}; }
};

template <class T>
concept ArrayUse = requires(const T& use) {
  { use.request() } -> std::same_as<Request>;
};

template <ArrayUse... U>
struct Uses : UseListBase {
  std::tuple<U...> list;

  void bind(const char* call, const WorkStream& stream, std::span<const Captured> handles,
            FunctionRef launch) const {
    const auto requests = std::apply(
        [](const U&... use) { return std::array<Request, sizeof...(U)>{use.request()...}; }, list);
    bind_listed(call, stream, handles, requests, launch);
  }
};

}  // namespace detail::inline managed

// Arguments for kex::uses and kex::acquire.

template <class DataType, class Layout>
[[nodiscard]] detail::Use<detail::Mode::read, DataType, Layout> read(
    ManagedArray<DataType, Layout> array,
    std::source_location origin = std::source_location::current()) {
  return {std::move(array), origin};
}

template <class DataType, class Layout>
[[nodiscard]] detail::Use<detail::Mode::read_write, DataType, Layout> read_write(
    ManagedArray<DataType, Layout> array,
    std::source_location origin = std::source_location::current()) {
  return {std::move(array), origin};
}

template <class DataType, class Layout>
[[nodiscard]] detail::Use<detail::Mode::overwrite, DataType, Layout> overwrite(
    ManagedArray<DataType, Layout> array,
    std::source_location origin = std::source_location::current()) {
  return {std::move(array), origin};
}

/// Makes a launch move only these arrays or slices, as listed. A captured handle is bound if its
/// entries lie within one of them.
template <detail::ArrayUse... U>
[[nodiscard]] detail::Uses<U...> uses(U... list) {
  return {{}, {std::move(list)...}};
}

/// Opens all of the accesses or, if it throws, none. They may share entries with each other.
template <Where W, detail::ArrayUse... U>
[[nodiscard]] std::tuple<typename U::template AccessOn<W>...> acquire(const W& where,
                                                                      const U&... list) {
  auto open = detail::open_all("kex::acquire", where,
                               std::array<detail::Request, sizeof...(U)>{list.request()...});
  return std::apply(
      [](auto&... each) {
        return std::tuple<typename U::template AccessOn<W>...>(
            typename U::template AccessOn<W>(detail::Internal{}, std::move(each))...);
      },
      open);
}

template <bool Fits = false>
auto uses(KEX_ANY_ARGUMENTS) {
  static_assert(
      Fits, "kex::uses: wrap each managed array in kex::read, kex::read_write or kex::overwrite");
}

template <bool Fits = false>
auto acquire(KEX_ANY_ARGUMENTS) {
  static_assert(Fits,
                "kex::acquire: the arguments are (where, kex::read(a), kex::read_write(b), "
                "...); " KEX_WHERE_IS);
}

}  // namespace kex
