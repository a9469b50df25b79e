# emp_compile_by_folder(TARGET [APART source...])
#
# Compiles each of the target's folders as one unit. LibTorch's headers take longer than most files
# do, and a precompiled header saves little of that, since their templates are instantiated anew.
# So the files of a folder must not share a private name.
function(emp_compile_by_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 unit "" "" APART)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    cmake_path(GET name PARENT_PATH folder)
    if(folder AND NOT source IN_LIST unit_APART AND NOT folder MATCHES "^\\.\\.")
      string(MAKE_C_IDENTIFIER "${folder}" group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
