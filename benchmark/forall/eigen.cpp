// Compiled for this very processor, as Eigen needs to be at its best.

#include "eigen.hpp"

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

namespace kex::bench {

template <class T>
std::function<void()> with_eigen(std::string_view name, T* out, const T* x, const T* y, long n) {
  using Array = Eigen::Array<T, Eigen::Dynamic, 1>;
  const Eigen::Map<const Array> a(x, n);
  const Eigen::Map<const Array> b(y, n);
#define KEX_AS(function, expression) \
  if (name == #function) return [=] { Eigen::Map<Array>(out, n) = expression; };
#define KEX_UNARY(function) KEX_AS(function, a.function())
  // clang-format off
  KEX_UNARY(exp) KEX_UNARY(expm1) KEX_UNARY(log) KEX_UNARY(log2) KEX_UNARY(log10) KEX_UNARY(log1p)
  KEX_UNARY(sin) KEX_UNARY(cos) KEX_UNARY(tan) KEX_UNARY(asin) KEX_UNARY(acos) KEX_UNARY(atan)
  KEX_UNARY(sinh) KEX_UNARY(cosh) KEX_UNARY(tanh) KEX_UNARY(asinh) KEX_UNARY(acosh)
  KEX_UNARY(atanh) KEX_UNARY(erf) KEX_UNARY(erfc) KEX_AS(pow, a.pow(b))
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
  KEX_UNARY(cbrt) KEX_UNARY(exp2) KEX_AS(atan2, a.atan2(b))
#endif
  return nullptr;
  // clang-format on
}

template std::function<void()> with_eigen(std::string_view, float*, const float*, const float*,
                                          long);
template std::function<void()> with_eigen(std::string_view, double*, const double*, const double*,
                                          long);

}  // namespace kex::bench
