// Shapes, types and sizes from 1 entry to 4 GiB on the default space, beside the plain Kokkos loop.

#include <kex/forall.hpp>

#include "cases.hpp"

namespace kex::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
constexpr double target = 0.9;

struct Exp {
  KOKKOS_FUNCTION double operator()(double x) const { return ops::exp(-x); }
};

struct PlainExp {
  KOKKOS_FUNCTION double operator()(double x) const { return Kokkos::exp(-x); }
};

template <class T>
void add_contiguous(const std::string& type) {
  constexpr std::int64_t largest = (std::int64_t{1} << 31) / sizeof(T) - 1024;
  for (const std::int64_t n : {1L, 37L, 1001L, 30011L, 1000003L, 20000003L, largest}) {
    add("sweep/contiguous/" + type + '/' + std::to_string(n), [=](benchmark::State& state) {
      const auto y = noise<T>(n);
      const auto x = noise<T>(n);
      compare(state, traffic(y),
              {with_kex(Exec(), y, Scale{}, x), plain_loop(Exec(), y, Scale{}, x, target)});
    });
  }
}

/// Extents and strides are listed from the index that the default layout runs fastest.
template <std::size_t Rank>
struct Shape {
  using Sizes = std::array<std::int64_t, Rank>;
  Sizes extents, y_strides, x_strides;

  template <class T>
  struct Array {
    Kokkos::View<T*> storage;
    Kokkos::View<std::conditional_t<Rank == 1, T*, std::conditional_t<Rank == 2, T**, T***>>,
                 Kokkos::LayoutStride>
        view;
  };

  template <class T>
  Array<T> make(const Sizes& strides) const {
    Kokkos::LayoutStride layout;
    std::int64_t span = 1;
    for (std::size_t d = 0; d < Rank; ++d) {
      const std::size_t r =
          std::is_same_v<Exec::array_layout, Kokkos::LayoutLeft> ? d : Rank - 1 - d;
      layout.dimension[r] = extents[d];
      layout.stride[r] = strides[d];
      span += (extents[d] - 1) * strides[d];
    }
    const auto storage = noise<T>(span);
    return {storage, decltype(Array<T>::view)(storage.data(), layout)};
  }

  template <class T, class F, class Plain>
  void compare(benchmark::State& state) const {
    const Array<T> y = make<T>(y_strides);
    const Array<T> x = make<T>(x_strides);
    bench::compare(state, traffic(y.view),
                   {with_kex(Exec(), y.view, F{}, x.view),
                    plain_loop(Exec(), y.view, Plain{}, x.view, target)});
  }
};

template <std::size_t Rank>
void add_shape(const std::string& name, const Shape<Rank>& shape) {
  std::string size;
  for (const std::int64_t extent : shape.extents)
    size += (size.empty() ? "" : "x") + std::to_string(extent);
  add("sweep/" + name + "/scale_float/" + size,
      [=](benchmark::State& state) { shape.template compare<float, Scale, Scale>(state); });
  add("sweep/" + name + "/exp_double/" + size,
      [=](benchmark::State& state) { shape.template compare<double, Exp, PlainExp>(state); });
}

void add_shapes(std::int64_t side) {
  const std::int64_t n = side * side;
  const auto edge = static_cast<std::int64_t>(std::cbrt(n));
  add_shape<1>("every_other", {{n}, {2}, {2}});
  add_shape<1>("gather_fifth", {{n}, {1}, {5}});
  add_shape<2>("pitch", {{3, n / 3}, {1, 4}, {1, 4}});
  add_shape<2>("pitch", {{19, n / 19}, {1, 21}, {1, 23}});
  add_shape<2>("transpose", {{side, side}, {1, side}, {side, 1}});
  add_shape<2>("transpose", {{3, n / 3}, {1, 3}, {n / 3, 1}});
  add_shape<2>("transpose", {{n / 3, 3}, {1, n / 3}, {3, 1}});
  add_shape<2>("repeat_column", {{side, side}, {1, side}, {0, 1}});
  const std::array<std::int64_t, 3> padded{1, edge + 4, (edge + 4) * (edge + 4)};
  add_shape<3>("halo", {{edge, edge, edge}, padded, padded});
  add_shape<3>("reverse_axes", {{edge, edge, edge}, padded, {edge * edge, edge, 1}});
  add_shape<3>("corner_of_3x3", {{2, 2, n / 4}, {1, 3, 9}, {1, 3, 9}});
}

