cmake_minimum_required(VERSION 3.25)
project(emp VERSION 0.3.0 LANGUAGES CXX)

option(EMP_CUDA "Run on NVIDIA GPUs. Needs nvcc and a CUDA build of LibTorch" OFF)
option(EMP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(EMP_WARNINGS_AS_ERRORS "Fail on warnings in the project's own code" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The build tree mirrors an installation, so apps find configs and libraries the same way in both.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/emp")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/share/emp/configs" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
configure_file(cmake/DeviceCode.cu.in share/emp/DeviceCode.cu.in COPYONLY)

include(cmake/EmpCuda.cmake)
# GoogleTest asks for this later, so a second configuration would add -pthread and rebuild everything.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Torch 2.10 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
find_path(EMP_BOOST_HEADERS boost/math/distributions/binomial.hpp REQUIRED)

# plotly's Python package holds the script that draws the reports.
file(GLOB plotly_folders "$ENV{EMP_PLOTLY_PREFIX}/lib/python3*/site-packages/plotly/package_data")
find_file(EMP_PLOTLY plotly.min.js HINTS ${plotly_folders} REQUIRED)
configure_file("${EMP_PLOTLY}" share/emp/plotly.min.js COPYONLY)

include(cmake/EmpTargets.cmake)
include(cmake/EmpUnity.cmake)

add_subdirectory(src)
add_subdirectory(apps)
include(cmake/EmpInstall.cmake)
if(EMP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
