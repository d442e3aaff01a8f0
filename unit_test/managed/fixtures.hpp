#pragma once

#include <cstdlib>
#include <numeric>
#include <tuple>
#include <vector>

#include <kex/forall.hpp>
#include <kex/managed.hpp>

#include "common/late.hpp"
#include "support/spaces.hpp"

namespace kex::test {

using Ints = ManagedArray<int*>;
using DeviceMemory = Kokkos::DefaultExecutionSpace::memory_space;
using std::pair;
using testing::Each;
using testing::ElementsAre;

inline bool two_copies() {
  const char* simulate = std::getenv("KEX_SIMULATE_DEVICE");
  return detail::has_device || (simulate && simulate == std::string("1"));
}

#define KEX_NEEDS_TWO_COPIES() \
  if (!kex::test::two_copies()) GTEST_SKIP() << "needs a GPU or KEX_SIMULATE_DEVICE=1"

/// Bytes to the device and to the host.
using Traffic = pair<std::size_t, std::size_t>;

/// What moves where there are two copies.
inline Traffic moves(std::size_t to_device, std::size_t to_host) {
  return two_copies() ? Traffic{to_device, to_host} : Traffic{};
}

/// What has moved since the last call.
inline Traffic moved() {
  const Statistics now = statistics();
  reset_statistics();
  return {now.bytes_to_device, now.bytes_to_host};
}

class ManagedTest : public testing::Test {
 protected:
  void SetUp() override {
    release_cached_memory();
    reset_statistics();
  }

  void TearDown() override {
    set_device_budget(std::nullopt);
    EXPECT_EQ(statistics().host.current, 0U);
    EXPECT_EQ(statistics().device.current, 0U);
  }
};

/// 0, 1, 2, …, on the host.
inline Ints counting(const std::string& label, int n, const ArrayOptions& options = {}) {
  const Ints array(options, label, n);
  const auto entries = array.overwrite(host);
  std::iota(entries.data(), entries.data() + n, 0);
  return array;
}

template <class Array>
std::vector<int> contents(const Array& array) {
  const auto entries = array.read(host);
  std::vector<int> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = entries(i);
  return values;
}

/// kex::forall, which for a simulated stream has to enqueue the kernel rather than run it.
template <class W, class Functor, class... Uses>
void launch(const W& where, int count, const Functor& functor, const Uses&... uses) {
  if constexpr (std::same_as<W, Late> && !detail::has_device) {
    detail::launch_bound(
        "kex::forall", detail::place_of("", where),
        std::get<sizeof...(Uses)>(std::forward_as_tuple(detail::AllCaptured{}, uses...)), functor,
        [&](const Functor& bound) { enqueue(where, count, bound); });
  } else {
    kex::forall("test", where, count, uses..., functor);
  }
}

struct Add {
  Ints array;
  int amount;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { array(i) += amount; }
};

struct CopyInts {
  Ints to;
  Ints::const_type from;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to[i] = from[i]; }
};

template <class W>
void add(const W& where, const Ints& array, int amount) {
  launch(where, array.extent_int(0), Add{array, amount});
}

template <class W>
void copy(const W& where, const Ints& to, const Ints& from) {
  launch(where, to.extent_int(0), CopyInts{to, from});
}

/// An application's pool: a few blocks of one size, the last one freed being the first one reused.
template <class Space>
class Arena final : public std::pmr::memory_resource {
 public:
  static constexpr std::size_t block = 4096;

  explicit Arena(std::size_t blocks) : memory_("arena", (blocks + 1) * block), blocks_(blocks) {
    char* first = memory_.data() + -reinterpret_cast<std::uintptr_t>(memory_.data()) % block;
    for (std::size_t i = 0; i < blocks; ++i) free_.push_back(first + i * block);
    Kokkos::fence();
  }

  std::size_t used() const { return blocks_ - free_.size(); }

 private:
  void* do_allocate(std::size_t bytes, std::size_t) override {
    if (bytes > block || free_.empty()) throw std::bad_alloc();
    void* data = free_.back();
    free_.pop_back();
    return data;
  }

  void do_deallocate(void* data, std::size_t bytes, std::size_t) override {
    if constexpr (std::same_as<Space, Kokkos::HostSpace>) std::memset(data, 0x55, bytes);
    free_.push_back(data);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Kokkos::View<char*, Space> memory_;
  std::size_t blocks_;
  std::vector<void*> free_;
};

}  // namespace kex::test
