target_sources(karmic-engine PRIVATE
  apply.c folders.c ini.c line.c loader.c mods.c polygon.c reload.c t3d.c t3d_edit.c uc.c
  uc_tokens.c writer.c)
