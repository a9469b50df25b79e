add_library(emp_headers INTERFACE)
add_library(emp::headers ALIAS emp_headers)
target_include_directories(emp_headers INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_compile_features(emp_headers INTERFACE cxx_std_20)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB cases CONFIGURE_DEPENDS games/cases/*.cpp)
list(REMOVE_ITEM sources ${cases})

add_library(emp SHARED ${sources})
add_library(emp::emp ALIAS emp)
target_include_directories(emp PRIVATE .)
# Without OpenMP, at::parallel_for silently runs on one thread.
target_link_libraries(emp
  PUBLIC emp::headers torch Eigen3::Eigen nlohmann_json::nlohmann_json spdlog::spdlog
  PRIVATE OpenMP::OpenMP_CXX hwy::hwy indicators::indicators yaml-cpp::yaml-cpp ${CMAKE_DL_LIBS})
emp_compile_options(emp)

emp_add_games(emp_games ${cases})
