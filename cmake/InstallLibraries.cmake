# Script: installs the libraries that the program `apps` loads, and `lazy_libraries` with theirs, but
# for the system's and our own.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${apps}" MODULES ${lazy_libraries}
  RESOLVED_DEPENDENCIES_VAR libraries UNRESOLVED_DEPENDENCIES_VAR drivers CONFLICTING_DEPENDENCIES_PREFIX conflicts
  POST_EXCLUDE_REGEXES "^/lib" "^/usr/lib")
foreach(name IN LISTS conflicts_FILENAMES)
  list(GET conflicts_${name} 0 library)
  list(APPEND libraries "${library}")
endforeach()
list(FILTER libraries EXCLUDE REGEX "/libemp[^/]*$")
file(INSTALL ${libraries} ${lazy_libraries}
  DESTINATION "${CMAKE_INSTALL_PREFIX}/lib" TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN)
