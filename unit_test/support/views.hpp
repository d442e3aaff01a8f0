#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <vector>

namespace kex::test {

/// A View of rank 1 in Exec's memory that holds `values`.
template <class Exec, class T>
Kokkos::View<T*, typename Exec::memory_space> to_view(const std::vector<T>& values,
                                                      const std::string& label = "values") {
  const Kokkos::View<T*, typename Exec::memory_space> view(label, values.size());
  const auto mirror = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < values.size(); ++i) mirror(i) = values[i];
  Kokkos::deep_copy(view, mirror);
  return view;
}

/// The entries of a contiguous View in the order of memory, once all work is done.
template <class View>
std::vector<typename View::non_const_value_type> to_vector(const View& view) {
  Kokkos::fence();
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename View::non_const_value_type>(mirror.data(),
                                                          mirror.data() + mirror.size());
}

/// 0, 1, 2, ...
template <class T>
std::vector<T> counting(std::size_t n) {
  std::vector<T> values(n);
  for (std::size_t i = 0; i < n; ++i) values[i] = static_cast<T>(i);
  return values;
}

}  // namespace kex::test
