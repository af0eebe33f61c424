# Defines anim::static and anim::shared for the files in ANIM_INCLUDE_DIR, ANIM_LIBRARY_DIR and ANIM_RUNTIME_DIR.

add_library(anim::static STATIC IMPORTED)
add_library(anim::shared SHARED IMPORTED)

set(_anim_static "${ANIM_LIBRARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}anim_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
    set(_anim_shared "${ANIM_LIBRARY_DIR}/libanim_c.dll.a")
    if(MSVC)
        set(_anim_shared "${ANIM_LIBRARY_DIR}/anim_c.dll.lib")
    endif()
    set_target_properties(anim::shared PROPERTIES
        IMPORTED_LOCATION "${ANIM_RUNTIME_DIR}/anim_c.dll" IMPORTED_IMPLIB "${_anim_shared}")
    set(ANIM_SYSTEM_LIBRARIES ntdll userenv ws2_32 dbghelp)
else()
    set(_anim_shared "${ANIM_LIBRARY_DIR}/libanim_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set_target_properties(anim::shared PROPERTIES IMPORTED_LOCATION "${_anim_shared}")
    set(ANIM_SYSTEM_LIBRARIES pthread ${CMAKE_DL_LIBS} m)
endif()
set(ANIM_LINKED_FILES "${_anim_static}" "${_anim_shared}")

# A static library leaves it to the program to link what Rust's standard library needs.
set_target_properties(anim::static PROPERTIES
    IMPORTED_LOCATION "${_anim_static}" INTERFACE_LINK_LIBRARIES "${ANIM_SYSTEM_LIBRARIES}")
set_target_properties(anim::static anim::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${ANIM_INCLUDE_DIR}")
