// Mistakes that must not compile. CMakeLists.txt gives the message that each must get.

#include <kex/entrywise.hpp>
#include <kex/forall.hpp>

struct Model {
  Kokkos::View<float*> x;
  Kokkos::View<const float*> constant;
  Kokkos::View<float**> matrix;
  Kokkos::View<int*> whole;

  void make_mistake() const {
#if defined(NO_WHERE)
    kex::entrywise(x, kex::ops::exp, x);
#elif defined(TRUNCATION)
    kex::entrywise(kex::device, whole, kex::ops::exp, x);
#elif defined(ARITY)
    kex::entrywise(kex::device, x, kex::ops::add, x);
#elif defined(RANK)
    kex::entrywise(kex::device, matrix, kex::ops::add, matrix, x);
#elif defined(CONST_OUTPUT)
    kex::entrywise(kex::device, constant, kex::ops::exp, x);
#elif defined(IMPLICIT_THIS)
    KEX_FORALL("fill", kex::device, i, 0, 10, { x(i) = 1; });
#endif
  }
};
