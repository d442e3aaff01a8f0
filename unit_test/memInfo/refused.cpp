#include <kex/mem_info.hpp>

#ifdef KEX_UNKNOWN_SPACE
struct TapeSpace {
  using memory_space = TapeSpace;
};

kex::MemInfo ask() { return kex::mem_info<TapeSpace>(); }
#endif
