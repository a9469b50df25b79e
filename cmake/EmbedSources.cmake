# Script: writes OUTPUT, a C++ file that registers the text of each of SOURCES under GROUP.
# `emp_export` pastes that text into the headers that it writes.
set(code "#include \"emp/core/sources.hpp\"\n\n[[maybe_unused]] static const bool registered[] = {\n")
foreach(source IN LISTS SOURCES)
  file(READ "${source}" text)
  string(APPEND code "emp::register_source(emp::SourceGroup::${GROUP}, R\"emp_source(${text})emp_source\"),\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}};\n")
