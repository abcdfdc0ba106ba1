target_sources(karmic-game PRIVATE
  bindings.c canvas.c commands.c console.c console_look.c controls.c display.c game.c hud.c input.c
  levels.c menu.c menu_look.c overlays.c pages.c play.c rewind.c screenshot.c settings.c
  settings_pages.c sounds.c timings.c)
target_link_libraries(karmic-game PUBLIC karmic::view)
