# Compiler settings for the project's own targets.
function(emp_compile_options target)
  set(flags -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  if(EMP_WARNINGS_AS_ERRORS)
    list(APPEND flags -Werror)
  endif()
  # These let the compiler share and hoist calls such as tan(u). NaN and infinity keep their meaning.
  list(APPEND flags -fno-math-errno -fno-trapping-math -fno-signed-zeros)
  target_compile_options(${target} PRIVATE ${flags})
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
  emp_add_device_code(${target} GAMES ${ARGN})
  emp_embed_sources(${target} games ${ARGN})
  target_link_libraries(${target} PRIVATE emp::headers)
  # Games register themselves when loaded, so no symbol of theirs is ever referenced.
  target_link_options(${target} INTERFACE LINKER:--no-as-needed)
  # Dual numbers are far too slow unoptimised, and a project may set no build type.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  emp_compile_options(${target})
endfunction()

set(EMP_APPS emp_train emp_eval emp_solve emp_export emp_infer emp_check emp_report saldg_train
    CACHE INTERNAL "The apps that emp_add_apps builds")

# emp_add_apps([GAMES file...] [LOSSES file...])
#
# Builds every app, with the shipped games and with those files' games and loss terms.
function(emp_add_apps)
  cmake_parse_arguments(PARSE_ARGV 0 own "" "" "GAMES;LOSSES")
  if(own_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "emp_add_apps takes GAMES and LOSSES, and not: ${own_UNPARSED_ARGUMENTS}")
  endif()
  set(libraries emp::games)
  if(own_GAMES)
    emp_add_games(own_games ${own_GAMES})
    list(APPEND libraries own_games)
  endif()
  if(own_LOSSES)
    add_library(own_losses SHARED ${own_LOSSES})
    target_link_libraries(own_losses PRIVATE emp::emp)
    target_link_options(own_losses INTERFACE LINKER:--no-as-needed)
    list(APPEND libraries own_losses)
  endif()
  # Each app's main() is in a library, so that a project of games compiles nothing else.
  file(CONFIGURE OUTPUT emp_app.cpp CONTENT "")
  foreach(app IN LISTS EMP_APPS)
    add_executable(${app} "${CMAKE_CURRENT_BINARY_DIR}/emp_app.cpp")
    target_link_libraries(${app} PRIVATE ${libraries} emp::${app}_main)
  endforeach()
endfunction()
