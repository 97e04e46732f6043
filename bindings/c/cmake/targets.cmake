# Adds the targets heightforge::shared and heightforge::static.
function(heightforge_add_targets headers libraries)
  if(TARGET heightforge::shared)
    return()
  endif()
  add_library(heightforge::shared SHARED IMPORTED GLOBAL)
  set_target_properties(heightforge::shared PROPERTIES
    IMPORTED_LOCATION "${libraries}/${HEIGHTFORGE_SHARED}"
    IMPORTED_IMPLIB "${libraries}/${HEIGHTFORGE_SHARED}.lib"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  add_library(heightforge::static STATIC IMPORTED GLOBAL)
  set_target_properties(heightforge::static PROPERTIES
    IMPORTED_LOCATION "${libraries}/${HEIGHTFORGE_STATIC}"
    INTERFACE_LINK_LIBRARIES "${HEIGHTFORGE_SYSTEM_LIBRARIES}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")
endfunction()
