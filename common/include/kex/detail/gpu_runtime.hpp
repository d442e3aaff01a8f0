#pragma once

// CUDA's and HIP's runtimes under one spelling: KEX_GPU(Malloc) is cudaMalloc or hipMalloc.

#include <Kokkos_Core.hpp>

#include <kex/detail/stream.hpp>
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

inline Stream stream_of(const WorkStream& stream) {
  return static_cast<Stream>(const_cast<void*>(stream.handle));
}

/// For calls that may fail: says whether one worked, and leaves no error behind for Kokkos to meet.
inline bool worked(Status status) {
  if (status != KEX_GPU(Success)) (void)KEX_GPU(GetLastError)();
  return status == KEX_GPU(Success);
}

[[noreturn]] void fail(Status status, const char* what);

/// As `worked`, but throws Error on failure.
inline void check(Status status, const char* what) {
  if (!worked(status)) fail(status, what);
}

/// Makes a device current for a scope. A new thread starts on GPU 0, and any call without this
/// would make a context there.
class DeviceScope {
 public:
  explicit DeviceScope(int device) : device_(device) {
    check(KEX_GPU(GetDevice)(&previous_), "reading the current device");
    if (previous_ != device_) check(KEX_GPU(SetDevice)(device_), "selecting the device");
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (previous_ != device_) restore();
  }

 private:
  void restore() const noexcept;

  int device_;
  int previous_ = 0;
};

}  // namespace kex::detail::gpu
#endif
