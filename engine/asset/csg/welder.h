// Gives points that are nearly the same one index. The first of them keeps its place.
#pragma once

#include "asset/csg/dvec.h"

// Starts zeroed but for `tolerance`, which is above 0.
typedef struct ke_welder {
    double tolerance;
    dvec_array points;
    int *slots; // a hash table by grid cell, of point indices plus 1
    uint32_t slot_count;
} ke_welder;

int ke_weld(ke_welder *welder, dvec point);
// Frees the rest, and hands the points to the caller.
dvec_array ke_welder_finish(ke_welder *welder);