struct Dot {
  Kokkos::View<double*> x, y;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const { sum += x(i) * y(i); }
};

void dot(benchmark::State& state, std::int64_t n) {
  const Dot plain{noise<double>(n), noise<double>(n)};
  double sum = 0;
  compare(
      state, traffic(plain.x),
      {{"Kex",
        [&] { sum = entrywise_reduce(Exec(), ops::add, 0.0, ops::multiply, plain.x, plain.y); }},
       {"Kokkos", [&] { Kokkos::parallel_reduce("dot", n, plain, sum); }, target}});
}

struct Axpy {
  Kokkos::View<double> a;
  Kokkos::View<double*> x, y;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { y(i) += a() * x(i); }
};

struct MultiplyAdd {
  KOKKOS_FUNCTION double operator()(double a, double x, double y) const { return y + a * x; }
};

void axpy_by_rank_0(benchmark::State& state, std::int64_t n) {
  const Axpy plain{Kokkos::View<double>("a"), noise<double>(n), noise<double>(n)};
  Contender by_scalar = with_kex(Exec(), plain.y, MultiplyAdd{}, 0.0, plain.x, plain.y);
  by_scalar.name = "scalar";
  compare(state, 1.5 * traffic(plain.x),
          {with_kex(Exec(), plain.y, MultiplyAdd{}, plain.a, plain.x, plain.y),
           {"Kokkos", [&] { Kokkos::parallel_for("axpy", n, plain); }, target},
           by_scalar});
}

template <std::size_t Rank, class Y, class F, class Plain>
void compare_forall(benchmark::State& state, const Bounds<Rank, Exec::array_layout>& range,
                    const Y& y, const F& functor, const Plain& plain, const Y& x) {
  const Assign<Y, F, Y> body{y, functor, x};
  Contender same = with_kex(Exec(), y, functor, x);
  same.name = "entrywise";
  compare(state, traffic(y),
          {{"Kex", [&] { forall(Exec(), range, body); }},
           plain_loop(Exec(), y, plain, x, target),
           same});
}

void add_loops(std::int64_t edge) {
  const std::int64_t n = edge * edge * edge;
  add("sweep/dot/double/" + std::to_string(n), [=](benchmark::State& state) { dot(state, n); });
  add("sweep/rank_0/double/" + std::to_string(n),
      [=](benchmark::State& state) { axpy_by_rank_0(state, n); });
  add("sweep/forall/scale_float/" + std::to_string(n), [=](benchmark::State& state) {
    compare_forall(state, bounds({0}, {n}), noise<float>(n), Scale{}, Scale{}, noise<float>(n));
  });
  add("sweep/forall_3d/exp_double/" + std::to_string(n), [=](benchmark::State& state) {
    const Kokkos::View<double***> y("y", edge, edge, edge);
    const Kokkos::View<double***> x("x", edge, edge, edge);
    entrywise(Exec(), x, ops::identity, broadcast(noise<double>(edge)));
    compare_forall(state, bounds({0, 0, 0}, {edge, edge, edge}), y, Exp{}, PlainExp{}, x);
  });
}

}  // namespace
}  // namespace kex::bench

KEX_COMPARISONS() {
  using namespace kex::bench;
  add_contiguous<std::uint8_t>("uint8");
  add_contiguous<float>("float");
  add_contiguous<Kokkos::complex<double>>("complex");
  for (const std::int64_t side : {11, 301, 5003}) add_shapes(side);
  for (const std::int64_t edge : {3, 21, 101, 401}) add_loops(edge);
}
