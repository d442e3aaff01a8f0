#pragma once

// Functors, data and the plain Kokkos loop, shared by the entrywise benchmarks.

#include <kex/entrywise.hpp>

#include "compare.hpp"

namespace kex::bench {

struct Scale {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x) const {
    return T(x * T(2.5F));
  }
};

template <class T>
struct Noise {
  T* data;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    // Without a short period, which a processor's branch predictor would learn.
    const std::uint32_t once = static_cast<std::uint32_t>(i) * 0x9e3779b1U;
    const std::uint32_t twice = (once ^ once >> 15) * 0x85ebca6bU;
    data[i] = T(0.1F + 0.8F * static_cast<float>(twice >> 8) * 0x1p-24F);
  }
};

/// `n` values between 0.1 and 0.9, where nearly every function is defined.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
Kokkos::View<T*, typename Exec::memory_space> noise(std::int64_t n) {
  const Kokkos::View<T*, typename Exec::memory_space> view(
      Kokkos::view_alloc("noise", Kokkos::WithoutInitializing), n);
  Kokkos::parallel_for(Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, n),
                       Noise<T>{view.data()});
  Kokkos::fence();
  return view;
}

template <class Y, class F, class X>
struct Assign {
  Y y;
  F f;
  X x;

  template <class... Index>
  KOKKOS_FUNCTION void operator()(Index... i) const {
    y(i...) = f(x(i...));
  }
};

/// `y = f(x)` as a Kokkos user writes it: a RangePolicy, or an MDRangePolicy with default tiles.
template <class Exec, class Y, class F, class X>
Contender plain_loop(const Exec& exec, const Y& y, const F& f, const X& x, double target = 0) {
  const auto policy = [=] {
    if constexpr (Y::rank() == 1) {
      return Kokkos::RangePolicy<Exec>(exec, 0, y.extent(0));
    } else {
      Kokkos::Array<std::int64_t, Y::rank()> begin{};
      Kokkos::Array<std::int64_t, Y::rank()> end{};
      for (std::size_t r = 0; r < Y::rank(); ++r) end[r] = static_cast<std::int64_t>(y.extent(r));
      return Kokkos::MDRangePolicy<Exec, Kokkos::Rank<Y::rank()>>(exec, begin, end);
    }
  };
  return {"Kokkos", [=] { Kokkos::parallel_for("plain", policy(), Assign<Y, F, X>{y, f, x}); },
          target};
}

template <class Exec, class Y, class F, class... X>
Contender with_kex(const Exec& exec, const Y& y, const F& f, const X&... x) {
  return {"Kex", [=] { entrywise(exec, y, f, x...); }};
}

/// What `y = f(x)` reads and writes.
template <class Y>
double traffic(const Y& y) {
  return 2.0 * static_cast<double>(y.size() * sizeof(typename Y::value_type));
}

}  // namespace kex::bench
