#include "files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <system_error>

namespace kex::detail {
namespace {

struct Descriptor {
  explicit Descriptor(const char* path) : number(::open(path, O_RDONLY | O_CLOEXEC)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number >= 0) ::close(number);
  }
  int number;
};

bool is_blank(char c) { return c == ' ' || c == '\t'; }

}  // namespace

const char* Files::locate(std::string_view folder, std::string_view name) {
  path_.resize(root_size_);
  path_.reserve(256);
  return path_.append(folder).append(name).c_str();
}

std::optional<std::string_view> Files::load(bool to_the_end) {
  const Descriptor file(path_.c_str());
  error_ = file.number < 0 ? errno : 0;
  std::span<char> buffer = small_;
  std::size_t size = 0;
  while (error_ == 0) {
    const ssize_t count = ::read(file.number, buffer.data() + size, buffer.size() - size);
    if (count < 0) {
      if (errno != EINTR) error_ = errno;
      continue;
    }
    size += static_cast<std::size_t>(count);
    if (size == buffer.size()) {
      if (size == small_.size()) large_.assign(small_.data(), size);
      large_.resize(4 * size);
      buffer = large_;
    } else if (count == 0 || !to_the_end) {
      return std::string_view(buffer.data(), size);
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> Files::read(std::string_view folder, std::string_view name) {
  locate(folder, name);
  return load(false);
}

std::optional<std::string_view> Files::read_table(std::string_view path) {
  locate(path);
  return load(true);
}

std::string_view Files::require(std::string_view folder, std::string_view name) {
  const auto text = read(folder, name);
  if (!text) cannot_know(problem());
  return *text;
}

std::size_t Files::require_number(std::string_view folder, std::string_view name) {
  const auto number = to_number_line(require(folder, name));
  if (!number) cannot_know(problem());
  return *number;
}

bool Files::exists(std::string_view folder, std::string_view name) {
  return ::access(locate(folder, name), F_OK) == 0;
}

// Old kernels offer the swap counters of cgroup v1, and refuse to read them when they are off.
bool Files::missing() const { return error_ == ENOENT || error_ == EOPNOTSUPP; }

std::string Files::problem() const {
  const std::string path = path_.substr(root_size_);
  if (error_ == 0) return path + " is malformed";
  return path + " cannot be read (" + std::generic_category().message(error_) + ')';
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

bool lists(std::string_view list, char separator, std::string_view item) {
  while (!list.empty()) {
    if (take_until(list, separator) == item) return true;
  }
  return false;
}

std::optional<std::size_t> to_number(std::string_view text) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<std::size_t> to_number_line(std::string_view text) {
  if (!text.ends_with('\n')) return std::nullopt;
  return to_number(text.substr(0, text.size() - 1));
}

std::optional<std::size_t> field(std::string_view text, std::string_view key,
                                 std::string_view unit) {
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next != end;) {
    const auto* const match =
        static_cast<const char*>(::memmem(next, end - next, key.data(), key.size()));
    if (match == nullptr) break;
    next = match + key.size();
    const char* line = match;
    while (line != text.data() && is_blank(line[-1])) --line;
    if ((line != text.data() && line[-1] != '\n') || next == end || !is_blank(*next)) continue;

    std::size_t value = 0;
    const auto [stop, error] = std::from_chars(std::find_if_not(next, end, is_blank), end, value);
    const std::string_view rest(stop, end);
    if (error != std::errc() || !rest.starts_with(unit) ||
        !rest.substr(unit.size()).starts_with('\n'))
      break;
    return value;
  }
  return std::nullopt;
}

std::optional<std::size_t> kb_field(std::string_view text, std::string_view key) {
  const auto kb = field(text, key, " kB");
  if (!kb || *kb > unlimited / 1024) return std::nullopt;
  return *kb * 1024;
}

std::optional<std::size_t> sum_of_fields(std::string_view text,
                                         std::span<const std::string_view> keys) {
  std::size_t sum = 0;
  for (const std::string_view key : keys) {
    const auto value = field(text, key);
    if (!value) return std::nullopt;
    sum = plus(sum, *value);
  }
  return sum;
}

}  // namespace kex::detail
