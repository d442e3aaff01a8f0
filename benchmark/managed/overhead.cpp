// What the bookkeeping costs when nothing has to move.

#include <Kokkos_DualView.hpp>

#include <kex/forall.hpp>
#include <kex/managed.hpp>

#include "compare.hpp"

namespace {

using kex::bench::compare;
using Array = kex::ManagedArray<double*>;
using Range = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;

constexpr bool gpu = kex::detail::has_device;

template <class In, class Out>
struct Axpy {
  In x;
  Out y;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { y(i) += 2 * x(i); }
};

void axpy(benchmark::State& state, std::int64_t n, double target) {
  const Axpy<Array::const_type, Array> managed{Array("x", n), Array("y", n)};
  const Axpy<Kokkos::View<const double*>, Kokkos::View<double*>> plain{
      Kokkos::View<double*>("x", n), Kokkos::View<double*>("y", n)};
  compare(state, 24.0 * static_cast<double>(n),
          {{"Kex", [&] { kex::forall("axpy", Range(0, n), managed); }},
           {"Views", [&] { Kokkos::parallel_for("axpy", Range(0, n), plain); }, target}});
}

template <class Grid>
struct Laplace {
  typename Grid::const_type u;
  Grid v;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    v(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                 u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);
  }
};

void stencil(benchmark::State& state) {
  using Grid = kex::ManagedArray<double***>;
  using View = Kokkos::View<double***>;
  constexpr int n = gpu ? 384 : 100;
  const Laplace<Grid> managed{Grid("u", n, n, n), Grid("v", n, n, n)};
  const Laplace<View> plain{View("u", n, n, n), View("v", n, n, n)};
  const auto interior = kex::bounds({1, 1, 1}, {n - 1, n - 1, n - 1});
  compare(state, 0,
          {{"Kex", [&] { kex::forall("stencil", kex::device, interior, managed); }},
           {"Views", [&] { kex::forall("stencil", kex::device, interior, plain); }, 0.97}});
}

void allocation(benchmark::State& state) {
  constexpr std::size_t n = (1 << 20) / sizeof(double);
  const auto managed = [] {
    const Array a("a", n);
    a.allocate(kex::host);
    a.allocate(kex::device);
  };
  const auto dual = [] {
    const Kokkos::DualView<double*> a(Kokkos::view_alloc("a", Kokkos::WithoutInitializing), n);
  };
  compare(state, 0, {{"Kex", managed}, {"DualView", dual, gpu ? 50.0 : 0.0}});
}

/// Among `count` live arrays, in turn: a write on the host, a read on the device, and a new array.
auto among_arrays(std::size_t count) {
  const auto use = [](const Array& array) {
    array.overwrite(kex::host).release();
    array.read(kex::device).release();
  };
  std::vector<Array> arrays;
  for (std::size_t i = 0; i < count; ++i) use(arrays.emplace_back("a", 16));
  return [=, next = std::size_t{0}]() mutable {
    use(arrays[next = (next + 7919) % arrays.size()]);
    use(arrays[next] = Array("a", 16));
  };
}

/// Writes the next of `count` separate slices of one array, all of which have been touched.
auto among_slices(std::size_t count) {
  auto write = [=, array = Array("a", 2 * count), next = std::size_t{0}]() mutable {
    next = (next + 7919) % count;
    array.slice(2 * next).overwrite(kex::host).release();
    if (next == 0) array.read_write(kex::device).release();
  };
  for (std::size_t i = 0; i < count; ++i) write();
  return write;
}

}  // namespace

KEX_COMPARISONS() {
  using kex::bench::add;
  add("managed/launch/1024", [](auto& state) { axpy(state, 1024, gpu ? 1 / 1.3 : 0); });
  add("managed/loop/axpy/262144", [](auto& state) { axpy(state, 1 << 18, gpu ? 1 / 1.3 : 0.97); });
  add("managed/loop/axpy/16777216", [](auto& state) { axpy(state, 1 << 24, 0.97); });
  add("managed/loop/stencil", stencil);
  add("managed/allocation/1MiB", allocation);
  add("managed/bookkeeping/100000_arrays", [](auto& state) {
    compare(state, 0, {{"Kex", among_arrays(100'000)}, {"10000", among_arrays(10'000), 0.5}});
  });
  add("managed/bookkeeping/100000_slices", [](auto& state) {
    compare(state, 0, {{"Kex", among_slices(100'000)}, {"10000", among_slices(10'000), 0.5}});
  });
}
