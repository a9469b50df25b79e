cmake_minimum_required(VERSION 3.25)
project(more_games LANGUAGES CXX)

find_package(emp REQUIRED)
emp_add_apps(GAMES strait.cpp pick_and_place.cpp)
