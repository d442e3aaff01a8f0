// The running kernel, under limits that a forked child sets on itself.

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include <kex/mem_info.hpp>

namespace {

constexpr std::size_t mib = std::size_t{1} << 20;

template <class Check>
bool holds_in_a_child(Check check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

void lower(int resource, std::size_t value) {
  const rlimit limit{value, value};
  setrlimit(resource, &limit);
}

TEST(Process, FreeIsWhatAnRlimitLeavesTheChild) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer's own mappings fail under an rlimit";
#endif
  (void)kex::host_mem_info();
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    EXPECT_TRUE(holds_in_a_child([resource] {
      const kex::Limit kind =
          resource == RLIMIT_AS ? kex::Limit::address_space : kex::Limit::data_segment;
      lower(resource, std::size_t{1} << 46);
      const kex::MemLimit wide = kex::host_mem_info().limits.back();
      lower(resource, wide.capacity - wide.headroom + 128 * mib);
      const kex::MemInfo before = kex::host_mem_info();
      void* volatile all = std::malloc(before.free);
      const bool right = all != nullptr && before.limited_by == kind && before.free > 127 * mib &&
                         kex::host_mem_info().free < mib;
      std::free(all);
      return right;
    })) << resource;
  }
}

TEST(Process, FailureSetsBothValuesToZero) {
  (void)kex::host_mem_info();
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "UBSan needs descriptors of its own";
#endif
  EXPECT_TRUE(holds_in_a_child([] {
    lower(RLIMIT_NOFILE, 0);
    std::size_t free = 1;
    std::size_t total = 1;
    return kex::MemGetInfo<Kokkos::HostSpace>(&free, &total) && free == 0 && total == 0;
  }));
}

TEST(Process, AChildCanAskWhileTheParentsThreadsDo) {
  const std::jthread asker([](const std::stop_token& stop) {
    while (!stop.stop_requested()) (void)kex::host_mem_info();
  });
  for (int i = 0; i < 30; ++i) {
    ASSERT_TRUE(holds_in_a_child([] { return kex::host_mem_info().free > 0; }));
  }
}

}  // namespace
