#include <karmic/physics/base.h>

const char *kp_result_text(kp_result result) {
    switch (result) {
    case KP_OK:
        return "no error";
    case KP_ERROR_ID:
        return "the id is null, was destroyed, or belongs to another world";
    case KP_ERROR_VALUE:
        return "a value is missing, is not finite or is out of range; kp_get_refusal says which";
    case KP_ERROR_DEGENERATE:
        return "the shape has no size; give it some extent";
    case KP_ERROR_MEMORY:
        return "memory ran out; free some and try again";
    case KP_ERROR_SNAPSHOT:
        return "the snapshot is damaged or was made by another version of the library";
    case KP_ERROR_BUSY:
        return "a substep callback may only read, push and wake bodies; do this after the step";
    }
    return "an unknown error";
}
