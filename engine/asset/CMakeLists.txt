target_sources(karmic-engine PRIVATE
  assets.c brush.c brush_classes.c brush_mesh.c mesh_builder.c mesh_file.c shapes.c sources.c
  csg/box_tree.c csg/csg.c csg/simplify.c csg/slice.c csg/solid.c csg/stitch.c csg/welder.c)
