#pragma once

#include <iostream>
#include <optional>
#include <string>

namespace example {

/// For a program whose one option, `flag`, is `usual` or `other`: whether it is `usual`, as it is
/// by default. For any other command line it prints the usage and returns nothing.
inline std::optional<bool> is_usual(int argc, char** argv, const std::string& flag,
                                    const std::string& usual, const std::string& other) {
  std::string given;
  for (int i = 1; i < argc; ++i) given.append(i > 1 ? "=" : "").append(argv[i]);
  if (argc == 1 || given == flag + '=' + usual) return true;
  if (given == flag + '=' + other) return false;
  std::cerr << "usage: " << argv[0] << " [" << flag << ' ' << usual << '|' << other << "]\n";
  return std::nullopt;
}

}  // namespace example
