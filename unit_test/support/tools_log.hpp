#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace kex::test {

/// What Kokkos Tools saw.
struct ToolsLog {
  struct Event {
    std::string label;
    std::uint32_t instance;  ///< as Kokkos::Tools::Experimental::device_id gives it
  };
  std::vector<Event> kernels;
  std::vector<Event> fences;
  std::vector<std::string> global_fences;
  std::vector<std::string> allocations;
  std::vector<std::string> copies;  ///< the destinations' labels
};

/// Runs `action` with Kokkos Tools listening.
template <class Action>
ToolsLog record_tools(const Action& action) {
  namespace tools = Kokkos::Tools::Experimental;
  static ToolsLog log;
  static std::mutex mutex;
  log = {};
  const auto kernel = [](const char* label, std::uint32_t instance, std::uint64_t*) {
    const std::scoped_lock lock(mutex);
    log.kernels.push_back({label, instance});
  };
  struct Restore {
    tools::EventSet before = tools::get_callbacks();
    ~Restore() { tools::set_callbacks(before); }
  } const restore;
  tools::set_begin_parallel_for_callback(kernel);
  tools::set_begin_parallel_reduce_callback(kernel);
  tools::set_begin_parallel_scan_callback(kernel);
  tools::set_begin_fence_callback([](const char* label, std::uint32_t instance, std::uint64_t*) {
    const std::scoped_lock lock(mutex);
    // Kokkos fences for any tool's sake; those fences are not the program's.
    if (std::string_view(label).starts_with("Kokkos::Tools::")) return;
    const auto global = tools::int_for_synchronization_reason(
        tools::SpecialSynchronizationCases::GlobalDeviceSynchronization);
    if (tools::identifier_from_devid(instance).instance_id == global) {
      log.global_fences.emplace_back(label);
    } else {
      log.fences.push_back({label, instance});
    }
  });
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
        const std::scoped_lock lock(mutex);
        log.allocations.emplace_back(label);
      });
  tools::set_begin_deep_copy_callback([](Kokkos::Tools::SpaceHandle, const char* label, const void*,
                                         Kokkos::Tools::SpaceHandle, const char*, const void*,
                                         std::uint64_t) {
    const std::scoped_lock lock(mutex);
    log.copies.emplace_back(label);
  });
  action();
  return log;
}

}  // namespace kex::test
