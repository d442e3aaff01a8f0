// Kex's main job: ask how much memory there is, take some of it as managed arrays, and run an
// activation function over them.

#include <kex/kex.hpp>

#include <iomanip>
#include <iostream>
#include <optional>
#include <string>

namespace {

constexpr const char* usage = "usage: kex_demo [--bytes SIZE]   (for both arrays, e.g. 2G)\n";

/// The tanh form of GELU. A struct, since nvcc keeps a lambda from vectorising on the host.
template <class Tanh>
struct Gelu {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x) const {
    return T(0.5) * x * (1 + Tanh{}(T(0.7978845608028654) * (x + T(0.044715) * x * x * x)));
  }
};

using KexTanh = decltype(kex::ops::tanh);
struct KokkosTanh {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x) const {
    return Kokkos::tanh(x);
  }
};

/// Takes "--bytes 2G", "--bytes=2G" and "--bytes 2 GiB".
std::optional<std::size_t> requested_bytes(int argc, char** argv) {
  std::string line;
  for (int i = 1; i < argc; ++i) line.append(i > 1 ? " " : "").append(argv[i]);
  if (line.empty()) return std::nullopt;
  if (!line.starts_with("--bytes ") && !line.starts_with("--bytes=")) {
    throw kex::Error("cannot use '" + line + "'\n" + usage);
  }
  try {
    return kex::parse_bytes(line.substr(line.find_first_of(" =") + 1));
  } catch (const kex::Error& error) {
    throw kex::Error(std::string("--bytes: ") + error.what());
  }
}

/// The arrays are filled and checked on the host, so they must fit there and on the device.
std::size_t choose_bytes(std::optional<std::size_t> requested) {
  kex::MemInfo least = kex::mem_info(kex::host);
  std::cout << "Host memory: " << least << '\n';
  if (!std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>) {
    const kex::MemInfo device = kex::mem_info(kex::device);
    std::cout << "Device memory: " << device << '\n';
    if (device.free < least.free) least = device;
  }
  const std::size_t bytes = requested.value_or(std::min(least.free / 4, std::size_t{512} << 20U));
  if (bytes > least.free) {
    throw kex::OutOfMemory(kex::format_bytes(bytes) + " is more than the " +
                           kex::format_bytes(least.free) + " that is free, limited by " +
                           std::string(kex::name_of(least.limited_by)));
  }
  if (bytes < 2 * sizeof(float)) throw kex::Error("--bytes: two arrays need at least 8 bytes");
  return bytes;
}

template <class Kernel>
double best_seconds(const Kernel& kernel) {
  double best = HUGE_VAL;
  for (int run = 0; run < 4; ++run) {
    const Kokkos::Timer timer;
    kernel();
    Kokkos::DefaultExecutionSpace().fence();
    best = std::min(best, timer.seconds());
  }
  return best;
}

using Floats = kex::ManagedArray<float*>;

double time_plain_kokkos(const Floats& y, const Floats& x) {
  const auto [out, in] = kex::acquire(kex::device, kex::overwrite(y), kex::read(x));
  const auto y_view = out.view();
  const auto x_view = in.view();
  const auto body = KOKKOS_LAMBDA(std::int64_t i) { y_view(i) = Gelu<KokkosTanh>{}(x_view(i)); };
  const Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>> range(
      0, static_cast<std::int64_t>(y.size()));
  return best_seconds([&] { Kokkos::parallel_for("gelu", range, body); });
}

/// Against the scalar formula in double. A NaN anywhere counts as wrong.
std::size_t count_wrong(const Floats& y, const Floats& x) {
  const auto [out, in] = kex::acquire(kex::host, kex::read(y), kex::read(x));
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (!(std::abs(out(i) - Gelu<KokkosTanh>{}(double{in(i)})) < 2e-6)) ++wrong;
  }
  return wrong;
}

void run(std::size_t bytes) {
  const std::size_t n = bytes / (2 * sizeof(float));
  std::cout << "GELU on " << Kokkos::DefaultExecutionSpace::name() << ", from one array of "
            << kex::format_bytes(n * sizeof(float)) << " into another\n";
  const Floats x("x", n);
  const Floats y("y", n);
  {
    const auto values = x.overwrite(kex::host);
    for (std::size_t i = 0; i < n; ++i) values(i) = static_cast<float>(i * 7919 % 8191) / 1024 - 4;
  }

  // The first call moves x to the device, and reading y on the host brings that back.
  const double own =
      best_seconds([&] { kex::entrywise("gelu", kex::device, y, Gelu<KexTanh>{}, x); });
  if (const std::size_t wrong = count_wrong(y, x); wrong > 0) {
    throw kex::Error(std::to_string(wrong) + " entries differ from the scalar reference");
  }
  const double plain = time_plain_kokkos(y, x);

  const double gigabytes = static_cast<double>(bytes) * 1e-9;
  std::cout << std::fixed << std::setprecision(1)  //
            << "  kex::entrywise       " << std::setw(8) << gigabytes / own << " GB/s ("
            << plain / own << "x)\n"
            << "  Kokkos::parallel_for " << std::setw(8) << gigabytes / plain << " GB/s\n"
            << "All " << n << " entries agree with the scalar reference.\n";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && (argv[1] == std::string("--help") || argv[1] == std::string("-h"))) {
    std::cout << usage;
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    run(choose_bytes(requested_bytes(argc, argv)));
  } catch (const kex::Error& error) {
    std::cerr << "kex_demo: " << error.what() << '\n';
    return 1;
  }
}
