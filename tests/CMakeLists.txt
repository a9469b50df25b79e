find_package(GTest REQUIRED)
include(GoogleTest)

emp_add_games(emp_test_games support/test_games.cpp support/zero_sum_games.cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(emp_tests ${sources} support/support.cpp support/brief_runs.cpp support/closed_forms.cpp
  ../examples/crosswalk/safety_floor.cpp)
target_include_directories(emp_tests PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(emp_tests PRIVATE emp_games emp_test_games emp::emp hwy::hwy GTest::gtest)
add_dependencies(emp_tests ${EMP_APPS})
target_compile_definitions(emp_tests PRIVATE
  EMP_COMPILER="${CMAKE_CXX_COMPILER}" EMP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
emp_compile_options(emp_tests)
target_compile_options(emp_tests PRIVATE -O0)  # The work is done in the library.
set_source_files_properties(nets/fused_block_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
emp_compile_by_folder(emp_tests)
gtest_discover_tests(emp_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

find_program(EMP_NVCC nvcc PATHS /usr/local/cuda/bin)
if(EMP_NVCC AND NOT EMP_CUDA)
  set(host_sources core/device.cpp core/gpu.cpp core/tensors.cpp learners/trainer.cpp nets/fused_backend.cpp)
  list(TRANSFORM host_sources PREPEND "${PROJECT_SOURCE_DIR}/src/")
  emp_add_device_code_check("${EMP_NVCC}" "${host_sources}")
endif()
