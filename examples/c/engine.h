// The parts of a small engine: a job system, props in its own structs, and a crowd.
#ifndef ENGINE_H
#define ENGINE_H

#include <anim.h>
#include <stdbool.h>

// These end the program with a message if they fail.
void check(AnimResult result);
void *allocate(size_t count, size_t size);

// Adds bytes to an FNV-1a checksum.
uint64_t hash(uint64_t sum, const void *bytes, size_t count);

typedef struct Jobs Jobs;
Jobs *jobs_create(size_t threads);
// An AnimParallelFor, whose `user` is the job system.
void jobs_parallel_for(void *user, size_t count, AnimJob job, void *context);
size_t jobs_batch_count(const Jobs *jobs);
void jobs_destroy(Jobs *jobs);

typedef struct Props Props;
Props *props_create(AnimAnimatorId anim, size_t count);
void props_think(Props *props, size_t tick);
// Gives how many props have changed.
size_t props_apply(Props *props);
uint64_t props_hash(const Props *props, uint64_t sum);
void props_destroy(Props *props);

typedef struct Crowd Crowd;
// `model` is the path of a glTF file, or null for the built-in rig.
Crowd *crowd_create(AnimAnimatorId anim, const char *model, size_t count);
void crowd_think(Crowd *crowd, size_t tick);
// Gives how many matrices it has uploaded.
size_t crowd_pose(Crowd *crowd);
uint64_t crowd_hash(const Crowd *crowd, uint64_t sum);
void crowd_destroy(Crowd *crowd);

#endif
