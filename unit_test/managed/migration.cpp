// Borrowing, and copies to and from other containers.

#include <Kokkos_DualView.hpp>

#include "fixtures.hpp"

namespace {

using namespace kex::test;
using kex::AccessError;
using DeviceInts = Kokkos::View<int*>;

using Borrow = ManagedTest;
using DeepCopy = ManagedTest;

template <class View>
int last_of(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view)(view.size() - 1);
}

TEST_F(Borrow, AViewIsCurrentAgainWhenTheLastHandleGoes) {
  const Kokkos::View<int*, Kokkos::DefaultExecutionSpace::array_layout, Kokkos::HostSpace> on_host(
      "on_host", 4);
  const DeviceInts on_device("on_device", 4);
  const Late stream = new_stream();
  {
    const Ints a = kex::borrow(on_host), b = kex::borrow(on_device);
    EXPECT_EQ(b.label(), "on_device");
    EXPECT_EQ(b.read(kex::device).data(), on_device.data());
    stall(stream);
    add(stream, a, 1);
    add(kex::host, b, 2);
  }
  EXPECT_EQ(on_host(3), 1);
  EXPECT_EQ(last_of(on_device), 2);
}

TEST_F(Borrow, OldCodeUsesItsOwnViewsInsideAccesses) {
  const DeviceInts on_device("on_device", 4);
  const auto on_host = Kokkos::create_mirror(on_device);
  Kokkos::deep_copy(on_device, 3);
  {
    const Ints a = kex::borrow(on_host, on_device, kex::device);
    kex::set_device_budget(0);
    a.evict();
    auto access = a.read_write(kex::host);
    on_host(3) += 1;
    access.release();
    add(kex::device, a, 1);
    EXPECT_EQ(kex::statistics().evictions, 0U);
    EXPECT_THAT([&] { a.resize(5); }, throws<AccessError>("borrowed"));
  }
  EXPECT_EQ(on_host(3), 5);
  EXPECT_EQ(last_of(on_device), 5);
}

TEST_F(Borrow, ADualViewKeepsItsChangesAndComesBackInSync) {
  Kokkos::DualView<int*> dual("dual", 4);
  dual.view_host()(3) = 7;
  dual.modify_host();
  add(kex::device, kex::borrow(dual), 1);
  EXPECT_FALSE(dual.need_sync_host() || dual.need_sync_device());
  EXPECT_EQ(dual.view_host()(3), 8);
  EXPECT_EQ(last_of(dual.view_device()), 8);
}

TEST_F(Borrow, KeepsItsViewAliveAndRefusesASecondLoan) {
  DeviceInts view("view", 8);
  const auto part = [&](int begin, int end) { return Kokkos::subview(view, pair(begin, end)); };
  auto middle = kex::borrow(part(2, 6));
  EXPECT_EQ(view.use_count(), 2);
  EXPECT_THAT([&] { kex::borrow(view); }, throws<AccessError>("already borrowed", "\"view\""));
  EXPECT_THROW(kex::borrow(part(5, 8)), AccessError);
  EXPECT_NO_THROW(kex::borrow(part(6, 8)));
  middle = {};
  EXPECT_NO_THROW(kex::borrow(view));
  const Kokkos::View<int**, Kokkos::LayoutLeft> matrix("matrix", 4, 4);
  EXPECT_THAT([&] { kex::borrow(Kokkos::subview(matrix, pair(0, 2), Kokkos::ALL)); },
              throws<kex::ShapeError>("\"matrix\"", "gaps"));
}

TEST_F(DeepCopy, HasFinishedWithARangeOnReturn) {
  const Ints a("a", 3);
  std::vector values{1, 2, 3};
  kex::deep_copy(kex::device, a, values);
  values = {0, 0, 0};
  add(kex::device, a, 1);
  kex::deep_copy(kex::AnySpace(kex::device), std::span(values), a);
  EXPECT_THAT(values, ElementsAre(2, 3, 4));
  EXPECT_THAT([&] { kex::deep_copy(kex::host, a, std::array{1, 2}); },
              throws<kex::ShapeError>("kex::deep_copy", "\"a\" is 3", "is 2"));
}

TEST_F(DeepCopy, ConvertsLayoutsAcrossSides) {
  const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> start("start", 3, 5);
  const Kokkos::View<int**, Kokkos::LayoutLeft> on_device("on_device", 3, 5);
  const kex::ManagedArray<int**, Kokkos::LayoutRight> right("right", 3, 5);
  const kex::ManagedArray<int**, Kokkos::LayoutLeft> left("left", 3, 5);
  std::iota(start.data(), start.data() + start.size(), 0);
  kex::deep_copy(kex::device, on_device, start);
  kex::deep_copy(kex::host, right, on_device);
  kex::deep_copy(kex::device, left, right);
  EXPECT_THAT(contents(left.slice(1, Kokkos::ALL)), ElementsAre(5, 6, 7, 8, 9));
}

struct Particle {
  float mass;
  char kind[3];
};

TEST_F(DeepCopy, FillsAndCopiesAnyTriviallyCopyableType) {
  const kex::ManagedArray<Particle*> a("a", 5), b("b", 5);
  kex::deep_copy(kex::device, a, Particle{2, "pi"});
  kex::deep_copy(kex::device, b, a);
  EXPECT_STREQ(b.read(kex::host)(4).kind, "pi");
}

}  // namespace
