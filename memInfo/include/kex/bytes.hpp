#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace kex {

/// "512 B", "1.50 GiB": binary units, rounded down, so that the text never overstates.
std::string format_bytes(std::size_t bytes);

/// Reads a size as people type it: "4096", "1e9", "1.5G", "512Mi", "2 GiB", "2gb", "3 megabytes".
/// As in GNU coreutils, G, Gi and GiB are powers of 1024 and GB is a power of 1000; case does not
/// matter. Throws Error, naming the cause, if the size is negative, too large or ambiguous, or its
/// unit is unknown.
std::size_t parse_bytes(std::string_view text);

}  // namespace kex
