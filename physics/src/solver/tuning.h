// The figures that single mechanisms and squads are both solved by.
#pragma once

// Errors, in metres or radians.
#define KP_NOISE 1e-7f
#define KP_TIGHT 5e-5f
#define KP_FAR_APART 0.02f
// The most that one pass closes, and the most that it turns a body.
#define KP_MOST_CLOSED 0.1f
#define KP_MOST_TURN 0.3f
// Joints that are further open than this get one pass a substep, so that they close gently.
#define KP_SLOW_OPENNESS 1.0f

enum {
    KP_CLOSING_PASSES = 4,
    KP_HALVINGS = 4,
    // A chain that snaps taut has a load that the last substep could not foresee.
    KP_STIFFENINGS = 3
};

// The most inertia that a body borrows, over its own. It is for joints that cannot all be closed,
// whose load has no limit.
#define KP_MOST_BORROWED 1e5f
// The borrowed part moves at the body's recent mean speed, which follows by this share a substep.
// That damps the ringing, which a changing load would otherwise pump up, and spares the swing.
#define KP_MEAN_RATE 0.1f

// As shares of the kinetic energy: the debt that is only the ripple of a good integrator; the most
// that a loss, such as an impact's, entitles a mechanism to gain later; and the most that a true
// centripetal impulse holds.
#define KP_RIPPLE 0.002f
#define KP_MOST_CREDIT 0.005f
#define KP_MOST_CENTRIPETAL 0.1f
