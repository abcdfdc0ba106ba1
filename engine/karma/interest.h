// KCollisionInterest: a standing request to hear of one actor's collisions.
#pragma once

#include "karma/layer.h"

// Has the body raise the events that its interests need.
void ke_apply_interests(const ke_actor_karma *record, kp_body_settings *settings);
// Turns a hit, or the start of a contact, into reports and their notices.
void ke_note_collision(ke_karma *karma, const kp_event *event);
void ke_send_collision(ke_karma *karma, const ke_pending_event *notice);
// For an actor that is going.
void ke_drop_interests(ke_actor_karma *record);
