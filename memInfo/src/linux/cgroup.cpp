#include "cgroup.hpp"

#include <algorithm>
#include <charconv>

namespace kex::detail {
namespace {

constexpr std::string_view may_be_hidden = "; cgroup limits may be hidden";

void note_hidden(MemInfo& info, std::string reason) {
  info.notes.push_back(std::move(reason.append(may_be_hidden)));
}

/// Undoes the mount table's octal escapes, such as \040 for a space.
std::string unescape(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    unsigned char code = 0;
    const bool escaped = text.size() >= 4 && text.front() == '\\' &&
                         std::from_chars(&text[1], &text[3] + 1, code, 8).ptr == &text[3] + 1;
    plain += escaped ? static_cast<char>(code) : text.front();
    text.remove_prefix(escaped ? 4 : 1);
  }
  if (plain == "/") plain.clear();
  return plain;
}

struct Membership {
  int version = 0;
  std::string_view path;  ///< "/" is empty
};

/// The process's cgroup: on v1 if the memory controller is there, else on v2.
Membership parse_membership(std::string_view text, const Files& files) {
  if (!text.empty() && !text.ends_with('\n')) cannot_know(files.problem());
  Membership found;
  while (!text.empty()) {
    std::string_view path = take_until(text, '\n');
    const auto hierarchy = to_number(take_until(path, ':'));
    const std::string_view controllers = take_until(path, ':');
    if (!hierarchy || !path.starts_with('/')) cannot_know(files.problem());
    if (path == "/") path = {};
    if (lists(controllers, ',', "memory")) return {1, path};
    if (*hierarchy == 0) found = {2, path};
  }
  return found;
}

/// The part of `path` below `root`, by whole components.
std::optional<std::string_view> below(std::string_view root, std::string_view path) {
  if (!path.starts_with(root)) return std::nullopt;
  path.remove_prefix(root.size());
  if ((!path.empty() && path.front() != '/') || path.starts_with("/../") || path == "/..")
    return std::nullopt;
  return path;
}

struct Location {
  const CgroupMount* mount = nullptr;
  std::optional<std::string_view> path;  ///< below the mount point, if the process lies there
};

/// Of the mounts that hold the process, the one that shows the most ancestors; failing that, the
/// last of the right version.
Location locate(const CgroupMounts& table, const Membership& member) {
  Location best;
  for (const CgroupMount& mount : table.mounts) {
    if (mount.version != member.version) continue;
    const auto path = below(mount.root, member.path);
    if (!best.path || (path && path->size() >= best.path->size())) best = {&mount, path};
  }
  return best;
}

/// Both versions have a word or a number for "none"; v1's depends on the page size.
std::size_t as_limit(std::size_t value) { return value >= unlimited / 4 ? unlimited : value; }

/// The limit in a file, or nothing if there is no such file.
std::optional<std::size_t> read_limit(Files& files, std::string_view folder,
                                      std::string_view name) {
  const auto text = files.read(folder, name);
  if (!text && files.missing()) return std::nullopt;
  if (text == "max\n") return unlimited;
  const auto value = text ? to_number_line(*text) : std::nullopt;
  if (!value) cannot_know(files.problem());
  return as_limit(*value);
}

struct CacheKeys {
  std::array<std::string_view, 2> file;
  std::array<std::string_view, 2> unwritten;
};
constexpr CacheKeys v1_cache{{"total_active_file", "total_inactive_file"},
                             {"total_dirty", "total_writeback"}};
constexpr CacheKeys v2_cache{{"active_file", "inactive_file"}, {"file_dirty", "file_writeback"}};

/// File cache that the kernel can drop at once. tmpfs and shared memory are on other lists.
std::size_t clean_cache(MemInfo& info, Files& files, std::string_view folder,
                        const CacheKeys& keys) {
  const std::string_view stat = files.read(folder, "/memory.stat").value_or("");
  const auto file = sum_of_fields(stat, keys.file);
  const auto unwritten = sum_of_fields(stat, keys.unwritten);
  if (file && unwritten) return minus(*file, *unwritten);
  info.notes.push_back(files.problem() + "; its file cache counts as used");
  return 0;
}

void add_level(MemInfo& info, std::string id, std::size_t room, std::size_t limit) {
  add_limit(info, {Limit::cgroup, touchable(room), limit, SharedBy::cgroup, std::move(id)});
}

/// Returns whether the memory controller is on at this level.
bool add_v2_level(MemInfo& info, Files& files, std::string_view folder) {
  const auto max = read_limit(files, folder, "/memory.max");
  if (!max) return false;
  // Without swap, a process above memory.high is throttled for good.
  const auto high = read_limit(files, folder, "/memory.high");
  if (!high) note_hidden(info, files.problem());
  const std::size_t limit = std::min(*max, high.value_or(unlimited));
  if (limit == unlimited) return true;
  const std::size_t usage = files.require_number(folder, "/memory.current");
  const std::size_t cache = clean_cache(info, files, folder, v2_cache);
  add_level(info, std::string(folder), minus(limit, minus(usage, cache)), limit);
  return true;
}

bool add_v1_level(MemInfo& info, Files& files, std::string_view folder) {
  const auto limit = read_limit(files, folder, "/memory.limit_in_bytes");
  if (!limit) return false;
  // The limit on memory plus swap is never the lower one, but more may count against it.
  if (*limit == unlimited) return true;
  const std::size_t usage = files.require_number(folder, "/memory.usage_in_bytes");
  const std::size_t cache = clean_cache(info, files, folder, v1_cache);
  std::size_t room = minus(*limit, minus(usage, cache));
  const std::size_t with_swap =
      read_limit(files, folder, "/memory.memsw.limit_in_bytes").value_or(unlimited);
  if (with_swap != unlimited) {
    const std::size_t swap_usage = files.require_number(folder, "/memory.memsw.usage_in_bytes");
    room = std::min(room, minus(with_swap, minus(swap_usage, cache)));
  }
  add_level(info, std::string(folder), room, *limit);
  return true;
}

/// v1 tells the least limit above a container's mount point, though not who else uses it.
void add_v1_ancestors(MemInfo& info, Files& files, const std::string& point) {
  const auto value =
      field(files.read(point, "/memory.stat").value_or(""), "hierarchical_memory_limit");
  if (!value) return note_hidden(info, files.problem());
  const std::size_t limit = as_limit(*value);
  if (limit == unlimited ||
      (info.limits.back().id == point && info.limits.back().capacity <= limit))
    return;
  const std::size_t usage = files.require_number(point, "/memory.usage_in_bytes");
  const std::size_t cache = clean_cache(info, files, point, v1_cache);
  add_level(info, point + "/..", minus(limit, minus(usage, cache)), limit);
  info.notes.push_back("a cgroup above " + point + " has a limit; what others use of it is hidden");
}

}  // namespace

