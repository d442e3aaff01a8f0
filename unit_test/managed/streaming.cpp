// Entrywise calls that exceed the device's budget.

#include "fixtures.hpp"

namespace {

using namespace kex::test;
namespace ops = kex::ops;
using Kokkos::ALL;

class Streaming : public ManagedTest {
 protected:
  static constexpr int n = 100'003;
  static constexpr std::size_t bytes = n * sizeof(int), budget = 40'000;

  void SetUp() override {
    KEX_NEEDS_TWO_COPIES();
    ManagedTest::SetUp();
    kex::set_device_budget(budget);
  }

  static void expect_streamed(std::size_t calls) {
    EXPECT_EQ(kex::statistics().streamed_calls, calls);
    EXPECT_LE(kex::statistics().device.peak, budget);
  }

  static void expect_line(const Ints& array, int first, int slope) {
    const std::vector<int> values = contents(array);
    for (int i = 0; i < std::ssize(values); ++i) ASSERT_EQ(values[i], first + slope * i) << i;
  }
};

TEST_F(Streaming, MovesEachEntryOnceAndWorksInPlace) {
  const Ints x = counting("x", n), y("y", n), idle("idle", 9000);
  add(kex::device, idle, 1);
  kex::entrywise(kex::device, y, ops::add, x, x);
  expect_streamed(1);
  EXPECT_EQ(moved(), moves(bytes, bytes + 9000 * sizeof(int)));
  kex::entrywise(kex::device, y, ops::add, y, x);
  expect_line(y, 0, 3);
  EXPECT_THAT(contents(idle), Each(1));
}

TEST_F(Streaming, ReadsAShiftedInputFirst) {
  const Ints a = counting("a", n);
  kex::entrywise(kex::device, a.slice(pair(1, n)), ops::add, a.slice(pair(0, n - 1)), 1);
  expect_streamed(1);
  expect_line(a, 0, 1);
}

TEST_F(Streaming, ReducesToAValueOrToAnArray) {
  const Ints x = counting("x", n);
  const kex::ManagedArray<std::int64_t> result("result");
  constexpr std::int64_t initial = 7, sum = initial + std::int64_t{n} * (n - 1) / 2;
  EXPECT_EQ(kex::entrywise_reduce(kex::device, ops::add, initial, ops::identity, x), sum);
  kex::entrywise_reduce(kex::device, kex::outputs(result), ops::add, initial, ops::identity, x);
  EXPECT_EQ(result.read(kex::host)(), sum);
  const Ints none = x.slice(pair(3, 3));
  kex::entrywise_reduce(kex::device, kex::outputs(result), ops::add, initial, ops::identity, none);
  EXPECT_EQ(result.read(kex::host)(), initial);
  expect_streamed(3);
}

TEST_F(Streaming, CutsSlicesLayoutsBroadcastsAndViewsAlike) {
  constexpr int rows = 7, columns = 5000;  // one row is more than a chunk
  const kex::ManagedArray<int**, Kokkos::LayoutLeft> left("left", rows, columns);
  const kex::ManagedArray<int***, Kokkos::LayoutRight> right("right", rows + 1, 2, columns);
  const Kokkos::View<int**> view("view", rows, columns);
  const Ints row = counting("row", columns);
  {
    const auto entries = left.overwrite(kex::host);
    std::iota(entries.data(), entries.data() + entries.size(), 0);
  }
  kex::entrywise(kex::device, view, ops::add, left, kex::broadcast(row));
  kex::entrywise(kex::device, right.slice(pair(1, rows + 1), 1, ALL), ops::add, view, left);
  expect_streamed(2);
  const auto result = right.read(kex::host);
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i < rows; ++i) ASSERT_EQ(result(i + 1, 1, j), 2 * (i + rows * j) + j);
    ASSERT_EQ(result(0, 1, j) | result(1, 0, j), 0);
  }
}

struct AddFirst {
  Ints::const_type table;
  KOKKOS_FUNCTION int operator()(int value) const { return value + table(0); }
};

TEST_F(Streaming, WhatCannotBeCutUpIsRefusedWithTheDataIntact) {
  const Ints a = counting("a", n);
  EXPECT_THAT([&] { add(kex::device, a, 1); }, throws<kex::OutOfMemory>("kex::forall", "budget"));
  EXPECT_THROW(kex::entrywise(kex::device, a, AddFirst{Ints("table", 1)}, a), kex::OutOfMemory);
  kex::set_device_budget(100);
  EXPECT_THROW(kex::entrywise(kex::device, a, ops::add, a, 1), kex::OutOfMemory);
  expect_streamed(0);
  expect_line(a, 0, 1);
}

}  // namespace
