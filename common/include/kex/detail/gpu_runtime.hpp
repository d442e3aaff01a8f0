#pragma once

// CUDA's and HIP's runtimes under one spelling: KEX_GPU(Malloc) is cudaMalloc or hipMalloc.

#include <Kokkos_Core.hpp>
#include <string>

#include <kex/error.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#define KEX_HAS_GPU_RUNTIME
#define KEX_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define KEX_HAS_GPU_RUNTIME
#define KEX_GPU(name) hip##name
#endif

#ifdef KEX_HAS_GPU_RUNTIME
namespace kex::detail::gpu {

using Stream = KEX_GPU(Stream_t);
using Status = KEX_GPU(Error_t);

#ifdef KOKKOS_ENABLE_CUDA
using Exec = Kokkos::Cuda;
inline Stream stream_of(const Exec& exec) { return exec.cuda_stream(); }
inline int device_of(const Exec& exec) { return exec.cuda_device(); }
#else
using Exec = Kokkos::HIP;
inline Stream stream_of(const Exec& exec) { return exec.hip_stream(); }
inline int device_of(const Exec& exec) { return exec.hip_device(); }
#endif

/// Throws Error on failure, and clears the runtime's last error so that Kokkos does not meet it.
inline void check(Status status, const char* what) {
  if (status == KEX_GPU(Success)) return;
  (void)KEX_GPU(GetLastError)();
  throw Error(std::string("kex: ") + what + " failed: " + KEX_GPU(GetErrorString)(status));
}

/// Makes a device current for a scope.
class DeviceScope {
 public:
  explicit DeviceScope(int device) : device_(device) {
    check(KEX_GPU(GetDevice)(&previous_), "reading the current device");
    if (previous_ != device_) check(KEX_GPU(SetDevice)(device_), "selecting the device");
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (previous_ != device_) (void)KEX_GPU(SetDevice)(previous_);
  }

 private:
  int device_;
  int previous_ = 0;
};

}  // namespace kex::detail::gpu
#endif
