#include <kex/where.hpp>

#include <string>

namespace kex::detail {

void require_kokkos(std::string_view call) {
  if (Kokkos::is_finalized()) {
    throw Error(std::string(call) + ": called after Kokkos::finalize; move it before that");
  }
  if (!Kokkos::is_initialized()) {
    throw Error(std::string(call) + ": call Kokkos::initialize first");
  }
}

}  // namespace kex::detail
