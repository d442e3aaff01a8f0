#pragma once

#include "files.hpp"

namespace kex::detail {

/// The resident pages of all processes under this one's slurmstepd, which is what Slurm polls, or
/// nothing if no slurmstepd is in sight.
std::optional<std::size_t> step_resident_pages(Files& files);

}  // namespace kex::detail
