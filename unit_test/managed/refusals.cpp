// Each macro selects a mistake that must not compile.

#include <kex/managed.hpp>

[[maybe_unused]] static void mistake([[maybe_unused]] const kex::ManagedArray<int*>& a) {
#if defined(VIEW_OF_TEMPORARY)
  a.read(kex::host).view();
#elif defined(WRITE_CONST)
  (void)a.as_const().overwrite(kex::host);
#elif defined(OWNING_ELEMENT)
  kex::ManagedArray<std::string*> names;
#endif
}
