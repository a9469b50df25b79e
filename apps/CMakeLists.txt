add_library(emp_cli STATIC cli.cpp)
target_link_libraries(emp_cli PUBLIC emp::emp $<BUILD_INTERFACE:CLI11::CLI11>)
target_compile_definitions(emp_cli PRIVATE EMP_VERSION="${PROJECT_VERSION}")
emp_compile_options(emp_cli)

foreach(app IN LISTS EMP_APPS)
  add_library(${app}_main STATIC ${app}.cpp)
  add_library(emp::${app}_main ALIAS ${app}_main)
  target_link_libraries(${app}_main PRIVATE emp_cli)
  emp_compile_options(${app}_main)
endforeach()

# A project that takes this one in calls emp_add_apps itself.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
emp_add_apps()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
add_executable(emp_bench emp_bench.cpp ${benchmarks})
target_include_directories(emp_bench PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(emp_bench PRIVATE emp_games emp_cli hwy::hwy)
emp_compile_options(emp_bench)
