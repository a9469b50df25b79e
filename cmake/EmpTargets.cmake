# Compiler settings for the project's own targets.
function(emp_compile_options target)
  set(flags -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  if(EMP_WARNINGS_AS_ERRORS)
    list(APPEND flags -Werror)
  endif()
  # These let the compiler share and hoist calls such as tan(u). NaN and infinity keep their meaning.
  list(APPEND flags -fno-math-errno -fno-trapping-math -fno-signed-zeros)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()

# A library of games. It is shared so that its bytes can key the ground-truth cache.
function(emp_add_games target)
  add_library(${target} SHARED ${ARGN})
  target_link_libraries(${target} PRIVATE emp::headers)
  # Games register themselves when loaded, so no symbol of theirs is ever referenced.
  target_link_options(${target} INTERFACE LINKER:--no-as-needed)
  emp_compile_options(${target})
endfunction()
