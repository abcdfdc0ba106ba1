// Which actors send events to which.
#pragma once

#include "document/document.h"

// Visits the events that an object and its inline objects send, hear or may send.
typedef void ed_event_visitor(void *context, ke_name event, ke_property_role role);
void ed_visit_events(const ke_object *object, ed_event_visitor *visit, void *context);

typedef struct ed_link {
    int sender, receiver; // slots
    ke_name event;
    bool is_guess; // its name may be no event, so it is listed only if something hears it
} ed_link;
typedef KE_ARRAY(ed_link) ed_links;

// Replaces `links`. An event that nothing hears has ED_NO_SLOT as its receiver.
void ed_find_links(ed_document *document, ed_links *links);
// Adds to the selection all that is joined, attached or wired to it.
void ed_select_contraption(ed_document *document);
// What should hear an event that is meant for this actor: for a body, the joint that can drive it.
int ed_receiver_for(ed_document *document, int slot);
// Has one trigger the other, and gives a joint what it needs to answer.
bool ed_wire(ed_document *document, int sender, int receiver);
