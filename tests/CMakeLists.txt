find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB games CONFIGURE_DEPENDS support/*_games.cpp)
emp_add_games(emp_test_games ${games})

add_library(emp_test_kernels SHARED stand_in/designator_kernels.cpp)
target_include_directories(emp_test_kernels PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(emp_test_kernels PRIVATE emp::headers)
emp_add_device_code(emp_test_kernels stand_in/designator_kernels.cpp)
emp_compile_options(emp_test_kernels)

# What the test programs have in common.
add_library(emp_test_settings INTERFACE)
target_include_directories(emp_test_settings INTERFACE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(emp_test_settings INTERFACE
  emp_games emp_test_games emp_test_kernels emp_cli hwy::hwy GTest::gtest)
target_compile_definitions(emp_test_settings INTERFACE
  EMP_COMPILER="${CMAKE_CXX_COMPILER}" EMP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(REMOVE_ITEM support ${games})
add_library(emp_test_support OBJECT ${support} stand_in/gpu_test.cpp)

# A program of its own has the stand-in, since LibTorch takes only one kind of accelerator at a time.
add_library(emp_stand_in SHARED
  stand_in/blocks.cpp stand_in/memory.cpp stand_in/operators.cpp stand_in/stand_in.cpp stand_in/stream.cpp)
target_include_directories(emp_stand_in PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(emp_stand_in PRIVATE emp::emp Eigen3::Eigen)
target_compile_definitions(emp_stand_in PRIVATE EMP_HAS_DEVICE_CODE=$<IF:$<BOOL:${EMP_CUDA}>,true,false>)
target_compile_options(emp_stand_in PRIVATE -O2)
emp_compile_options(emp_stand_in)
emp_compile_by_folder(emp_stand_in)
add_executable(emp_stand_in_tests stand_in/stand_in_test.cpp nets/fused_block_test.cpp)
target_link_libraries(emp_stand_in_tests PRIVATE emp_test_support emp_stand_in)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER sources EXCLUDE REGEX "/stand_in/[^/]*$|/fused_block_test\\.cpp$")
add_executable(emp_tests ${sources} ../examples/crosswalk/safety_floor.cpp)
target_link_libraries(emp_tests PRIVATE emp_test_support)
add_dependencies(emp_tests ${EMP_APPS})

foreach(target emp_test_support emp_stand_in_tests emp_tests)
  target_link_libraries(${target} PRIVATE emp_test_settings)
  emp_compile_options(${target})
  target_compile_options(${target} PRIVATE -O0)  # The work is done in the library.
  emp_compile_by_folder(${target})
endforeach()

set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
gtest_discover_tests(emp_tests ${discovery})
gtest_discover_tests(emp_stand_in_tests ${discovery} TEST_PREFIX "stand_in/")
