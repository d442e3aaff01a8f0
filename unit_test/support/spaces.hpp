#pragma once

#include <gmock/gmock.h>

#include <Kokkos_Core.hpp>
#include <string>
#include <type_traits>

namespace kex::test {

/// Every enabled execution space: Kokkos allows one device, one threaded host space and Serial.
template <class Device, class Host, class Serial>
using Distinct = std::conditional_t<
    std::is_same_v<Device, Serial>, testing::Types<Serial>,
    std::conditional_t<std::is_same_v<Device, Host> || std::is_same_v<Host, Serial>,
                       testing::Types<Device, Serial>, testing::Types<Device, Host, Serial>>>;

using Spaces = Distinct<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace,
#ifdef KOKKOS_ENABLE_SERIAL
                        Kokkos::Serial
#else
                        Kokkos::DefaultHostExecutionSpace
#endif
                        >;

struct SpaceName {
  template <class Exec>
  static std::string GetName(int) {
    return Exec::name();
  }
};

/// Matches a callable that throws an E whose message contains every one of `parts`.
template <class E, class... Parts>
auto throws(const Parts&... parts) {
  return testing::ThrowsMessage<E>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace kex::test

/// Declares a suite whose TYPED_TESTs run on every enabled execution space, as `TypeParam`.
#define KEX_SPACE_SUITE(Suite)           \
  template <class Exec>                  \
  class Suite : public testing::Test {}; \
  TYPED_TEST_SUITE(Suite, kex::test::Spaces, kex::test::SpaceName)
