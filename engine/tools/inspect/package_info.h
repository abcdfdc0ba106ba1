// What `karmic info` says of a binary package. It reads every object that Karmic can use, so it
// serves `karmic check` too.
#pragma once

#include "resource/package/library.h"

#include <karmic/engine/registry.h>

// False after an error.
bool ke_describe_package(ke_registry *registry, const ke_package *package, ke_text *out,
                         ke_log *log);
