#include <kex/detail/finalize.hpp>

#include <Kokkos_Core.hpp>
#include <mutex>

namespace kex::detail {

void at_finalize(void (*hook)()) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  Kokkos::push_finalize_hook(hook);
}

}  // namespace kex::detail
