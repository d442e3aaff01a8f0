#include "slurm.hpp"

#include <dirent.h>

#include <map>
#include <memory>

namespace kex::detail {
namespace {

struct Task {
  std::size_t id;
  std::size_t parent;
  std::size_t resident_pages;
  bool is_stepd;
};

/// Parses "PID (NAME) STATE PARENT ...", where NAME may hold anything.
std::optional<Task> read_task(Files& files, std::string_view name) {
  std::string_view stat = files.read(std::string("/proc/").append(name), "/stat").value_or("");
  const auto id = to_number(take_until(stat, ' '));
  const bool is_stepd = stat.starts_with("(slurmstepd");
  const std::size_t name_end = stat.rfind(") ");
  if (name_end == std::string_view::npos) return std::nullopt;
  stat.remove_prefix(name_end + 2);
  take_until(stat, ' ');
  const auto parent = to_number(take_until(stat, ' '));
  for (int column = 5; column < 24; ++column) take_until(stat, ' ');
  const auto resident = to_number(take_until(stat, ' '));
  if (!id || !parent || !resident || stat.empty()) return std::nullopt;
  return Task{*id, *parent, *resident, is_stepd};
}

using Tasks = std::map<std::size_t, Task>;

const Task* stepd_above(const Task& task, const Tasks& tasks) {
  const Task* current = &task;
  // Process ids are reused during the scan, so the chain could be a loop.
  for (std::size_t steps = 0; steps < tasks.size(); ++steps) {
    const auto parent = tasks.find(current->parent);
    if (parent == tasks.end()) break;
    current = &parent->second;
    if (current->is_stepd) return current;
  }
  return nullptr;
}

}  // namespace

std::optional<std::size_t> step_resident_pages(Files& files) {
  const auto self = read_task(files, "self");
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(files.locate("/proc")), ::closedir);
  if (!self || !folder) return std::nullopt;
  Tasks tasks{{self->id, *self}};
  while (const dirent* const entry = ::readdir(folder.get())) {
    if (!to_number(entry->d_name)) continue;
    // A process that has ended since it was listed holds no memory.
    if (const auto task = read_task(files, entry->d_name)) tasks.emplace(task->id, *task);
  }

  const Task* const stepd = stepd_above(*self, tasks);
  if (stepd == nullptr) return std::nullopt;
  std::size_t pages = 0;
  for (const auto& [id, task] : tasks) {
    if (stepd_above(task, tasks) == stepd) pages = plus(pages, task.resident_pages);
  }
  return pages;
}

}  // namespace kex::detail
