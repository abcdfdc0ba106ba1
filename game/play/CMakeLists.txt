target_sources(karmic-game PRIVATE
  controls.c display.c hud.c play.c screenshot.c settings.c sounds.c)
target_link_libraries(karmic-game PUBLIC karmic::view)
