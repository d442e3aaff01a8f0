#include <kex/wait_for.hpp>

#include "common/late.hpp"
#include "support/spaces.hpp"
#include "support/tools_log.hpp"

namespace {

using namespace kex::test;

struct Assign {
  int* to;
  const int* from;
  KOKKOS_FUNCTION void operator()(int) const { *to = *from; }
};

class WaitFor : public testing::Test {
 protected:
  void SetUp() override {
    cells(0) = 7;
    stall(producer);
    enqueue(producer, 1, Assign{&cells(1), &cells(0)});
  }
  void TearDown() override { producer.fence(); }

  Kokkos::View<int[3], Kokkos::SharedHostPinnedSpace> cells{"cells"};
  Late producer = new_stream(), consumer = new_stream();
};

TEST_F(WaitFor, OrdersTwoStreamsWithoutStoppingTheHost) {
  const auto log = record_tools([&] { kex::wait_for(consumer, producer); });
  KEX_EXPECT_BUSY(producer);
  EXPECT_THAT(log.fences, testing::IsEmpty());
  EXPECT_THAT(log.global_fences, testing::IsEmpty());
  enqueue(consumer, 1, Assign{&cells(2), &cells(1)});
  consumer.fence();
  EXPECT_EQ(cells(2), 7);
}

TEST_F(WaitFor, MakesTheHostWaitForTheProducerAlone) {
  stall(consumer);
  kex::wait_for(kex::AnySpace(kex::host), producer);
  EXPECT_EQ(cells(1), 7);
  KEX_EXPECT_BUSY(consumer);
}

TEST_F(WaitFor, FencesAHostProducer) {
  const auto log = record_tools([&] { kex::wait_for(consumer, kex::host); });
  EXPECT_EQ(log.fences.size(), 1U);
  EXPECT_THAT(log.global_fences, testing::IsEmpty());
}

}  // namespace
