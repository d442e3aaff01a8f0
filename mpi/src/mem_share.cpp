// The messages of the collective query.

#include <kex/mpi/mem_share.hpp>

#include <sys/stat.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include <kex/bytes.hpp>
#include <kex/mpi/detail/collective.hpp>

#include "division.hpp"

namespace kex::detail {
namespace {

/// In containers, one cgroup has several paths and one path names several cgroups, but the folder's
/// inode is the kernel's own number for it. A cgroup hidden above the mount point has only a path.
std::string identity_of(const MemLimit& limit) {
  struct stat folder{};
  const bool visible = limit.shared_by == SharedBy::cgroup && !limit.id.ends_with("/..") &&
                       ::stat(limit.id.c_str(), &folder) == 0;
  return visible ? std::to_string(folder.st_ino) : limit.id;
}

std::string encode(const MemInfo& info) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.exceptions(std::ios::badbit);
  for (const MemLimit& limit : info.limits) {
    text << static_cast<int>(limit.kind) << ' ' << static_cast<int>(limit.shared_by) << ' '
         << limit.headroom << ' ' << limit.capacity << std::quoted(identity_of(limit));
  }
  return text.str();
}

RankLimits decode(const std::string& record) {
  std::istringstream text(record);
  text.imbue(std::locale::classic());
  text.exceptions(std::ios::badbit);
  RankLimits limits;
  MemLimit limit;
  int kind = 0;
  int shared_by = 0;
  while (text >> kind >> shared_by >> limit.headroom >> limit.capacity >> std::quoted(limit.id)) {
    limit.kind = static_cast<Limit>(kind);
    limit.shared_by = static_cast<SharedBy>(shared_by);
    limits.push_back(limit);
  }
  return limits;
}

struct Least {
  std::size_t free;
  std::size_t rank;
};

}  // namespace

mpi::MemShare share_memory(MPI_Comm comm, const std::function<MemInfo()>& query) {
  constexpr const char* call = "kex::mpi::mem_info";
  Collective all(call, comm);
  OwnedComm node;
  all.check(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node.handle));
  const Collective neighbours(call, node.handle);
  const auto ranks = static_cast<std::size_t>(neighbours.size());
  const auto self = static_cast<std::size_t>(neighbours.rank());

  // No rank reads while another of its node may still be allocating or freeing.
  all.check(MPI_Barrier(node.handle));
  MemInfo own;
  std::string record;
  all.attempt([&] { record = encode(own = query()); });

  int length = static_cast<int>(record.size());
  all.check(MPI_Allreduce(MPI_IN_PLACE, &length, 1, MPI_INT, MPI_MAX, node.handle));
  const auto width = static_cast<std::size_t>(length);
  std::string records;
  all.attempt(
      [&] { records.assign(ranks * width, ' ').replace(self * width, record.size(), record); });
  all.agree();
  all.check(
      MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, records.data(), length, MPI_BYTE, node.handle));

  mpi::MemShare share;
  all.attempt([&] {
    std::vector<RankLimits> limits(ranks);
    for (std::size_t r = 0; r < ranks; ++r) limits[r] = decode(records.substr(r * width, width));
    share = divide(own, limits, self);
  });
  const Least mine{share.free, static_cast<std::size_t>(all.rank())};
  const auto lesser = [](const Least& a, const Least& b) { return b.free < a.free ? b : a; };
  const Least least = all.all_reduce(std::optional(mine), lesser).value_or(mine);
  share.least_free = least.free;
  share.least_rank = static_cast<int>(least.rank);
  return share;
}

}  // namespace kex::detail

namespace kex::mpi {

MemShare host_mem_info(MPI_Comm comm) { return detail::share_memory(comm, kex::host_mem_info); }

std::ostream& operator<<(std::ostream& out, const MemShare& share) {
  return out << static_cast<const MemInfo&>(share)
             << "\n  ranks under the limit that binds: " << share.sharers
             << "; least free: " << format_bytes(share.least_free) << ", on rank "
             << share.least_rank;
}

}  // namespace kex::mpi
