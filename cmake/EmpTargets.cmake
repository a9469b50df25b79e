# Compiler settings for the project's own targets.
function(emp_compile_options target)
  set(flags -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  if(EMP_WARNINGS_AS_ERRORS)
    list(APPEND flags -Werror)
  endif()
  # These let the compiler share and hoist calls such as tan(u). NaN and infinity keep their meaning.
  list(APPEND flags -fno-math-errno -fno-trapping-math -fno-signed-zeros)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${flags}>" "$<$<COMPILE_LANGUAGE:CUDA>:${EMP_NVCC_FLAGS}>")
endfunction()

# Marks sources that hold device code. With CUDA, nvcc compiles them for both devices.
function(emp_device_sources)
  if(EMP_CUDA)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
  endif()
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    set_property(GLOBAL APPEND PROPERTY EMP_DEVICE_SOURCES "${source}")
  endforeach()
endfunction()

# Builds the text of the given files into the target, for emp_export.
function(emp_embed_sources target group)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND paths "${source}")
  endforeach()
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_sources.cpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedSources.cmake")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${paths}" "-DGROUP=${group}" "-DOUTPUT=${output}" -P "${script}"
    DEPENDS ${paths} "${script}" VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

# A library of games. It is shared so that its bytes can key the ground-truth cache.
function(emp_add_games target)
  add_library(${target} SHARED ${ARGN})
  emp_device_sources(${ARGN})
  emp_embed_sources(${target} games ${ARGN})
  target_link_libraries(${target} PRIVATE emp::headers)
  # Games register themselves when loaded, so no symbol of theirs is ever referenced.
  target_link_options(${target} INTERFACE LINKER:--no-as-needed)
  emp_compile_options(${target})
endfunction()
