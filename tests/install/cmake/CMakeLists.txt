cmake_minimum_required(VERSION 3.16)
project(program C)

find_package(dynshape ${WANTED} REQUIRED)
find_package(dynshape REQUIRED) # as a second folder of one project would

add_executable(shared ../program.c)
target_link_libraries(shared PRIVATE dynshape::dynshape)
add_executable(static ../program.c)
target_link_libraries(static PRIVATE dynshape::dynshape_static)
