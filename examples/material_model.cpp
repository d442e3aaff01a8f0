// A material model whose arrays come from the application's own pools, on a backend that is picked
// at run time:   kex_material_model [--backend host|device]

#include <cmath>
#include <iostream>
#include <memory_resource>
#include <string_view>

#include <kex/kex.hpp>

namespace {

/// Stands for the application's allocator, such as an Umpire pool: one arena in a memory space.
template <class Space>
class Arena final : public std::pmr::memory_resource {
 public:
  explicit Arena(std::size_t bytes)
      : memory_(Kokkos::view_alloc("arena", Kokkos::WithoutInitializing), bytes),
        next_(memory_.data(), bytes, std::pmr::null_memory_resource()) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    return next_.allocate(bytes, alignment);
  }
  void do_deallocate(void*, std::size_t, std::size_t) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Kokkos::View<char*, Space> memory_;
  std::pmr::monotonic_buffer_resource next_;
};

using Field = kex::ManagedArray<double*>;

class FieldFactory {
 public:
  explicit FieldFactory(std::size_t bytes)
      : options_{.host = std::make_shared<Arena<Kokkos::HostSpace>>(bytes),
                 .device = std::make_shared<Arena<Kokkos::DefaultExecutionSpace>>(bytes)} {}

  Field make(const std::string& name, std::int64_t points) const {
    return {options_, name, points};
  }

 private:
  kex::ArrayOptions options_;
};

/// One-dimensional elasticity with perfect plasticity.
class Material {
 public:
  static constexpr double modulus = 200e9, yield_stress = 250e6;

  void attach(const FieldFactory& factory, std::int64_t points) {
    strain_rate = factory.make("strain_rate", points);
    stress = factory.make("stress", points);
  }

  void advance(const kex::AnySpace& where, double dt) const {
#ifdef CAPTURE_THIS
    // Does not compile: the loop would reach the members through a host pointer.
    KEX_FORALL("advance", where, i, 0, stress.size(),
               { stress(i) += modulus * strain_rate(i) * dt; });
#else
    // Copies the object. Its arrays go to `where` by themselves; kex::uses spares the rate a trip
    // back.
    const auto update = KOKKOS_CLASS_LAMBDA(std::int64_t i) {
      const double trial = stress(i) + modulus * strain_rate(i) * dt;
      stress(i) = Kokkos::fmax(-yield_stress, Kokkos::fmin(trial, +yield_stress));
    };
    kex::forall("advance", where, stress.size(),
                kex::uses(kex::read(strain_rate), kex::read_write(stress)), update);
#endif
  }

  Field strain_rate, stress;
};

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::string_view backend = argc == 1 ? "device" : "";
  if (argc == 3 && argv[1] == std::string_view("--backend")) backend = argv[2];
  if (argc == 2 && std::string_view(argv[1]).starts_with("--backend=")) backend = argv[1] + 10;
  if (backend != "host" && backend != "device") {
    std::cerr << "usage: " << argv[0] << " [--backend host|device]\n";
    return 2;
  }
  const kex::AnySpace where = backend == "host" ? kex::AnySpace(kex::host) : kex::device;

  constexpr std::int64_t points = 100'000;
  constexpr int steps = 100;
  constexpr double dt = 1e-3;
  Material steel;
  steel.attach(FieldFactory(4 << 20), points);  // the arrays keep the pools alive
  {
    const auto rate = steel.strain_rate.overwrite(kex::host);
    for (std::int64_t i = 0; i < points; ++i) rate(i) = 0.025 * static_cast<double>(i) / points;
  }

  for (int step = 0; step < steps; ++step) steel.advance(where, dt);

  const auto [rate, stress] =
      kex::acquire(kex::host, kex::read(steel.strain_rate), kex::read(steel.stress));
  std::int64_t wrong = 0;
  for (std::int64_t i = 0; i < points; ++i) {
    const double exact =
        std::fmin(Material::modulus * rate(i) * dt * steps, Material::yield_stress);
    if (!(std::abs(stress(i) - exact) <= 1e-12 * Material::yield_stress)) ++wrong;
  }
  const kex::Statistics moved = kex::statistics();
  std::cout << steps << " steps on the " << backend << ": " << wrong << " of " << points
            << " stresses are wrong; " << kex::format_bytes(moved.bytes_to_device)
            << " went up and " << kex::format_bytes(moved.bytes_to_host) << " came down\n";
  return wrong == 0 ? 0 : 1;
}
