// Collecting events. Room for them is made before a step moves anything.
#pragma once

#include "world/state.h"

bool kp_reserve_events(kp_world *world, int waking, int contacts, int joints);
// Opens the step's events with those from before it.
void kp_open_events(kp_world *world);
// Either body may be KP_NONE.
kp_event *kp_add_event(const kp_world *world, kp_events *events, kp_event_type type, int a, int b);
// Adds a begin or an end event if that is news.
void kp_report_touch(kp_world *world, kp_events *events, kp_contact *contact, bool touching);
// Does so for a contact that the step has solved.
void kp_report_contact(kp_world *world, kp_contact *contact);
