// For timing the compiler: ten kernels, through kex::entrywise or through Kokkos::parallel_for.

#ifdef KEX_TEN_entrywise
#include <kex/entrywise.hpp>
namespace math = kex::ops;
#define KEX_KERNEL(value) \
  kex::entrywise(kex::device, z, KOKKOS_LAMBDA(float a, float b) { return value; }, x, y)
#else
#include <Kokkos_Core.hpp>
namespace math = Kokkos;
#define KEX_KERNEL(value)              \
  Kokkos::parallel_for(                \
      z.size(), KOKKOS_LAMBDA(int i) { \
        const float a = x(i);          \
        const float b = y(i);          \
        z(i) = value;                  \
      })
#endif

void ten_calls(Kokkos::View<float*> z, Kokkos::View<float*> x, Kokkos::View<float*> y) {
  KEX_KERNEL(a + b);
  KEX_KERNEL(2 * a - b);
  KEX_KERNEL(a / b);
  KEX_KERNEL(a > 0 ? a : b);
  KEX_KERNEL(a * a + b * b);
  KEX_KERNEL(math::exp(a - b));
  KEX_KERNEL(a * math::tanh(b));
  KEX_KERNEL(math::sqrt(a) + b);
  KEX_KERNEL(math::log(a) * b);
  KEX_KERNEL(math::sin(a) * math::cos(b));
}
