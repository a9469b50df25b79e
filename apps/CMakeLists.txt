# All that the apps add to the library: arguments, folders, tables, pages, signals and the terminal.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS commands/*.cpp process/*.cpp report/*.cpp)
add_library(emp_cli SHARED cli.cpp ${sources})
target_include_directories(emp_cli PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/src>")
target_link_libraries(emp_cli
  PUBLIC emp::emp "$<BUILD_INTERFACE:CLI11::CLI11;Eigen3::Eigen>"
  PRIVATE indicators::indicators spdlog::spdlog)
target_compile_options(emp_cli PRIVATE $<$<CONFIG:Release>:-O1>)
emp_compile_by_folder(emp_cli)
target_compile_definitions(emp_cli PRIVATE EMP_VERSION="${PROJECT_VERSION}")
emp_compile_options(emp_cli)

foreach(app IN LISTS EMP_APPS)
  add_library(${app}_main STATIC ${app}.cpp)
  add_library(emp::${app}_main ALIAS ${app}_main)
  target_link_libraries(${app}_main PRIVATE emp_cli)
  target_compile_options(${app}_main PRIVATE -O0)  # It only lists its options.
  emp_compile_options(${app}_main)
endforeach()

# A project that takes this one in calls emp_add_apps itself.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
emp_add_apps()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
add_executable(emp_bench emp_bench.cpp ${benchmarks})

target_link_libraries(emp_bench PRIVATE emp_games emp_cli hwy::hwy)
emp_compile_options(emp_bench)
