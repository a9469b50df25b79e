cmake_minimum_required(VERSION 4.4)
project(crosswalk LANGUAGES CXX)
# Nothing here is a module, and the scan for them fails on a path that is not ASCII.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(emp REQUIRED)
emp_add_apps(GAMES crosswalk.cpp LOSSES safety_floor.cpp)

add_executable(study ../library/study.cpp)
target_link_libraries(study PRIVATE emp::emp emp::games)
