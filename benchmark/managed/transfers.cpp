// Moving data, beside DualView, SharedSpace and raw pinned copies. These need a GPU.

#include <Kokkos_DualView.hpp>
#include <thread>

#include <kex/forall.hpp>
#include <kex/managed.hpp>

#include "compare.hpp"

#ifdef KEX_HAS_GPU_RUNTIME
namespace {

using kex::bench::compare;
using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
using Array = kex::ManagedArray<double*>;
using Dual = Kokkos::DualView<double*>;
using Pinned = Kokkos::View<double*, Kokkos::SharedHostPinnedSpace>;
using Shared = Kokkos::View<double*, Kokkos::SharedSpace>;

constexpr std::size_t kib = 1024, mib = kib * kib, headline = 512 * mib;

struct Increment {
  double* data;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { data[i] += 1; }
};

template <class Exec>
void increment(const Exec& exec, double* data, std::size_t n) {
  Kokkos::parallel_for(Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(exec, 0, n),
                       Increment{data});
}

void raw_copy(const Device& exec, void* to, const void* from, std::size_t bytes) {
  kex::detail::gpu::check(KEX_GPU(MemcpyAsync)(to, from, bytes, KEX_GPU(MemcpyDefault),
                                               kex::detail::gpu::stream_of(exec)),
                          "copying");
}

void wait(const Device& exec) {
  kex::detail::gpu::check(KEX_GPU(StreamSynchronize)(kex::detail::gpu::stream_of(exec)), "waiting");
}

void prefetch(const Shared& view, bool to_host) {
  const int gpu = kex::detail::gpu::device_of(Device());
  const auto stream = kex::detail::gpu::stream_of(Device());
  const std::size_t bytes = view.size() * sizeof(double);
#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 13000
  const cudaMemLocation place{to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, gpu};
  const auto status = cudaMemPrefetchAsync(view.data(), bytes, place, 0, stream);
#else
  const int place = to_host ? KEX_GPU(CpuDeviceId) : gpu;
  const auto status = KEX_GPU(MemPrefetchAsync)(view.data(), bytes, place, stream);
#endif
  kex::detail::gpu::check(status, "prefetching");
}

/// Each run ends with the data on the other side.
void one_way(benchmark::State& state, std::size_t bytes, bool up) {
  const std::size_t n = bytes / sizeof(double);
  const Array a("a", n);
  Dual dual("dual", n);
  const Pinned pinned("pinned", n);
  double* const on_device = dual.view_device().data();
  const auto kex_run = [&] {
    if (up) {
      a.overwrite(kex::host).release();
      a.prefetch(kex::device);
      wait(Device());
    } else {
      a.overwrite(kex::device).release();
      a.read(kex::host).release();
    }
  };
  const auto raw = [&] {
    raw_copy(Device(), up ? on_device : pinned.data(), up ? pinned.data() : on_device, bytes);
    wait(Device());
  };
  const auto sync = [&] {
    up ? dual.modify_host() : dual.modify_device();
    up ? dual.sync_device() : dual.sync_host();
  };
  compare(state, static_cast<double>(bytes),
          {{"Kex", kex_run}, {"pinned", raw, bytes >= 16 * mib ? 0.95 : 0}, {"DualView", sync, 1}});
}

/// A host kernel and a device kernel, in turn.
void in_turn(benchmark::State& state, std::size_t bytes) {
  const std::size_t n = bytes / sizeof(double);
  const Array mirrored("mirrored", n), unified({.storage = kex::Storage::unified}, "unified", n);
  Dual dual("dual", n);
  const Shared shared("shared", n);
  const auto managed = [&](const Array& a) {
    increment(Host(), a.read_write(kex::host).data(), n);
    increment(Device(), a.read_write(kex::device).data(), n);
  };
  const auto by_sync = [&] {
    dual.sync_host();
    increment(Host(), dual.view_host().data(), n);
    dual.modify_host();
    dual.sync_device();
    increment(Device(), dual.view_device().data(), n);
    dual.modify_device();
  };
  const auto by_paging = [&](bool prefetching) {
    if (prefetching) prefetch(shared, true);
    Device().fence();
    increment(Host(), shared.data(), n);
    if (prefetching) prefetch(shared, false);
    increment(Device(), shared.data(), n);
  };
  const bool full = bytes == headline;
  compare(state, 0,
          {{"Kex", [&] { managed(mirrored); }},
           {"DualView", by_sync, full ? 3.5 : 1},
           {"SharedSpace", [&] { by_paging(false); }, full ? 2.0 : 0},
           {"prefetched", [&] { by_paging(true); }, full ? 2.0 : 0},
           {"Kex_unified", [&] { managed(unified); }}});
}

/// Create, fill, upload and destroy, with nothing cached.
void once(benchmark::State& state) {
  const std::size_t n = headline / sizeof(double);
  const auto fill = [&](double* data) {
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, n), [=](std::int64_t i) { data[i] = 1; });
  };
  const auto managed = [&] {
    {
      const Array a("a", n);
      fill(a.overwrite(kex::host).data());
      a.prefetch(kex::device);
    }
    kex::release_cached_memory();
  };
  const auto by_sync = [&] {
    Dual dual("dual", n);
    fill(dual.view_host().data());
    dual.modify_host();
    dual.sync_device();
  };
  compare(state, 0, {{"Kex", managed}, {"DualView", by_sync, 2}});
}

