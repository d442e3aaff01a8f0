#include <Kokkos_Macros.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#include <string>

#include <kex/detail/gpu_runtime.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda.h>
#endif

namespace kex::detail::gpu {

void fail(Status status, const char* what) {
  throw Error(std::string("kex: ") + what + " failed: " + KEX_GPU(GetErrorString)(status));
}

void DeviceScope::restore() const noexcept {
#ifdef KOKKOS_ENABLE_CUDA
  // Selecting a GPU that this process has not used would make a context on another rank's device.
  CUdevice previous{};
  unsigned flags = 0;
  int in_use = 1;
  if (cuDeviceGet(&previous, previous_) == CUDA_SUCCESS) {
    cuDevicePrimaryCtxGetState(previous, &flags, &in_use);
  }
  if (in_use == 0) return;
#endif
  worked(KEX_GPU(SetDevice)(previous_));
}

}  // namespace kex::detail::gpu
#endif
