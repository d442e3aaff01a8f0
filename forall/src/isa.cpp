#include <kex/detail/host/isa.hpp>

#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#include <kex/error.hpp>

namespace kex::detail {
namespace {

constexpr const char* variable = "KEX_CPU_ISA";

Isa widest_supported() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    return Isa::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Isa::avx2;
  if (__builtin_cpu_supports("avx")) return Isa::avx;
#endif
  return Isa::baseline;
}

/// Nothing if the variable's value is not understood.
std::optional<Isa> widest_allowed() {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return Isa::avx512;
  const auto is = [&](const char* name) { return strcasecmp(value, name) == 0; };
  if (is("baseline") || is("sse2")) return Isa::baseline;
  if (is("avx")) return Isa::avx;
  if (is("avx2")) return Isa::avx2;
  if (is("avx512") || is("avx-512")) return Isa::avx512;
  return std::nullopt;
}

}  // namespace

const Isa host_isa = std::min(widest_supported(), widest_allowed().value_or(Isa::avx512));

void require_valid_isa() {
  static const bool valid = widest_allowed().has_value();
  if (!valid) {
    throw Error(std::string("kex: ") + variable + " must be baseline, avx, avx2 or avx512");
  }
}

}  // namespace kex::detail