CgroupMounts read_cgroup_mounts(Files& files) {
  const auto table = files.read_table("/proc/self/mountinfo");
  if (!table) return {{}, files.problem()};
  CgroupMounts found;
  for (std::string_view text = *table; !text.empty();) {
    // ID PARENT DEVICE ROOT POINT OPTIONS [OPTIONAL...] - TYPE SOURCE SUPER-OPTIONS
    std::string_view line = take_until(text, '\n');
    for (int skipped = 0; skipped < 3; ++skipped) take_until(line, ' ');
    const std::string_view root = take_until(line, ' ');
    const std::string_view point = take_until(line, ' ');
    while (!line.empty() && take_until(line, ' ') != "-") {
    }
    const std::string_view type = take_until(line, ' ');
    take_until(line, ' ');
    const int version = type == "cgroup2"                                ? 2
                        : type == "cgroup" && lists(line, ',', "memory") ? 1
                                                                         : 0;
    if (version == 0) continue;
    CgroupMount mount{version, unescape(root), unescape(point), false};
    std::erase_if(found.mounts,
                  [&](const CgroupMount& covered) { return covered.point == mount.point; });
    // In a cgroup namespace the root reads "/" all the same, but the real top has other files.
    mount.is_top =
        mount.root.empty() && (version == 1 ? files.exists(mount.point, "/cgroup.sane_behavior")
                                            : !files.exists(mount.point, "/cgroup.events") &&
                                                  !files.exists(mount.point, "/memory.max"));
    found.mounts.push_back(std::move(mount));
  }
  return found;
}

void add_cgroup_limits(MemInfo& info, Files& files, const CgroupMounts& table) {
  const auto text = files.read("/proc/self/cgroup");
  if (!text && !files.missing()) cannot_know(files.problem());
  if (!text) return note_hidden(info, files.problem());
  const Membership member = parse_membership(*text, files);
  if (member.version == 0) return note_hidden(info, "/proc/self/cgroup names no memory cgroup");
  const auto [mount, path] = locate(table, member);
  if (mount == nullptr) {
    return note_hidden(info,
                       table.problem.empty() ? "the memory cgroup is not mounted" : table.problem);
  }
  if (!path) {
    note_hidden(info,
                std::string("the cgroup ").append(member.path) + " is not below " + mount->point);
  }

  const std::string leaf = mount->point + std::string(path.value_or(""));
  bool controlled = false;
  for (std::string_view folder = leaf;; folder = folder.substr(0, folder.rfind('/'))) {
    const bool at_point = folder.size() == mount->point.size();
    if (at_point && mount->is_top) break;  // the top can have no limit
    if (mount->version == 1 ? add_v1_level(info, files, folder)
                            : add_v2_level(info, files, folder)) {
      controlled = true;
    } else if (const std::string problem = files.problem();
               // Only v2 may leave the controller off, and then from some level downwards.
               mount->version == 1 || controlled || !files.exists(folder) ||
               files.exists(folder, "/memory.current")) {
      note_hidden(info, problem);
    }
    if (at_point) break;
  }

  if (!mount->is_top && mount->version == 1) {
    add_v1_ancestors(info, files, mount->point);
  } else if (!mount->is_top) {
    info.notes.push_back("limits above " + mount->point + " cannot be seen from this container");
  } else if (mount->version == 2 && !controlled) {
    std::string_view controllers = files.read(mount->point, "/cgroup.controllers").value_or("");
    if (!lists(take_until(controllers, '\n'), ' ', "memory")) {
      note_hidden(info, mount->point + " has no memory controller");
    }
  }
}

}  // namespace kex::detail
