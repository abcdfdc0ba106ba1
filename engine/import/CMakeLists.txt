target_sources(karmic-engine PRIVATE
  draft.c hke.c hke_bodies.c hke_joints.c hke_scene.c import_map.c model.c obj_writer.c)
