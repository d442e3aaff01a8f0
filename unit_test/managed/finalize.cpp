// Handles before Kokkos::initialize and after Kokkos::finalize, hence a program of its own.

#include <csignal>

#include "fixtures.hpp"

namespace {

using namespace kex::test;

Ints global;

volatile std::sig_atomic_t faults = 0;
void count_fault(int) { faults = faults + 1; }

TEST(Lifetime, HandlesOutliveKokkos) {
  EXPECT_THAT([] { Ints("early", 1); }, throws<kex::Error>("Kokkos::initialize"));
  std::array<int, 4> owned{};
  using Unmanaged = Kokkos::View<int*, Ints::array_layout, Kokkos::HostSpace>;

  std::signal(SIGSEGV, count_fault);
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
  global = counting("global", 4, {.host = std::make_shared<Arena<Kokkos::HostSpace>>(1)});
  const Ints slice = global.slice(pair(1, 3));
  const Ints borrowed =
      kex::borrow(Unmanaged(owned.data(), 4), Kokkos::View<int*>("d", 4), kex::host);
  add(kex::device, borrowed, 7);
  auto access = slice.read_write(new_stream());
  access.wait();
  std::raise(SIGSEGV);
  Kokkos::finalize();

  // The application's handler gets its signals throughout, and is in place again afterwards.
  EXPECT_EQ(faults, 1);
  EXPECT_EQ(std::signal(SIGSEGV, SIG_DFL), &count_fault);
  EXPECT_THAT(owned, Each(7));
  const kex::Statistics left = kex::statistics();
  EXPECT_EQ(left.host.current + left.host.cached + left.device.current + left.device.cached, 0U);
  const auto too_late = throws<kex::Error>("Kokkos::finalize");
  EXPECT_THAT([&] { contents(slice); }, too_late);
  EXPECT_THAT([&] { global.resize(2); }, too_late);
  EXPECT_THAT([&] { access.data(); }, too_late);
  EXPECT_THAT([] { Ints("late", 1); }, too_late);
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
