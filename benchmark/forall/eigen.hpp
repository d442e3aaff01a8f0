#pragma once

#include <functional>
#include <string_view>

namespace kex::bench {

/// `out = name(x[, y])` on `n` entries with Eigen, or nothing if Eigen lacks that function.
template <class T>
std::function<void()> with_eigen(std::string_view name, T* out, const T* x, const T* y, long n);

}  // namespace kex::bench
