# `cmake --install`, the package that `find_package(emp)` finds, and `cpack`.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
include(CMakePackageConfigHelpers)

list(TRANSFORM EMP_APPS APPEND _main OUTPUT_VARIABLE mains)
install(TARGETS emp emp_headers emp_games emp_cli ${mains} EXPORT emp DESTINATION lib)
if(EMP_CUDA)
  install(TARGETS emp_cuda emp_games_cuda EXPORT emp DESTINATION lib)
endif()
install(TARGETS ${EMP_APPS} emp_bench DESTINATION bin)
install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY configs DESTINATION share/emp)
install(FILES cmake/DeviceCode.cu.in DESTINATION share/emp)
install(FILES "${EMP_PLOTLY}" DESTINATION share/emp RENAME plotly.min.js)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/emp)
install(DIRECTORY docs examples DESTINATION share/doc/emp)

# A project may use an older compiler than this build did, whose C++ library would then be too old.
find_file(EMP_STANDARD_LIBRARY libstdc++.so.6 PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES lib NO_DEFAULT_PATH)

install(EXPORT emp NAMESPACE emp:: DESTINATION lib/cmake/emp FILE empLibraries.cmake)
configure_file(cmake/empConfig.cmake.in empConfig.cmake @ONLY)
write_basic_package_version_file(empConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/EmbedSources.cmake cmake/EmpCuda.cmake cmake/EmpTargets.cmake
              cmake/DeviceCode.cu.in cmake/DeviceCode.map
              "${PROJECT_BINARY_DIR}/empConfig.cmake" "${PROJECT_BINARY_DIR}/empConfigVersion.cmake"
        DESTINATION lib/cmake/emp)

# The archive also holds the libraries that the apps load, so that they run on another machine.
# A CUDA build of LibTorch opens these only when it needs them, so no scan of the apps finds them.
set(lazy_libraries libmkl_def.so.* libmkl_mc3.so.* libmkl_avx*.so.* libmkl_vml_*.so.*
    libtorch_cuda_linalg.so libcaffe2_nvrtc.so)
list(TRANSFORM lazy_libraries PREPEND "${TORCH_INSTALL_PREFIX}/lib/")
file(GLOB lazy_libraries ${lazy_libraries})
install(CODE "set(apps \"$<TARGET_FILE:emp_train>\")\nset(lazy_libraries \"${lazy_libraries}\")"
        COMPONENT libraries EXCLUDE_FROM_ALL)
install(SCRIPT cmake/InstallLibraries.cmake COMPONENT libraries EXCLUDE_FROM_ALL)
set(CPACK_GENERATOR TGZ)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL Unspecified libraries)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
include(CPack)
