#include "core/bits.h"

bool kp_bits_list(const kp_allocator *allocator, const kp_bits *bits, kp_ints *list) {
    list->count = 0;
    for (int i = 0; i < bits->count; i++) {
        uint64_t word = bits->items[i];
        if (word && !KP_RESERVE(allocator, *list, list->count + 64)) {
            return false;
        }
        int count = list->count;
        for (; word; word &= word - 1) {
            list->items[count++] = i * 64 + __builtin_ctzll(word);
        }
        list->count = count;
    }
    return true;
}

int kp_slots_peek(kp_slots *slots) {
    for (; slots->full_words < slots->used.count; slots->full_words++) {
        uint64_t free_bits = ~slots->used.items[slots->full_words];
        if (free_bits) {
            return slots->full_words * 64 + __builtin_ctzll(free_bits);
        }
    }
    return slots->full_words * 64;
}

void kp_slots_take(kp_slots *slots, int index) {
    KP_ASSERT(!kp_bits_has(&slots->used, index));
    kp_bits_put(&slots->used, index, true);
    slots->count++;
}

void kp_slots_free(kp_slots *slots, int index) {
    KP_ASSERT(kp_bits_has(&slots->used, index));
    kp_bits_put(&slots->used, index, false);
    slots->count--;
    if (index / 64 < slots->full_words) {
        slots->full_words = index / 64;
    }
}
