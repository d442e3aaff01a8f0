// The device of a build that has none: host memory, behind whatever stream the caller brings.

#include <Kokkos_Macros.hpp>

#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
#include "platform.hpp"

namespace kex::detail::inline managed {

int own_gpu() { return -1; }

std::byte* allocate_on_device(Space, std::size_t bytes) { return allocate_on_host(bytes); }
void free_on_device(std::byte* data, std::size_t bytes) { free_on_host(data, bytes); }
bool reachable(Side, const void*) { return true; }
bool pin_pages(std::byte*, std::size_t) { return false; }
void unpin_pages(std::byte*) {}

void enqueue(const WorkStream& stream, const Transfer& transfer) {
  stream.submit([transfer] { run_on_host(transfer); });
}

void attach(const WorkStream&, std::byte*, bool) {}
void migrate(const WorkStream&, std::byte*, std::size_t, Side) {}

Courier::Courier() : stream_{.side = Side::device} {}
Courier::~Courier() = default;
void Courier::destroy_streams() {}

}  // namespace kex::detail::inline managed
#endif
