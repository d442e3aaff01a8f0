// Events of CUDA and HIP.

#include <Kokkos_Macros.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#include <map>
#include <mutex>
#include <vector>

#include <kex/detail/gpu_runtime.hpp>
#include <kex/detail/stream.hpp>

namespace kex::detail {
namespace {

using NativeEvent = KEX_GPU(Event_t);

/// Creating an event costs more than recording it, so they are used again.
class SpareEvents {
 public:
  /// `device` is the current one.
  NativeEvent take(int device) {
    {
      const std::scoped_lock lock(mutex_);
      if (auto& spare = by_device_[device]; !spare.empty()) {
        const NativeEvent event = spare.back();
        spare.pop_back();
        return event;
      }
    }
    NativeEvent event{};
    gpu::check(KEX_GPU(EventCreateWithFlags)(&event, KEX_GPU(EventDisableTiming)),
               "creating an event");
    return event;
  }

  void put(int device, NativeEvent event) {
    const std::scoped_lock lock(mutex_);
    by_device_[device].push_back(event);
  }

 private:
  std::mutex mutex_;
  std::map<int, std::vector<NativeEvent>> by_device_;
};

// Never destroyed: a static object may hold an event.
SpareEvents& spare_events() {
  static auto* const spare = new SpareEvents;
  return *spare;
}

class GpuEvent final : public Event {
 public:
  explicit GpuEvent(const WorkStream& stream)
      : Event(stream.id), device_(stream.gpu), event_(spare_events().take(device_)) {}
  ~GpuEvent() override { spare_events().put(device_, event_); }

  NativeEvent get() const { return event_; }

 private:
  bool query() const override {
    const gpu::DeviceScope scope(device_);
    const gpu::Status status = KEX_GPU(EventQuery)(event_);
    if (status == KEX_GPU(ErrorNotReady)) {
      // Only some runtimes note this as their last error. Any other is the application's to see.
      if (KEX_GPU(PeekAtLastError)() == status) (void)KEX_GPU(GetLastError)();
      return false;
    }
    gpu::check(status, "work on the device");
    return true;
  }

  void synchronize() const override {
    const gpu::DeviceScope scope(device_);
    gpu::check(KEX_GPU(EventSynchronize)(event_), "work on the device");
  }

  int device_;
  NativeEvent event_;
};

struct GpuBackend final : Backend {
  EventPtr record(const WorkStream& stream) const override {
    const gpu::DeviceScope scope(stream.gpu);
    auto event = std::make_shared<GpuEvent>(stream);
    gpu::check(KEX_GPU(EventRecord)(event->get(), gpu::stream_of(stream)), "recording an event");
    return event;
  }

  void wait(const WorkStream& stream, const Event& event) const override {
    const auto* own = dynamic_cast<const GpuEvent*>(&event);
    if (!own) return event.wait();
    const gpu::DeviceScope scope(stream.gpu);
    gpu::check(KEX_GPU(StreamWaitEvent)(gpu::stream_of(stream), own->get(), 0),
               "waiting for an event");
  }
};

WorkStream describe(const void* handle, int device) {
  static const GpuBackend backend;
  WorkStream stream{.side = Side::device, .gpu = device, .backend = &backend, .handle = handle};
  // A handle will not do as an id: a new stream may get that of one which still has work.
#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 12000
  const gpu::DeviceScope scope(device);
  unsigned long long id = 0;
  gpu::check(cudaStreamGetId(gpu::stream_of(stream), &id), "identifying a stream");
  stream.id = id + 1;
#endif
  return stream;
}

}  // namespace

WorkStream gpu_stream(const void* handle, int device) {
  // The default instance's stream lasts as long as Kokkos, so its id need not be asked for again.
  static const WorkStream usual =
      describe(gpu::stream_of(gpu::Exec()), gpu::device_of(gpu::Exec()));
  return handle == usual.handle && device == usual.gpu ? usual : describe(handle, device);
}

}  // namespace kex::detail
#endif
