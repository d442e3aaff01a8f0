#include <cstdint>
#include <thread>

#include <kex/kokkos_experimental.hpp>

#include "support/spaces.hpp"

namespace {

using kex::Limit;
using kex::MemInfo;
using testing::HasSubstr;

constexpr std::size_t mib = std::size_t{1} << 20;

template <class Space>
constexpr bool is_host =
    Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename Space::memory_space>::accessible;

/// `free` and `total` are the least of the limits, and the limits are those of the right side.
void expect_consistent(const MemInfo& info, bool host) {
  SCOPED_TRACE(testing::PrintToString(info));
  ASSERT_FALSE(info.limits.empty());
  const auto binding = std::ranges::min(info.limits, {}, &kex::MemLimit::headroom);
  EXPECT_EQ(info.free, binding.headroom);
  EXPECT_EQ(info.limited_by, binding.kind);
  EXPECT_EQ(info.total, std::ranges::min(info.limits, {}, &kex::MemLimit::capacity).capacity);
  EXPECT_GT(info.free, 0U);
  EXPECT_LT(info.free, info.total);
  EXPECT_EQ(std::ranges::count(info.limits, Limit::gpu, &kex::MemLimit::kind), host ? 0 : 1);
}

KEX_SPACE_SUITE(Spaces);

TYPED_TEST(Spaces, EverySpellingGivesTheSameMemory) {
  using Memory = typename TypeParam::memory_space;
  const std::size_t total = kex::mem_info<Memory>().total;
  for (const MemInfo& info :
       {kex::mem_info<TypeParam>(), kex::mem_info<Memory>(),
        kex::mem_info<Kokkos::Device<TypeParam, Memory>>(), kex::mem_info(TypeParam())}) {
    expect_consistent(info, is_host<TypeParam>);
    EXPECT_EQ(info.total, total);
  }
}

TYPED_TEST(Spaces, CanAllocateWhatFitsAndNoMore) {
  EXPECT_TRUE(kex::can_allocate<TypeParam>(0));
  EXPECT_TRUE(kex::can_allocate(TypeParam(), mib));
  EXPECT_FALSE(kex::can_allocate(TypeParam(), kex::mem_info<TypeParam>().total));
  EXPECT_FALSE(kex::can_allocate<TypeParam>(SIZE_MAX));
}

TYPED_TEST(Spaces, MemGetInfoHasCudasShape) {
  std::size_t free = 0;
  std::size_t total = 0;
  EXPECT_FALSE(Kokkos::Experimental::MemGetInfo<TypeParam>(&free, &total));
  EXPECT_EQ(total, kex::mem_info<TypeParam>().total);
  EXPECT_GT(free, 0U);
  EXPECT_LT(free, total);
  EXPECT_EQ(kex::MemGetInfo<TypeParam>(nullptr, &total), std::errc::invalid_argument);
  EXPECT_EQ(total, 0U);
}

TYPED_TEST(Spaces, AnyThreadMayAsk) {
  std::vector<std::size_t> totals(8);
  std::vector<std::thread> threads;
  threads.reserve(totals.size());
  for (std::size_t& total : totals) {
    threads.emplace_back([&total] {
      for (int i = 0; i < 20; ++i) total = kex::mem_info<TypeParam>().total;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(totals, testing::Each(kex::mem_info<TypeParam>().total));
}

TEST(Where, TagsAndAnySpacePickTheirSide) {
  constexpr bool device_is_host = is_host<Kokkos::DefaultExecutionSpace>;
  expect_consistent(kex::mem_info(kex::host), true);
  expect_consistent(kex::mem_info(kex::AnySpace(kex::host)), true);
  expect_consistent(kex::mem_info(kex::device), device_is_host);
  expect_consistent(kex::mem_info(kex::AnySpace()), device_is_host);
  expect_consistent(kex::mem_info(), device_is_host);
}

TEST(Where, SharedSpacesHaveTheHostsHeadroom) {
  const MemInfo pinned = kex::mem_info<Kokkos::SharedHostPinnedSpace>();
  expect_consistent(pinned, true);
  EXPECT_FALSE(pinned.device);
  const MemInfo managed = kex::mem_info<Kokkos::SharedSpace>();
  expect_consistent(managed, true);
  EXPECT_EQ(managed.total, kex::host_mem_info().total);
  EXPECT_EQ(managed.device.has_value(), kex::detail::has_device);
}

#ifdef KEX_HAS_GPU_RUNTIME
namespace gpu = kex::detail::gpu;
using Bytes = Kokkos::View<char*, gpu::Exec::memory_space>;

TEST(Gpu, AViewOfAllThatIsFreeCanBeAllocatedAndWritten) {
  const Bytes all("all", kex::mem_info<gpu::Exec>().free);
  Kokkos::deep_copy(all, 7);
  char last = 0;
  Kokkos::deep_copy(last, Kokkos::subview(all, all.size() - 1));
  EXPECT_EQ(last, 7);
  EXPECT_LT(kex::mem_info<gpu::Exec>().free, 64 * mib);
}

TEST(Gpu, FreeFallsByWhatWasAllocated) {
  const auto spare = [] {
    const MemInfo info = kex::mem_info<gpu::Exec>();
    return static_cast<double>(info.free + info.pool_unused);
  };
  const double before = spare();
  const Bytes gigabyte(Kokkos::view_alloc(Kokkos::WithoutInitializing, "gigabyte"), 1024 * mib);
  EXPECT_NEAR(before - spare(), 1024.0 * mib, 4.0 * mib);
}

TEST(Gpu, IdlePoolMemoryIsReportedApart) {
  const gpu::Stream stream = gpu::stream_of(gpu::Exec());
  const MemInfo before = kex::mem_info<gpu::Exec>();
  void* block = nullptr;
  gpu::check(KEX_GPU(MallocAsync)(&block, before.pool_unused + 256 * mib, stream), "allocating");
  gpu::check(KEX_GPU(FreeAsync)(block, stream), "freeing");
  const MemInfo after = kex::mem_info<gpu::Exec>();
  gpu::check(KEX_GPU(StreamSynchronize)(stream), "waiting");
  EXPECT_GE(after.pool_unused, 256 * mib);
  EXPECT_LE(after.free, before.free - 224 * mib);
  EXPECT_THAT(testing::PrintToString(after), HasSubstr("stream-ordered pool"));
}

TEST(Gpu, AnInstanceAnswersForItsOwnDevice) {
  int count = 0;
  gpu::check(KEX_GPU(GetDeviceCount)(&count), "counting");
  if (count < 2) GTEST_SKIP() << "needs two GPUs";
  const int first = gpu::device_of(gpu::Exec());
  gpu::Stream stream{};
  {
    const gpu::DeviceScope second((first + 1) % count);
    gpu::check(KEX_GPU(StreamCreate)(&stream), "creating a stream");
  }
  {
    const gpu::Exec other(stream);
    gpu::check(KEX_GPU(SetDevice)(first), "selecting");
    EXPECT_NE(kex::mem_info(other).limits.back().id, kex::mem_info<gpu::Exec>().limits.back().id);
    (void)kex::mem_info(other);
    int current = -1;
    gpu::check(KEX_GPU(GetDevice)(&current), "reading the device");
    EXPECT_EQ(current, first);
  }
  gpu::check(KEX_GPU(StreamDestroy)(stream), "destroying the stream");
}
#endif

TEST(Report, PrintsThisMachine) {
  EXPECT_THAT(testing::PrintToString(kex::mem_info(kex::host)), HasSubstr("machine"));
}

}  // namespace
