target_sources(karmic-engine PRIVATE
  class.c defaults.c format.c link.c object.c path.c read.c read_reference.c read_scalar.c
  refresh.c registry.c source.c units.c value.c variables.c)
