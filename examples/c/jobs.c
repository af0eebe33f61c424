// A pool of threads with one parallel loop, in which the calling thread takes part.
#include "engine.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct Jobs {
    pthread_t *workers;
    size_t worker_count;

    // The mutex guards all that follows it.
    pthread_mutex_t mutex;
    pthread_cond_t has_work, is_done;
    AnimJob job;
    void *context;
    size_t count, started, finished, batches;
    bool is_stopping;
};

// Runs jobs until all have been started. The mutex is held before and after.
static void take_part(Jobs *jobs) {
    while (jobs->started < jobs->count) {
        size_t index = jobs->started++;
        AnimJob job = jobs->job;
        void *context = jobs->context;
        pthread_mutex_unlock(&jobs->mutex);
        job(context, index);
        pthread_mutex_lock(&jobs->mutex);
        if (++jobs->finished == jobs->count) {
            pthread_cond_signal(&jobs->is_done);
        }
    }
}

static void *work(void *user) {
    Jobs *jobs = user;
    pthread_mutex_lock(&jobs->mutex);
    while (!jobs->is_stopping) {
        if (jobs->started < jobs->count) {
            take_part(jobs);
        } else {
            pthread_cond_wait(&jobs->has_work, &jobs->mutex);
        }
    }
    pthread_mutex_unlock(&jobs->mutex);
    return NULL;
}

Jobs *jobs_create(size_t threads) {
    Jobs *jobs = allocate(1, sizeof *jobs);
    jobs->worker_count = threads - 1;
    jobs->workers = allocate(jobs->worker_count, sizeof *jobs->workers);
    pthread_mutex_init(&jobs->mutex, NULL);
    pthread_cond_init(&jobs->has_work, NULL);
    pthread_cond_init(&jobs->is_done, NULL);
    for (size_t i = 0; i < jobs->worker_count; i++) {
        if (pthread_create(&jobs->workers[i], NULL, work, jobs) != 0) {
            fprintf(stderr, "error: cannot start a thread\n");
            exit(1);
        }
    }
    return jobs;
}

void jobs_parallel_for(void *user, size_t count, AnimJob job, void *context) {
    Jobs *jobs = user;
    pthread_mutex_lock(&jobs->mutex);
    jobs->job = job;
    jobs->context = context;
    jobs->count = count;
    jobs->started = jobs->finished = 0;
    jobs->batches++;
    pthread_cond_broadcast(&jobs->has_work);
    take_part(jobs);
    while (jobs->finished < count) {
        pthread_cond_wait(&jobs->is_done, &jobs->mutex);
    }
    pthread_mutex_unlock(&jobs->mutex);
}

size_t jobs_batch_count(const Jobs *jobs) {
    return jobs->batches;
}

void jobs_destroy(Jobs *jobs) {
    pthread_mutex_lock(&jobs->mutex);
    jobs->is_stopping = true;
    pthread_cond_broadcast(&jobs->has_work);
    pthread_mutex_unlock(&jobs->mutex);
    for (size_t i = 0; i < jobs->worker_count; i++) {
        pthread_join(jobs->workers[i], NULL);
    }
    pthread_cond_destroy(&jobs->is_done);
    pthread_cond_destroy(&jobs->has_work);
    pthread_mutex_destroy(&jobs->mutex);
    free(jobs->workers);
    free(jobs);
}
