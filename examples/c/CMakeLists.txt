cmake_minimum_required(VERSION 3.21)
project(engine C)

# In the checkout the library is built with cargo. A copy of this folder elsewhere finds an installed one.
if(EXISTS "${PROJECT_SOURCE_DIR}/../../crates/anim-c/CMakeLists.txt")
    add_subdirectory(../../crates/anim-c anim)
else()
    find_package(anim 0.1 REQUIRED)
endif()
find_package(Threads REQUIRED)
option(ENGINE_SHARED "Link the shared library" OFF)

add_executable(engine crowd.c jobs.c main.c props.c)
set_target_properties(engine PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON)
target_link_libraries(engine PRIVATE $<IF:$<BOOL:${ENGINE_SHARED}>,anim::shared,anim::static> Threads::Threads)
