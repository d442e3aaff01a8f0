// Before Kokkos::initialize and after finalize, the host answers and a GPU is an error.

#include <iostream>

#include <kex/mem_info.hpp>

namespace {

bool behaves(std::string_view advice) {
  if (!kex::can_allocate(kex::host, 1)) return false;
  std::size_t free = 1;
  std::size_t total = 1;
  const std::error_code code = kex::MemGetInfo(&free, &total);
  if (!kex::detail::has_device) return !code && free > 1;
  try {
    (void)kex::mem_info(kex::device);
  } catch (const kex::Error& error) {
    std::cout << error.what() << '\n';
    return code && free == 0 && total == 0 &&
           std::string_view(error.what()).find(advice) != std::string_view::npos;
  }
  return false;
}

}  // namespace

int main() {
  const bool before = behaves("Kokkos::initialize");
  {
    const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  }
  return before && behaves("Kokkos::finalize") ? 0 : 1;
}