void one_percent(benchmark::State& state) {
  const std::size_t n = headline / sizeof(double), part = n / 100;
  const Array a("a", n);
  Dual dual("dual", n);
  const auto managed = [&] {
    increment(Host(), a.slice(std::pair(part, 2 * part)).read_write(kex::host).data(), part);
    a.prefetch(kex::device);
  };
  const auto by_sync = [&] {
    increment(Host(), dual.view_host().data() + part, part);
    dual.modify_host();
    dual.sync_device();
  };
  compare(state, 0, {{"Kex", managed}, {"DualView", by_sync, 50}});
}

template <class View>
void refresh(const View& face) {
  Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, face.extent(1)), [&](std::size_t j) {
    for (std::size_t i = 0; i < face.extent(0); ++i) face(i, j) = 1;
  });
}

/// The host refreshes the six faces of a cube, which then goes to the device.
void halo_step(benchmark::State& state) {
  constexpr int n = 512;
  const kex::ManagedArray<double***> u("u", n, n, n);
  Kokkos::DualView<double***> dual("dual", n, n, n);
  const auto each_face = [](const auto& f) {
    const std::pair inner(1, n - 1);
    for (const int end : {0, n - 1}) {
      f(end, inner, inner);
      f(inner, end, inner);
      f(inner, inner, end);
    }
  };
  const auto managed = [&] {
    each_face([&](auto... cut) { refresh(u.slice(cut...).overwrite(kex::host)); });
    u.prefetch(kex::device);
  };
  const auto by_sync = [&] {
    each_face([&](auto... cut) { refresh(Kokkos::subview(dual.view_host(), cut...)); });
    dual.modify_host();
    dual.sync_device();
  };
  compare(state, 0, {{"Kex", managed}, {"DualView", by_sync, 20}});
}

