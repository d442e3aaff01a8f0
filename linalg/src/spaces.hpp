#pragma once

#include <Kokkos_Core.hpp>

#include <kex/linalg/detail/core.hpp>

#include "matrix.hpp"

namespace kex::linalg::detail {

/// Returns `f(instance)`.
template <class F>
decltype(auto) with_instance(const Call& call, const F& f) {
  if (call.space == SpaceKind::default_device) {
    return f(*static_cast<const Kokkos::DefaultExecutionSpace*>(call.exec));
  }
#ifdef KOKKOS_ENABLE_SERIAL
  if (call.space == SpaceKind::serial) return f(*static_cast<const Kokkos::Serial*>(call.exec));
#endif
  return f(*static_cast<const Kokkos::DefaultHostExecutionSpace*>(call.exec));
}

/// Returns `f(instance, element)`, where `element` is of the matrix's type.
template <class F>
decltype(auto) with_types(const Call& call, const Matrix& matrix, const F& f) {
  return with_instance(call, [&](const auto& exec) {
    return with_element(matrix, [&](auto element) { return f(exec, element); });
  });
}

template <class Exec, class Data, class Layout>
using ViewOn = Kokkos::View<Data, Layout, Kokkos::Device<Exec, typename Exec::memory_space>,
                            Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

}  // namespace kex::linalg::detail
