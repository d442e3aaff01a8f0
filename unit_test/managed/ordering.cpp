// Order between streams and the host, on streams whose work completes late.

#include "fixtures.hpp"

namespace {

using namespace kex::test;

class Ordering : public ManagedTest {
 protected:
  // Allocating, pinning and loading a kernel may all wait for a GPU, which would hide a race.
  void SetUp() override {
    ManagedTest::SetUp();
    a = counting("a", 4);
    b = counting("b", 4);
    add(first, a, 0);
    copy(first, b, a);
    add(kex::host, a, 0);
    add(kex::host, b, 0);
    stall(first);
  }

  void TearDown() override {
    a = b = {};
    ManagedTest::TearDown();
  }

  Late first = new_stream(), second = new_stream();
  Ints a, b;
};

struct Mark {
  Ints array;
  int* ran;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { *ran = array(i) = 1; }
};

TEST_F(Ordering, TheHostWaitsForAKernelEvenWhenNothingMoves) {
  const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> ran("ran");
  launch(first, 1, Mark{a.slice(pair(0, 1)), ran.data()});
  KEX_EXPECT_BUSY(first);
  EXPECT_EQ(a.slice(3).read(kex::host)(), 3);
  EXPECT_EQ(std::exchange(ran(), 0), 1);
  stall(first);
  launch(first, 1, Mark{a, ran.data()});
  const auto entries = a.overwrite(kex::host);
  EXPECT_EQ(ran(), 1);
}

TEST_F(Ordering, TheHostWritesOnlyAfterAnUploadHasRead) {
  copy(first, b, a);
  add(kex::host, a, 10);
  EXPECT_THAT(contents(b), ElementsAre(0, 1, 2, 3));
}

TEST_F(Ordering, TheHostDoesNotWaitForOtherArraysOrForReaders) {
  add(second, a, 1);
  add(first, b, 1);
  EXPECT_THAT(contents(a), ElementsAre(1, 2, 3, 4));
  copy(first, b, a);
  EXPECT_THAT(contents(a), ElementsAre(1, 2, 3, 4));
  KEX_EXPECT_BUSY(first);
}

TEST_F(Ordering, ASecondStreamFollowsTheFirstOnesUpload) {
  KEX_NEEDS_TWO_COPIES();
  add(kex::host, a, 10);
  const auto open = a.read(first);
  copy(second, b, a);
  KEX_EXPECT_BUSY(first);
  EXPECT_THAT(contents(b), ElementsAre(10, 11, 12, 13));
}

TEST_F(Ordering, AWriterFollowsReadersOnManyStreams) {
  std::vector<Ints> copies;
  for (int i = 0; i < 80; ++i) {
    const Late stream = new_stream();
    stall(stream, 100'000);
    copy(stream, copies.emplace_back("copy", 4), a);
  }
  add(second, a, 10);
  second.fence();
  for (const Ints& each : copies) EXPECT_THAT(contents(each), ElementsAre(0, 1, 2, 3));
}

TEST_F(Ordering, WaitMakesAStreamsDataReadyForOtherCode) {
  add(first, a, 10);
  const auto access = a.read(second);
  KEX_EXPECT_BUSY(first);
  access.wait();
  const auto seen = Kokkos::create_mirror(access.view());
  Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), seen, access.view());
  Kokkos::DefaultExecutionSpace().fence();
  EXPECT_EQ(seen(3), 13);
}

TEST_F(Ordering, ABlockIsReusedOnlyAfterItsKernel) {
  // Large enough to have a segment each, so that the next array must take a block that is busy.
  constexpr int n = 1 << 19;
  std::vector<const int*> addresses;
  std::vector<Ints> arrays;
  addresses.reserve(4);
  for (int i = 0; i < 4; ++i) {
    addresses.push_back(arrays.emplace_back("gone", n).read(first).data());
  }
  stall(first);
  for (const Ints& array : arrays) add(first, array, 1);
  copy(first, b, arrays[0].slice(pair(0, 4)));
  arrays.clear();
  const Ints next("next", n);
  add(second, next, 5);
  KEX_EXPECT_BUSY(first);
  EXPECT_THAT(addresses, testing::Contains(next.read(second).data()));
  second.fence();
  EXPECT_THAT(contents(b), Each(1));
  EXPECT_THAT(contents(next.slice(pair(0, 4))), Each(5));
}

TEST_F(Ordering, AResourceGetsItsMemoryBackOnlyAfterTheKernel) {
  const auto arena = std::make_shared<Arena<DeviceMemory>>(1);
  const kex::ArrayOptions options{.host = two_copies() ? nullptr : arena, .device = arena};
  stall(first);
  add(first, Ints(options, "gone", 4), 1);
  KEX_EXPECT_BUSY(first);
  if (!kex::detail::has_device) {
    EXPECT_EQ(arena->used(), 1U);
  }
  const Ints next(options, "next", 4);
  add(second, next, 5);
  first.fence();
  EXPECT_THAT(contents(next), Each(5));
}

TEST_F(Ordering, ArraysAndPoolsOutliveAStream) {
  for (int round = 0; round < 3; ++round) {
    const Late stream = new_stream();
    const Ints temporary("temporary", 4);
    stall(stream);
    copy(stream, temporary, a);
    add(stream, temporary, 1);
    copy(stream, a, temporary);
  }
  a.read_write(new_stream()).release();
  EXPECT_THAT(contents(a), ElementsAre(3, 4, 5, 6));
}

TEST_F(Ordering, APrefetchStartsTheMoveAndReturns) {
  a.prefetch(first);
  KEX_EXPECT_BUSY(first);
  moved();
  add(second, a, 1);
  a.prefetch(kex::host);
  EXPECT_EQ(moved(), moves(0, 16));
  EXPECT_THAT(contents(a), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(moved(), moves(0, 0));
}

TEST_F(Ordering, UnifiedStorageHasOneAddressAndTheSameOrder) {
  const Ints u = counting("u", 4, {.storage = kex::Storage::unified});
  EXPECT_EQ(u.read(kex::host).data(), u.read(first).data());
  moved();
  stall(first);
  add(first, u, 1);
  add(second, u, 1);
  u.resize(5);
  add(kex::host, u, 1);
  EXPECT_THAT(contents(u), ElementsAre(3, 4, 5, 6, 1));
  EXPECT_EQ(moved(), Traffic());
}

}  // namespace