/// Leaves most of the GPU free, and takes about as long as its array's upload.
struct SlowKernel {
  double* data;
  KOKKOS_FUNCTION void operator()(int i) const {
    double x = data[i];
    for (int round = 0; round < 300'000; ++round) x = x * 0.5 + 1;
    data[i] = x;
  }
};

/// Four jobs of upload, kernel and download, each with a stream.
void four_streams(benchmark::State& state) {
  constexpr std::size_t bytes = 64 * mib, n = bytes / sizeof(double);
  const auto streams = Kokkos::Experimental::partition_space(Device(), std::vector(4, 1));
  std::vector<Array> arrays;
  std::vector<Dual> duals;
  std::vector<Pinned> pinned;
  for (int t = 0; t < 4; ++t) {
    arrays.emplace_back("a", n);
    duals.emplace_back("dual", n);
    pinned.emplace_back("pinned", n);
  }
  const auto kernel = [&](int t, double* data) {
    Kokkos::parallel_for(Kokkos::RangePolicy<Device>(streams[t], 0, 1024), SlowKernel{data});
  };
  const auto managed = [&](int t) {
    kernel(t, arrays[t].read_write(streams[t]).data());
    arrays[t].read_write(kex::host).release();
  };
  const auto raw = [&](int t) {
    double* const on_device = duals[t].view_device().data();
    raw_copy(streams[t], on_device, pinned[t].data(), bytes);
    kernel(t, on_device);
    raw_copy(streams[t], pinned[t].data(), on_device, bytes);
    wait(streams[t]);
  };
  const auto by_sync = [&](int t) {
    duals[t].modify_host();
    duals[t].sync_device(streams[t]);
    kernel(t, duals[t].view_device().data());
    duals[t].modify_device();
    duals[t].sync_host(streams[t]);
    streams[t].fence();
  };
  const auto repeat = [](const auto& job, int t) {
    for (int round = 0; round < 4; ++round) job(t);
  };
  const auto together = [&](const auto& job) {
    std::vector<std::jthread> threads;
    for (int t = 0; t < 4; ++t) threads.emplace_back([&, t] { repeat(job, t); });
  };
  const auto one_by_one = [&] {
    for (int t = 0; t < 4; ++t) repeat(managed, t);
  };
  compare(state, 32.0 * bytes,
          {{"Kex", [&] { together(managed); }},
           {"one_thread", one_by_one, 1.3},
           {"pinned", [&] { together(raw); }},
           {"DualView", [&] { together(by_sync); }, 1}});
}

struct Twice {
  const double* x;
  double* y;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { y[i] = x[i] * 2; }
};

/// y = 2 x, with operands that together are `excess` times the device's budget.
void streamed(benchmark::State& state, std::size_t excess) {
  constexpr std::size_t bytes = 1024 * mib, n = bytes / sizeof(double);
  const std::size_t budget = 2 * bytes / excess, chunk = n / excess;
  const Array x("x", n), y("y", n);
  const Pinned pinned_x("x", n), pinned_y("y", n);
  const Kokkos::View<double*, Kokkos::HostSpace> host_x("x", n), host_y("y", n);
  const Kokkos::View<double*> device_x("x", n), device_y("y", n);
  const auto streams = Kokkos::Experimental::partition_space(Device(), std::vector(2, 1));
  const auto managed = [&] {
    kex::entrywise(kex::device, y, kex::ops::multiply, x, 2.0);
    y.read(kex::host).release();
  };
  const auto raw = [&] {
    raw_copy(streams[0], device_x.data(), pinned_x.data(), bytes);
    raw_copy(streams[1], pinned_y.data(), device_y.data(), bytes);
  };
  const auto by_hand = [&] {
    for (std::size_t begin = 0; begin < n; begin += chunk) {
      const std::size_t count = std::min(chunk, n - begin);
      const std::pair part(begin, begin + count), front(std::size_t{0}, count);
      Kokkos::deep_copy(Kokkos::subview(device_x, front), Kokkos::subview(host_x, part));
      Kokkos::parallel_for(count, Twice{device_x.data(), device_y.data()});
      Kokkos::deep_copy(Kokkos::subview(host_y, part), Kokkos::subview(device_y, front));
    }
  };
  kex::set_device_budget(budget);
  kex::reset_statistics();
  compare(state, 2.0 * bytes, {{"Kex", managed}, {"pinned", raw, 0.9}, {"chunk_loop", by_hand, 5}});
  const kex::MemoryUse use = kex::statistics().device;
  if (std::max(use.peak, use.current + use.cached) > budget) state.SetLabel("OVER THE BUDGET");
  kex::set_device_budget(std::nullopt);
}

}  // namespace

KEX_COMPARISONS() {
  using kex::bench::add;
  for (const std::size_t bytes : {4 * kib, 64 * kib, mib, 16 * mib, headline, 2048 * mib}) {
    const std::string size =
        bytes < mib ? std::to_string(bytes / kib) + "KiB" : std::to_string(bytes / mib) + "MiB";
    add("managed/upload/" + size, [=](auto& state) { one_way(state, bytes, true); });
    add("managed/download/" + size, [=](auto& state) { one_way(state, bytes, false); });
    add("managed/in_turn/" + size, [=](auto& state) { in_turn(state, bytes); });
  }
  add("managed/once/512MiB", once);
  add("managed/one_percent/512MiB", one_percent);
  add("managed/halo_step/512", halo_step);
  add("managed/four_streams/64MiB", four_streams);
  add("managed/streamed/4x", [](auto& state) { streamed(state, 4); });
  add("managed/streamed/40x", [](auto& state) { streamed(state, 40); });
}
#endif
