#include "core/thread_pool.h"

#include "core/memory.h"

#include <pthread.h>

struct kp_thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_idle;
    void (*task)(void *context);
    void *context;
    int waiting, running;
    bool closing;
    int thread_count;
    pthread_t threads[];
};

static void *serve(void *argument) {
    kp_thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (!pool->waiting) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        pool->waiting--;
        pool->running++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->context);
        pthread_mutex_lock(&pool->lock);
        if (--pool->running == 0) {
            pthread_cond_signal(&pool->is_idle);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void start(void *user, int count, void (*task)(void *context), void *context) {
    kp_thread_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->waiting = count;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->has_work);
}

static void finish(void *user) {
    kp_thread_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    pool->waiting = 0; // a task that has not begun has nothing left to do
    while (pool->running) {
        pthread_cond_wait(&pool->is_idle, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

kp_thread_pool *kp_thread_pool_create(const kp_allocator *allocator, int threads) {
    kp_thread_pool *pool = kp_allocate(allocator, sizeof *pool + threads * sizeof(pthread_t));
    if (!pool) {
        return NULL;
    }
    memset(pool, 0, sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->is_idle, NULL);
    while (pool->thread_count < threads &&
           pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0) {
        pool->thread_count++;
    }
    return pool;
}

void kp_thread_pool_destroy(const kp_allocator *allocator, kp_thread_pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->has_work);
    for (int i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->is_idle);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    kp_release(allocator, pool);
}

kp_jobs kp_thread_pool_jobs(kp_thread_pool *pool) {
    return (kp_jobs){start, finish, pool};
}
