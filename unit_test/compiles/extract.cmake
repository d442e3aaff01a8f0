# Writes <name>.cpp, in which each ```cpp block of `page` is the body of a function, and errors point
# into the page. given/<name>.hpp declares the names that the blocks take for granted; its macro GIVEN
# lists the local ones, as parameters.

file(READ ${page} rest)
set(includes "")
set(functions "")
set(line 1)
while(rest MATCHES "\n```cpp\n(([^`]|`[^`])*)```(.*)")
  set(block "${CMAKE_MATCH_1}")
  set(after "${CMAKE_MATCH_3}")
  string(FIND "${rest}" "\n```cpp\n" start)
  string(SUBSTRING "${rest}" 0 ${start} before)
  string(REGEX MATCHALL "\n" newlines "${before}\n\n")
  list(LENGTH newlines count)
  math(EXPR line "${line} + ${count}")
  set(rest "${block}${after}")

  string(REGEX MATCHALL "#include <[^>]*>" own_includes "${block}")
  list(APPEND includes ${own_includes})
  string(REGEX REPLACE "#include <[^>]*>" "" block "${block}")
  string(APPEND functions "void at_line_${line}(GIVEN) {{\n#line ${line} \"${page}\"\n${block}}}\n")
endwhile()
if(functions STREQUAL "")
  message(FATAL_ERROR "${page} has no example")
endif()
list(JOIN includes "\n" includes)
file(WRITE ${name}.cpp "${includes}\n#include \"${name}.hpp\"\n${functions}")
