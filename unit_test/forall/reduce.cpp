#include <kex/entrywise.hpp>

#include <random>

#include "support/spaces.hpp"
#include "support/tools_log.hpp"
#include "support/views.hpp"

namespace {

namespace ops = kex::ops;
using kex::test::counting;
using kex::test::to_vector;
using kex::test::to_view;
using testing::ElementsAre;
using testing::IsEmpty;

template <class Exec, class Data>
using View = Kokkos::View<Data, Kokkos::LayoutRight, typename Exec::memory_space>;

KEX_SPACE_SUITE(Reduce);

TYPED_TEST(Reduce, CombinesTheInitialValueOnceAndTruncatesNothing) {
  for (const int n : {0, 1, 2, 65, 1000, 300001}) {
    const auto x = to_view<TypeParam>(std::vector(n, 0.25));
    const auto sum = kex::entrywise_reduce(TypeParam(), ops::add, 1, ops::multiply, x, 2);
    static_assert(std::is_same_v<decltype(sum), const double>);
    EXPECT_EQ(sum, 1 + 0.5 * n) << n;
  }
}

struct Range {
  int least, most;
};

struct Widen {
  KOKKOS_FUNCTION Range operator()(int x) const { return {x, x}; }
  KOKKOS_FUNCTION Range operator()(Range a, Range b) const {
    return {ops::minimum(a.least, b.least), ops::maximum(a.most, b.most)};
  }
};

TYPED_TEST(Reduce, NeedsNoIdentityAndSeesOnlyTheSlice) {
  const auto storage = to_view<TypeParam>(counting<int>(std::size_t{90} * 101));
  const View<TypeParam, int**> m(storage.data(), 90, 101);
  const auto slice = Kokkos::subview(m, std::pair(2, 80), std::pair(3, 98));
  EXPECT_THAT(kex::entrywise_reduce(TypeParam(), Widen{}, Range{500, 500}, Widen{}, slice),
              testing::FieldsAre(2 * 101 + 3, 79 * 101 + 97));
}

TYPED_TEST(Reduce, BroadcastsAndRefusesShapesThatDiffer) {
  const auto row = to_view<TypeParam, int>({1, 2, 3}, "row");
  const View<TypeParam, int**> column(row.data(), 2, 1);
  const auto count_less = [](const auto& x, const auto& y) {
    return kex::entrywise_reduce(TypeParam(), ops::add, 0, ops::less, x, y);
  };
  EXPECT_EQ(count_less(kex::broadcast(column), kex::broadcast(row)), 3);
  EXPECT_THAT([&] { count_less(row, to_view<TypeParam, int>({1, 2}, "short")); },
              kex::test::throws<kex::ShapeError>("entrywise_reduce", "\"row\"", "\"short\""));
}

TYPED_TEST(Reduce, WritesARankZeroOutputInOneKernel) {
  const auto exec = Kokkos::Experimental::partition_space(TypeParam(), std::vector{1})[0];
  const View<TypeParam, float> result("result");
  const auto norm = [&](const auto& x) {
    kex::entrywise_reduce("norm", exec, kex::outputs(result), ops::add, 2.0, ops::square, x);
  };
  norm(View<TypeParam, double*>());
  EXPECT_THAT(to_vector(result), ElementsAre(2));

  const auto x = to_view<TypeParam>(std::vector(5000, 2.0));
  norm(x);  // the first may allocate scratch memory
  const auto log = kex::test::record_tools([&] { norm(x); });
  EXPECT_THAT(to_vector(result), ElementsAre(20002));
  ASSERT_EQ(log.kernels.size(), 1U);
  EXPECT_EQ(log.kernels[0].label, "norm");
  EXPECT_EQ(log.kernels[0].instance, Kokkos::Tools::Experimental::device_id(exec));
  EXPECT_THAT(log.global_fences, IsEmpty());
  EXPECT_THAT(log.allocations, IsEmpty());
  if (!kex::detail::runs_on_host<TypeParam>) {
    EXPECT_THAT(log.fences, IsEmpty());
  }
}

TYPED_TEST(Reduce, KeepsInstancesThatRunAtOnceApart) {
  constexpr int n = 200000;
  constexpr int rounds = 40;
  const int count = kex::detail::runs_on_host<TypeParam> ? 1 : 40;
  const auto instances = Kokkos::Experimental::partition_space(TypeParam(), std::vector(count, 1));
  const auto x = to_view<TypeParam>(std::vector(n, 1));
  const View<TypeParam, int*> sums("sums", count * rounds);
  Kokkos::fence();
  std::vector<int> expected;
  for (int call = 0; call < count * rounds; ++call) {
    kex::entrywise_reduce(instances[call % count], kex::outputs(Kokkos::subview(sums, call)),
                          ops::add, 0, ops::multiply, x, call);
    expected.push_back(n * call);
  }
  Kokkos::fence();
  EXPECT_EQ(to_vector(sums), expected);
}

/// Too large for a GPU's own reduction, so it takes the portable one.
struct Histogram {
  int counts[20];
};

struct Tally {
  KOKKOS_FUNCTION Histogram operator()(int x) const {
    Histogram one{};
    one.counts[x % 20] = 1;
    return one;
  }
  KOKKOS_FUNCTION Histogram operator()(Histogram a, const Histogram& b) const {
    for (int bin = 0; bin < 20; ++bin) a.counts[bin] += b.counts[bin];
    return a;
  }
};

TYPED_TEST(Reduce, CombinesLargeValues) {
  const auto x = to_view<TypeParam>(counting<int>(20000));
  EXPECT_THAT(kex::entrywise_reduce(TypeParam(), Tally{}, Histogram{}, Tally{}, x).counts,
              testing::Each(1000));
}

TYPED_TEST(Reduce, GivesTheSameBitsEveryTime) {
  std::mt19937 random(1);
  for (const int n : {300, 20000, 1000003}) {
    std::vector<float> values(n);
    double exact = 0;
    for (float& value : values) exact += value = std::uniform_real_distribution<float>()(random);
    const auto sum = [&] {
      return kex::entrywise_reduce(TypeParam(), ops::add, 0.0F, ops::identity,
                                   to_view<TypeParam>(values));
    };
    const float first = sum();
    EXPECT_NEAR(first, exact, 1e-6 * exact);
    for (int run = 0; run < 10; ++run) ASSERT_EQ(sum(), first) << n;
  }
}

}  // namespace
