#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "../report.hpp"

namespace kex::detail {

/// Reads the kernel's text files. Text stays valid until the next read. No descriptor is kept:
/// after fork, one on /proc/self would still describe the parent.
class Files {
 public:
  /// `root` is put before every path; tests name a fixture there.
  explicit Files(std::string root = {}) : path_(std::move(root)), root_size_(path_.size()) {}

  /// A file that the kernel formats in one piece, or nothing if it cannot be read.
  std::optional<std::string_view> read(std::string_view folder, std::string_view name = {});
  /// A file that the kernel hands out a page at a time.
  std::optional<std::string_view> read_table(std::string_view path);
  /// As read, but throws Error on failure.
  std::string_view require(std::string_view folder, std::string_view name = {});
  /// A file that holds one number. Throws Error otherwise.
  std::size_t require_number(std::string_view folder, std::string_view name = {});
  bool exists(std::string_view folder, std::string_view name = {});

  /// The full path of a file, which becomes the last one named.
  const char* locate(std::string_view folder, std::string_view name = {});
  /// Whether the last read failed because this kernel has no such file.
  bool missing() const;
  /// "PATH cannot be read (REASON)" or, if the last read succeeded, "PATH is malformed".
  std::string problem() const;

 private:
  std::optional<std::string_view> load(bool to_the_end);

  std::string path_;
  std::size_t root_size_;
  int error_ = 0;
  std::array<char, 4096> small_;
  std::string large_;
};

/// Removes and returns the text before the first `separator`, or all of it.
std::string_view take_until(std::string_view& text, char separator);

/// Whether `list`, split at `separator`, holds `item`.
bool lists(std::string_view list, char separator, std::string_view item);

/// A decimal number with nothing around it.
std::optional<std::size_t> to_number(std::string_view text);

/// A file's only line, as a number. A line without its newline was cut short, and is refused.
std::optional<std::size_t> to_number_line(std::string_view text);

/// The number on the line "KEY NUMBER UNIT", which may be indented, or nothing if that line is
/// absent or malformed.
std::optional<std::size_t> field(std::string_view text, std::string_view key,
                                 std::string_view unit = {});

/// The line "KEY NUMBER kB", in bytes.
std::optional<std::size_t> kb_field(std::string_view text, std::string_view key);

/// The sum of these fields, if all are there.
std::optional<std::size_t> sum_of_fields(std::string_view text,
                                         std::span<const std::string_view> keys);

}  // namespace kex::detail
