target_sources(karmic-editor-lib PRIVATE
  actor_text.c asset.c classes.c drop.c figure.c joint.c mesh.c mirror.c open.c save.c)
