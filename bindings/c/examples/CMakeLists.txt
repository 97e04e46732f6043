cmake_minimum_required(VERSION 3.20)
project(crater C)

find_package(heightforge REQUIRED)
add_executable(crater crater.c)
target_link_libraries(crater heightforge::static)
