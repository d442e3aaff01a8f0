#pragma once

namespace kex::detail {

/// Which of a managed array's two copies a piece of work uses.
enum class Side : unsigned char { host, device };

/// What a piece of work does with an array.
enum class Mode : unsigned char { read, read_write, overwrite };

}  // namespace kex::detail
