// Each macro selects a mistake that must not compile.

#include <kex/forall.hpp>
#include <kex/managed.hpp>
#include <kex/mem_info.hpp>

[[maybe_unused]] static void mistake([[maybe_unused]] const kex::ManagedArray<int*>& a) {
#if defined(VIEW_OF_TEMPORARY)
  a.read(kex::host).view();
#elif defined(WRITE_CONST)
  (void)a.as_const().overwrite(kex::host);
#elif defined(OWNING_ELEMENT)
  kex::ManagedArray<std::string*> names;
#elif defined(WRONG_ARGUMENTS)
  const auto body = [](std::int64_t) {};
  kex::forall("no where", 10, body);
  kex::forall_reduce(10, body, a);
  int sum = 0;
  kex::forall_reduce(kex::host, 10, body, sum);
  kex::forall_reduce(kex::host, 10, body, a);
  kex::entrywise(kex::host, a, std::exp, a);
  kex::entrywise_reduce(kex::host, kex::ops::add, a);
  kex::mem_info(Kokkos::HostSpace());
  kex::deep_copy(a, 0);
  kex::borrow(a);
  kex::uses(a);
  kex::acquire(kex::read(a));
  a.read();
  kex::ManagedArray<int*> unlabelled(10);
#endif
}
