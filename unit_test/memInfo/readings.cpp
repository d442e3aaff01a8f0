#include "src/readings.hpp"

#include <gmock/gmock.h>

namespace {

using namespace kex;
using namespace kex::detail;

constexpr std::size_t gib = 1024 * mib;

MemInfo on_gpu(GpuMemory memory, std::size_t host_free) {
  return gpu_report({8 * gib, 10 * gib, gib, "id", memory}, [&] {
    MemInfo info;
    add_limit(info, {Limit::cgroup, host_free, 64 * gib, SharedBy::cgroup, "/job"});
    return info;
  });
}

TEST(GpuReport, ADiscreteGpuIgnoresTheHostAndItsPool) {
  const MemInfo info = on_gpu(GpuMemory::own, gib);
  EXPECT_THAT(info.limits, testing::ElementsAre(MemLimit{Limit::gpu, 8 * gib - 64 * mib, 10 * gib,
                                                         SharedBy::gpu, "id"}));
  EXPECT_EQ(info.free, 8 * gib - 64 * mib);
  EXPECT_EQ(info.pool_unused, gib);
}

TEST(GpuReport, AnApuIsBoundByBoth) {
  EXPECT_EQ(on_gpu(GpuMemory::within_hosts, gib).free, gib);
  EXPECT_EQ(on_gpu(GpuMemory::within_hosts, 32 * gib).limited_by, Limit::gpu);
}

TEST(GpuReport, ManagedMemoryIsTheHostsWithTheGpuBeside) {
  const MemInfo info = on_gpu(GpuMemory::hosts, 32 * gib);
  EXPECT_EQ(info.free, 32 * gib);
  EXPECT_EQ(info.total, 64 * gib);
  EXPECT_EQ(info.device.value_or(MemLimit()).capacity, 10 * gib);
}

TEST(GpuReport, WritesTheUuid) {
  const char bytes[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, '\xff'};
  EXPECT_EQ(format_uuid(bytes), "00010203-0405-0607-0809-0a0b0c0d0eff");
}

TEST(WindowsReport, TakesTheLeastOfAllLimits) {
  WindowsReading reading{{8 * gib, 16 * gib}, {12 * gib, 20 * gib}, {100 * gib, 128 * gib}};
  EXPECT_EQ(windows_report(reading).free, touchable(8 * gib));
  reading.commit.available = 6 * gib;
  EXPECT_EQ(windows_report(reading).limited_by, Limit::commit);
  reading.address_space.available = 5 * gib;
  EXPECT_EQ(windows_report(reading).limited_by, Limit::address_space);

  reading.process_limit = 4 * gib;
  reading.process_usage = gib;
  EXPECT_EQ(windows_report(reading).free, touchable(3 * gib));
  reading.job_limit = 8 * gib;
  reading.job_usage = 6 * gib;
  reading.job_peak = 7 * gib;
  EXPECT_EQ(windows_report(reading).free, touchable(2 * gib));
  EXPECT_EQ(windows_report(reading).total, 4 * gib);
  EXPECT_THAT(windows_report(reading).notes, testing::IsEmpty());

  reading.job_usage = 0;
  EXPECT_EQ(windows_report(reading).free, touchable(gib));
  EXPECT_THAT(windows_report(reading).notes, testing::ElementsAre(testing::HasSubstr("peak")));
}

}  // namespace
