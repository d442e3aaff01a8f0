// Managed arrays in forall, its kin and entrywise.

#include <thread>

#include "fixtures.hpp"
#include "support/tools_log.hpp"

namespace {

using namespace kex::test;
using kex::ManagedArray;

using Launch = ManagedTest;
using LaunchDeathTest = ManagedTest;

KEX_SPACE_SUITE(ManagedLaunch);

template <class Exec>
int triple_and_sum(const Exec& exec, const Ints& x, const Ints& y) {
  const auto in = x.as_const();
  kex::forall("triple", exec, y.size(), KOKKOS_LAMBDA(std::int64_t i) { y(i) = 3 * in(i); });
  int sum = 0;
  const auto term = KOKKOS_LAMBDA(int i, int& partial) {
    partial += y.view()(i) + y.data()[i] + y.extent_int(0);
  };
  kex::forall_reduce("sum", Kokkos::RangePolicy<Exec>(exec, 0, y.size()), term, sum);
  return sum;
}

TYPED_TEST(ManagedLaunch, BindsWhatALambdaCaptures) {
  const Ints x = counting("x", 4), y("y", 4);
  EXPECT_EQ(triple_and_sum(TypeParam(), x, y), 2 * 18 + 4 * 4);
  EXPECT_THAT(contents(y), ElementsAre(0, 3, 6, 9));
}

TYPED_TEST(ManagedLaunch, RunsEntrywiseOnArraysSlicesAndViews) {
  const TypeParam exec;
  const Ints a = counting("a", 4);
  const Kokkos::View<int*, TypeParam> ones("ones", 4);
  Kokkos::deep_copy(ones, 1);
  kex::entrywise(exec, a, kex::ops::add, a, ones);
  kex::entrywise(exec, a.slice(pair(1, 4)), kex::ops::identity, a.slice(pair(0, 3)));
  EXPECT_THAT(contents(a), ElementsAre(1, 1, 2, 3));
}

struct Lookup {
  Ints::const_type table;
  Ints unused;
  KOKKOS_FUNCTION int operator()(int index) const { return table(index) + unused.extent_int(0); }
};

template <class Exec>
void reverse_by_table(const Exec& exec, const Kokkos::View<int*, Exec>& values, const Ints& table) {
  kex::entrywise(exec, values, KOKKOS_LAMBDA(int i) { return table(3 - i); }, values);
}

TYPED_TEST(ManagedLaunch, BindsWhatAnEntrywiseFunctorCaptures) {
  const TypeParam exec;
  const Ints table = counting("table", 4), result("result", 4);
  const Kokkos::View<int*, TypeParam> view("view", 4);
  kex::deep_copy(exec, view, table);
  add(kex::host, table, 10);
  reverse_by_table(exec, view, table);
  kex::deep_copy(exec, result, view);
  EXPECT_THAT(contents(result), ElementsAre(13, 12, 11, 10));

  // As in a KOKKOS_CLASS_LAMBDA, the functor holds the input and the output too.
  add(kex::host, table, -10);
  kex::entrywise(exec, result, Lookup{table, result}, table);
  EXPECT_THAT(contents(result), ElementsAre(4, 5, 6, 7));
  add(kex::host, result, 1);
  EXPECT_EQ(kex::entrywise_reduce(exec, kex::ops::add, 0, Lookup{result, {}}, table), 26);
}

TEST_F(Launch, LeavesAConstArrayCurrentOnBothSides) {
  const Ints from = counting("from", 4), to("to", 4);
  copy(kex::device, to, from);
  EXPECT_THAT(contents(from), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(moved(), moves(16, 0));
}

TEST_F(Launch, ChangesNothingOnAShapeError) {
  const Ints a = counting("a", 2), b("b", 3);
  EXPECT_THAT([&] { kex::entrywise(kex::device, a, kex::ops::identity, b); },
              throws<kex::ShapeError>("\"a\"", "\"b\""));
  EXPECT_THAT(contents(a), ElementsAre(0, 1));
  EXPECT_EQ(kex::statistics().device.peak, 0U);
}

struct Members {
  Ints from, to, unused;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to(i) = from(i) + unused.extent_int(0); }
};

TEST_F(Launch, MovesOnlyWhatUsesLists) {
  const Ints whole = counting("from", 4);
  const Members members{whole.slice(pair(1, 3)), counting("to", 2), counting("unused", 100)};
  launch(kex::device, 2, members, kex::uses(kex::read(whole), kex::overwrite(members.to)));
  EXPECT_THAT(contents(members.to), ElementsAre(101, 102));
  EXPECT_THAT(contents(whole), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(moved(), moves(16, 8));
}

/// Its copy constructor makes temporaries, moves and assignments of handles.
struct Awkward {
  explicit Awkward(const Ints& array) : arrays{array} {}
  Awkward(const Awkward& other) : arrays(other.arrays) {
    const Ints temporary = other.arrays[0];
    arrays.emplace_back();
    arrays.back() = temporary;
  }
  void operator()(std::int64_t i) const { arrays[0](i) += arrays[1](i); }
  std::vector<Ints> arrays;
};

TEST_F(Launch, FindsHandlesHoweverTheFunctorCopiesThem) {
  const Ints a = counting("a", 3);
  add(kex::device, a, 1);
  launch(kex::host, 3, Awkward(a));
  EXPECT_THAT(contents(a), ElementsAre(2, 4, 6));
}

TEST_F(Launch, LetsItsArraysGoWhenItThrows) {
  const Ints a = counting("a", 2), b = counting("b", 2);
  a.prefetch(kex::device);
  const auto fail = [&](const Add& bound) {
    bound(0);
    EXPECT_THAT([&] { contents(a); }, throws<kex::AccessError>("inside"));
    throw std::logic_error("half way");
  };
  EXPECT_THROW(kex::detail::launch_bound("test", kex::detail::place_of("", kex::host),
                                         kex::detail::AllCaptured{}, Add{a, 5}, fail),
               std::logic_error);
  copy(kex::device, b, a);
  EXPECT_THAT(contents(b), ElementsAre(5, 1));
}

TEST_F(Launch, ThreadsWaitForEachOther) {
  const Ints a("a", 64), b("b", 64);
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int t = 0; t < 4; ++t) {
      threads.emplace_back([&, t, stream = new_stream()] {
        for (int round = 0; round < 200; ++round) {
          t == 0 ? add(kex::host, a, 1) : add(stream, a, 1);
          copy(stream, b, a);
        }
        stream.fence();
      });
    }
  }
  EXPECT_THAT(contents(a), Each(800));
  EXPECT_THAT(contents(b), Each(800));
}

