#pragma once

// Handles of CUDA's libraries, and their errors.

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <kex/detail/finalize.hpp>
#include <kex/detail/gpu_runtime.hpp>
#include <kex/linalg/detail/core.hpp>

namespace kex::linalg::detail {

/// For the statuses of cuBLAS, cuSOLVER and cuSPARSE, which all have 0 for success.
template <class Code>
void check_vendor(Code code, const char* routine) {
  if (static_cast<int>(code) == 0) return;
  (void)cudaGetLastError();
  throw Error(std::string("kex::linalg: ") + routine + " failed with status " +
              std::to_string(static_cast<int>(code)));
}

/// Lends one thread a set of Handles, which are slow to make, on its call's stream. They are kept
/// until Kokkos::finalize. Idle ones do not refer to a user's stream, which may be destroyed.
template <class Handles>
class Lease {
 public:
  explicit Lease(const Call& call) : device_(call.stream.gpu), scope_(device_) {
    {
      const std::scoped_lock lock(stock().mutex);
      if (auto& idle = stock().idle[device_]; !idle.empty()) {
        handles_ = std::move(idle.back());
        idle.pop_back();
      }
    }
    if (!handles_) handles_ = std::make_unique<Handles>();
    check_vendor(!handles_->use(gpu::stream_of(call.stream)), "setting a handle's stream");
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  ~Lease() {
    if (!handles_->use(nullptr)) return;
    const std::scoped_lock lock(stock().mutex);
    stock().idle[device_].push_back(std::move(handles_));
  }

  Handles* operator->() const { return handles_.get(); }

 private:
  struct Stock {
    std::mutex mutex;
    std::map<int, std::vector<std::unique_ptr<Handles>>> idle;
  };

  // Never destroyed: without finalize, CUDA may have shut down by then.
  static Stock& stock() {
    static Stock* const all = [] {
      kex::detail::at_finalize([] { stock().idle.clear(); });
      return new Stock;
    }();
    return *all;
  }

  int device_;
  gpu::DeviceScope scope_;
  std::unique_ptr<Handles> handles_;
};

template <auto Destroy>
struct Destroyer {
  template <class T>
  void operator()(T* object) const {
    (void)Destroy(object);
  }
};

/// Owns a handle or a descriptor of type Pointer.
template <class Pointer, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroyer<Destroy>>;

/// Owns what `make(&pointer, arguments...)` makes.
template <class Owner, class Create, class... Argument>
Owner create(const char* what, Create make, Argument... arguments) {
  typename Owner::pointer object = nullptr;
  check_vendor(make(&object, arguments...), what);
  return Owner(object);
}

}  // namespace kex::linalg::detail
