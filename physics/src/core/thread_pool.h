// The job system that a world uses when its host brings none.
#pragma once

#include <karmic/physics/world.h>

typedef struct kp_thread_pool kp_thread_pool;

// NULL when memory has run out. Threads that the system refuses are done without.
kp_thread_pool *kp_thread_pool_create(const kp_allocator *allocator, int threads);
void kp_thread_pool_destroy(const kp_allocator *allocator, kp_thread_pool *pool);
kp_jobs kp_thread_pool_jobs(kp_thread_pool *pool);
