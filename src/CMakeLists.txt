add_library(emp_headers INTERFACE)
add_library(emp::headers ALIAS emp_headers)
target_include_directories(emp_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_compile_features(emp_headers INTERFACE cxx_std_20)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *_kernels.cpp *.cu)
file(GLOB cases CONFIGURE_DEPENDS games/cases/*.cpp)
list(REMOVE_ITEM sources ${cases})
if(EMP_CUDA)
  target_compile_features(emp_headers INTERFACE cuda_std_20)
  target_compile_definitions(emp_headers INTERFACE EMP_WITH_CUDA)
else()
  list(FILTER sources EXCLUDE REGEX "\\.cu$|/core/gpu\\.cpp$")
endif()

add_library(emp SHARED ${sources})
add_library(emp::emp ALIAS emp)
emp_device_sources(${kernels})
target_include_directories(emp PRIVATE .)
# fmt stands before LibTorch, whose wheels bundle another version of its headers.
# The threads are OpenMP's, and so the same as LibTorch's.
target_link_libraries(emp
  PUBLIC emp::headers fmt::fmt spdlog::spdlog torch Eigen3::Eigen nlohmann_json::nlohmann_json
  PRIVATE OpenMP::OpenMP_CXX hwy::hwy indicators::indicators yaml-cpp::yaml-cpp ${CMAKE_DL_LIBS})
emp_compile_options(emp)
# Whatever links the library must find its private libraries too.
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  target_link_options(emp INTERFACE "LINKER:-rpath-link,${prefix}/lib")
endforeach()

# What an exported controller needs, in the order of its includes.
set(runtime core/portable core/vec core/dual core/views config/range games/definition games/model
    games/optimal_control games/queries nets/shape learners/frame deploy/status deploy/standalone)
list(TRANSFORM runtime PREPEND "../include/emp/")
list(TRANSFORM runtime APPEND ".hpp")
emp_embed_sources(emp runtime ${runtime})

emp_add_games(emp_games ${cases})
add_library(emp::games ALIAS emp_games)
set_target_properties(emp_games PROPERTIES EXPORT_NAME games)
set_target_properties(emp_headers PROPERTIES EXPORT_NAME headers)
