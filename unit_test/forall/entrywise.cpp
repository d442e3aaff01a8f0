#include <kex/entrywise.hpp>

#include "support/spaces.hpp"
#include "support/tools_log.hpp"
#include "support/views.hpp"

namespace {

namespace ops = kex::ops;
using kex::test::counting;
using kex::test::throws;
using kex::test::to_vector;
using kex::test::to_view;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

template <class Exec, class Data, class Layout = Kokkos::LayoutRight>
using View = Kokkos::View<Data, Layout, typename Exec::memory_space>;

KEX_SPACE_SUITE(Entrywise);

template <class Exec>
void run_lambda_with_captures() {
  const auto table = to_view<Exec, float>({10, 20, 30});
  const auto index = to_view<Exec, int>({2, 0, 1, 2});
  const View<Exec, double*> y("y", 4);
  const float shift = 0.5F;
  kex::entrywise(
      Exec(), y, KOKKOS_LAMBDA(double scale, int i) { return scale * table(i) + shift; }, 2.0,
      index);
  EXPECT_THAT(to_vector(y), ElementsAre(60.5, 20.5, 40.5, 60.5));
}

TYPED_TEST(Entrywise, TakesLambdasScalarsAndMixedTypes) { run_lambda_with_captures<TypeParam>(); }

TYPED_TEST(Entrywise, GivesAScalarThePrecisionOfFloatingArrays) {
  const View<TypeParam, double*> y("y", 1);
  kex::entrywise(TypeParam(), y, ops::add, to_view<TypeParam, float>({0}), 0.1);
  EXPECT_THAT(to_vector(y), ElementsAre(double{0.1F}));
  kex::entrywise(TypeParam(), y, ops::add, to_view<TypeParam, int>({0}), 0.1);
  EXPECT_THAT(to_vector(y), ElementsAre(0.1));
}

TYPED_TEST(Entrywise, StretchesBroadcastsAndRankZero) {
  const TypeParam exec;
  const View<TypeParam, int**> m("m", 2, 3);
  const View<TypeParam, int> hundred("hundred");
  const auto values = to_view<TypeParam, int>({10, 20});
  const View<TypeParam, int**> column(values.data(), 2, 1);
  kex::entrywise(exec, hundred, ops::identity, 100);
  kex::entrywise(exec, m, ops::add, hundred, kex::broadcast(to_view<TypeParam, int>({1, 2, 3})));
  kex::entrywise(exec, m, ops::add, m, kex::broadcast(column));
  EXPECT_THAT(to_vector(m), ElementsAre(111, 112, 113, 121, 122, 123));
}

struct Particle {
  float x, y, z;
};

struct Split {
  KOKKOS_FUNCTION Kokkos::pair<Particle, bool> operator()(const Particle& p) const {
    return {{p.y, p.z, p.x}, p.x > 0};
  }
  KOKKOS_FUNCTION Kokkos::Array<int, 3> operator()(int n) const {
    return {n / 100, n / 10 % 10, n % 10};
  }
};

TYPED_TEST(Entrywise, WritesSeveralOutputs) {
  const View<TypeParam, int**> digits("digits", 2, 3);
  const auto place = [&](int d) { return Kokkos::subview(digits, Kokkos::ALL, d); };
  kex::entrywise(TypeParam(), kex::outputs(place(0), place(1), place(2)), Split{},
                 to_view<TypeParam, int>({123, 456}));
  EXPECT_THAT(to_vector(digits), ElementsAre(1, 2, 3, 4, 5, 6));
}

TYPED_TEST(Entrywise, ShiftsStructsWithinOneArray) {
  const auto p = to_view<TypeParam, Particle>({{1, 2, 3}, {-4, 5, 6}, {7, 8, 9}});
  const View<TypeParam, bool*> positive("positive", 2);
  kex::entrywise(TypeParam(), kex::outputs(Kokkos::subview(p, std::pair(1, 3)), positive), Split{},
                 Kokkos::subview(p, std::pair(0, 2)));
  using testing::FieldsAre;
  EXPECT_THAT(to_vector(p),
              ElementsAre(FieldsAre(1, 2, 3), FieldsAre(2, 3, 1), FieldsAre(5, 6, -4)));
  EXPECT_THAT(to_vector(positive), ElementsAre(true, false));
}

TYPED_TEST(Entrywise, AddsAMatrixToItsTransposeInPlace) {
  constexpr int n = 150;
  const auto storage = to_view<TypeParam>(counting<int>(std::size_t{n} * n));
  const View<TypeParam, int**> m(storage.data(), n, n);
  const View<TypeParam, int**, Kokkos::LayoutLeft> transpose(storage.data(), n, n);
  kex::entrywise(TypeParam(), m, ops::add, m, transpose);
  const auto sum = to_vector(storage);
  for (int i = 0; i < n * n; ++i) ASSERT_EQ(sum[i], i + i % n * n + i / n) << i;
}

struct DifferenceOfSquares {
  KOKKOS_FUNCTION float operator()(float a, float b) const { return a * a - b * b; }
};

TYPED_TEST(Entrywise, RoundsAlikeAtEveryPositionAndLength) {
  const auto a = to_view<TypeParam>(std::vector(300, 1.1F));
  const auto b = to_view<TypeParam>(std::vector(300, 1.1F));
  const View<TypeParam, float*> y("y", 300);
  kex::entrywise(TypeParam(), y, DifferenceOfSquares{}, a, b);
  const float expected = to_vector(y)[0];
#ifndef __FMA__
  if (kex::detail::runs_on_host<TypeParam>) {
    EXPECT_EQ(expected, 0);
  }
#endif
  for (int end = 4; end < 300; end += 7) {
    const auto part = [&](const auto& view) {
      return Kokkos::subview(view, std::pair(end % 4, end));
    };
    kex::entrywise(TypeParam(), part(y), DifferenceOfSquares{}, part(a), part(b));
    ASSERT_THAT(to_vector(y), Each(expected)) << end;
  }
}

TYPED_TEST(Entrywise, RefusesShapesThatDiffer) {
  const View<TypeParam, int**> y("y", 3, 4);
  const auto add = [&](const auto& x) {
    return [=] { kex::entrywise(TypeParam(), y, ops::add, y, x); };
  };
  EXPECT_THAT(add(View<TypeParam, int**>("x", 4, 3)),
              throws<kex::ShapeError>("kex::entrywise", "\"x\" has shape (4, 3)",
                                      "\"y\" has shape (3, 4)"));
  EXPECT_THAT(add(View<TypeParam, int**>("x", 1, 4)), throws<kex::ShapeError>("kex::broadcast"));
  EXPECT_THAT(add(kex::broadcast(View<TypeParam, int*>("x", 3))),
              throws<kex::ShapeError>("(3)", "(3, 4)"));
  EXPECT_THAT(add(View<TypeParam, int**>()), throws<kex::ShapeError>("unlabelled", "(0, 0)"));
  EXPECT_THAT(add(View<TypeParam, int>()), throws<kex::AccessError>("no memory"));
}

TYPED_TEST(Entrywise, RefusesOutputsThatOverlap) {
  const auto x = to_view<TypeParam, int>({123, 456});
  const auto y = to_view<TypeParam, int>({7, 7, 7, 7, 7}, "y");
  const auto pair_at = [&](int i) { return Kokkos::subview(y, std::pair(i, i + 2)); };
  EXPECT_THAT(
      [&] {
        kex::entrywise(TypeParam(), kex::outputs(pair_at(0), pair_at(3), pair_at(2)), Split{}, x);
      },
      throws<kex::AccessError>("output \"y\" overlaps output \"y\""));
  const View<TypeParam, int**, Kokkos::LayoutStride> folded(y.data(),
                                                            Kokkos::LayoutStride(3, 1, 2, 2));
  EXPECT_THAT([&] { kex::entrywise(TypeParam(), folded, ops::identity, 0); },
              throws<kex::AccessError>("share an entry"));
  EXPECT_THAT(to_vector(y), Each(7));
}

TYPED_TEST(Entrywise, LaunchesNothingWhenEmpty) {
  const View<TypeParam, int**> none(nullptr, 0, 5);
  const auto log =
      kex::test::record_tools([&] { kex::entrywise(TypeParam(), none, ops::add, none, none); });
  EXPECT_THAT(log.kernels, IsEmpty());
}

TYPED_TEST(Entrywise, IsOneLabelledKernelOnItsInstance) {
  const auto exec = Kokkos::Experimental::partition_space(TypeParam(), std::vector{1})[0];
  for (const int n : {1, 100000}) {
    const View<TypeParam, int**> m("m", n, 2);
    const auto even = Kokkos::subview(m, Kokkos::ALL, 0);
    const auto odd = Kokkos::subview(m, Kokkos::ALL, 1);
    const auto log =
        kex::test::record_tools([&] { kex::entrywise("sum", exec, even, ops::add, even, odd); });
    ASSERT_EQ(log.kernels.size(), 1U);
    EXPECT_EQ(log.kernels[0].label, "sum");
    EXPECT_EQ(log.kernels[0].instance, Kokkos::Tools::Experimental::device_id(exec));
    EXPECT_THAT(log.global_fences, IsEmpty());
    EXPECT_THAT(log.allocations, IsEmpty());
  }
}

TEST(EntrywiseOnAnySpace, RunsWhereItReachesAndRefusesElsewhere) {
  const Kokkos::View<int*, Kokkos::HostSpace> y("y", 2);
  kex::entrywise(kex::AnySpace(kex::host), y, ops::identity, 3);
  EXPECT_THAT(to_vector(y), Each(3));
  const auto on_device = [&] { kex::entrywise(kex::AnySpace(kex::device), y, ops::identity, 4); };
  if (kex::detail::has_device) {
    EXPECT_THAT(on_device, throws<kex::AccessError>("\"y\"", "cannot reach"));
  } else {
    on_device();
    EXPECT_THAT(to_vector(y), Each(4));
  }
}

}  // namespace