TEST_F(Launch, ASteadyLoopNeitherFencesGloballyNorAllocates) {
  const Ints a = counting("a", 1000);
  const auto step = [&] {
    const Ints temporary("temporary", 1000);
    copy(kex::device, temporary, a);
    kex::entrywise(kex::device, a, kex::ops::add, temporary, 1);
    add(kex::host, a, 1);
  };
  step();
  kex::reset_statistics();
  const auto log = record_tools([&] {
    for (int i = 0; i < 20; ++i) step();
  });
  EXPECT_THAT(log.global_fences, testing::IsEmpty());
  EXPECT_EQ(kex::statistics().device.allocations + kex::statistics().host.allocations, 0U);
  EXPECT_EQ(contents(a)[0], 42);
}

TEST_F(Launch, ShowsInKokkosToolsUnderTheArraysLabel) {
  static std::string region;
  const auto log = record_tools([] {
    Kokkos::Tools::Experimental::set_push_region_callback([](const char* name) { region = name; });
    const Ints a = counting("pressure", 4);
    kex::entrywise(kex::device, a, kex::ops::negative, a);
  });
  EXPECT_EQ(region, "pressure");
  EXPECT_THAT(log.allocations, testing::Contains("pressure").Times(two_copies() ? 2 : 1));
  EXPECT_THAT(log.copies, testing::Contains("pressure").Times(two_copies() ? 1 : 0));
}

TEST_F(LaunchDeathTest, AnUnboundHandleStopsTheProgram) {
  const Ints a = counting("a", 4);
  EXPECT_DEATH(a(3) = 1, "not bound.*kex::forall");
  EXPECT_DEATH(a.data(), "not bound.*kex::forall");
  const auto unlisted = [&] {
    launch(kex::device, 4, Add{a, 1}, kex::uses(kex::read_write(a.slice(0))));
    Kokkos::fence();
  };
  EXPECT_DEATH(unlisted(), "not bound");
  const auto reads_its_output = [&] {
    kex::entrywise(kex::device, a, Lookup{a, {}}, a);
    Kokkos::fence();
  };
  EXPECT_DEATH(reads_its_output(), "not bound");
}

}  // namespace
