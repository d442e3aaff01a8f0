#include <kex/bytes.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "report.hpp"

namespace kex {
namespace {

using detail::unlimited;

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view digits = "0123456789";

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view run = text.substr(0, text.find_first_not_of(digits));
  text.remove_prefix(run.size());
  return run;
}

/// Takes "e9", "e+9" or "e-3". A bare "e" is the unit exbibyte, and stays.
int take_exponent(std::string_view& text) {
  std::string_view rest = text;
  if (!take(rest, "e")) return 0;
  const bool negative = !take(rest, "+") && take(rest, "-");
  const std::string_view run = take_digits(rest);
  if (run.empty()) return 0;
  text = rest;
  int exponent = 9999;
  std::from_chars(run.data(), run.data() + run.size(), exponent);
  return std::min(exponent, 9999) * (negative ? -1 : 1);
}

std::optional<std::size_t> unit_size(std::string_view unit) {
  if (unit.ends_with("bytes")) unit.remove_suffix(1);
  if (unit.empty() || unit == "b" || unit == "byte") return 1;
  std::size_t binary = 1;
  std::size_t decimal = 1;
  for (const std::string_view prefix : {"kilo", "mega", "giga", "tera", "peta", "exa"}) {
    binary *= 1024;
    decimal *= 1000;
    if (unit.front() != prefix.front()) continue;
    const std::string_view tail = unit.substr(1);
    if (tail.empty() || tail == "i" || tail == "ib") return binary;
    if (unit == std::string(prefix.substr(0, 2)) + "bibyte") return binary;
    if (tail == "b" || unit == std::string(prefix) + "byte") return decimal;
  }
  return std::nullopt;
}

}  // namespace

std::string format_bytes(std::size_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " B";
  constexpr std::array units{" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
  std::size_t unit = 0;
  std::size_t size = 1024;
  for (; bytes / size >= 1024; size *= 1024) ++unit;
  const std::size_t tenfold = bytes % size * 10;
  std::string text = std::to_string(bytes / size) + '.';
  text += digits[tenfold / size];
  text += digits[tenfold % size * 10 / size];
  return text + units.at(unit);
}

std::size_t parse_bytes(std::string_view text) {
  const auto refuse = [text](const std::string& cause) {
    return Error(std::string("kex::parse_bytes: '").append(text).append("' ").append(cause));
  };
  std::string lower(trim(text));
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  std::string_view rest = lower;
  if (rest.starts_with('-')) throw refuse("is negative");
  if (rest.find(',') != std::string_view::npos) {
    throw refuse("is ambiguous: a comma may group digits or mark decimals. Write 1500 or 1.5G");
  }
  take(rest, "+");

  // The size is significand * 10^exponent * unit, in integers wherever it is whole.
  std::string significand(take_digits(rest));
  const std::string_view fraction = take(rest, ".") ? take_digits(rest) : "";
  significand += fraction;
  if (significand.empty()) throw refuse("does not start with a number. Write a size such as 2G");
  auto exponent = take_exponent(rest) - static_cast<long>(fraction.size());
  rest = trim(rest);
  if (rest.find_first_of(".0123456789") != std::string_view::npos) {
    throw refuse("is not one decimal number and a unit. Write a size such as 1500000 or 1.5G");
  }
  const std::optional<std::size_t> unit = unit_size(rest);
  if (!unit) {
    throw refuse(std::string("has the unknown unit '").append(rest) +
                 "'. Use B, K, M, G, T (or KiB...: powers of 1024) or kB, MB, GB, TB (of 1000)");
  }

  significand.erase(0, significand.find_first_not_of('0'));
  if (significand.empty()) return 0;
  for (; significand.back() == '0'; ++exponent) significand.pop_back();
  if (exponent < 0 && *unit == 1)
    throw refuse("is not a whole number of bytes. Is a unit missing?");
  // Decimals past the nineteenth digit are below one byte.
  for (; exponent < 0 && significand.size() > 19; ++exponent) significand.pop_back();

  const std::string too_large = "is too large: the most is " + std::to_string(unlimited) + " bytes";
  std::size_t value = 0;
  const char* const first = significand.data();
  if (std::from_chars(first, first + significand.size(), value).ec != std::errc())
    throw refuse(too_large);
  if (exponent < 0) {
    const long double scaled =
        std::round(static_cast<long double>(value) * static_cast<long double>(*unit) /
                   std::pow(10.0L, static_cast<long double>(-exponent)));
    if (scaled >= static_cast<long double>(unlimited)) throw refuse(too_large);
    if (scaled == 0) throw refuse("is less than one byte");
    return static_cast<std::size_t>(scaled);
  }
  for (; exponent > 0 && value <= unlimited / 10; --exponent) value *= 10;
  if (exponent > 0 || value > unlimited / *unit) throw refuse(too_large);
  return value * *unit;
}

}  // namespace kex
