target_sources(karmic-engine PRIVATE
  ase.c assets.c brush.c brush_classes.c brush_mesh.c fit.c mesh_builder.c mesh_file.c
  shapes.c sources.c
  csg/box_tree.c csg/csg.c csg/simplify.c csg/slice.c csg/solid.c csg/stitch.c csg/welder.c)
add_subdirectory(skeletal)

option(KARMIC_ASSIMP "Read OBJ, glTF, ASE and STL meshes (needs assimp)" ON)
if(KARMIC_ASSIMP)
  find_package(assimp CONFIG)
  if(NOT assimp_FOUND)
    message(FATAL_ERROR "Install assimp (libassimp-dev), or configure with -DKARMIC_ASSIMP=OFF")
  endif()
  # A shared assimp loads what it needs. Linked directly, its draco would supply a copy of
  # stb_image in place of the system's.
  get_target_property(kind assimp::assimp TYPE)
  if(kind STREQUAL SHARED_LIBRARY)
    set_target_properties(assimp::assimp PROPERTIES INTERFACE_LINK_LIBRARIES "")
  endif()
  target_sources(karmic-engine PRIVATE import.c import_files.c import_skin.c)
  target_link_libraries(karmic-engine PRIVATE assimp::assimp)
else()
  target_sources(karmic-engine PRIVATE import_none.c)
endif()
