// A small engine that animates its own structs and a crowd, on its own threads.
//
// engine [MODEL.glb] [--threads N] [--count N] [--ticks N]
#include "engine.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROPS_PER_CHARACTER = 20 };

void check(AnimResult result) {
    if (result != ANIM_RESULT_OK) {
        fprintf(stderr, "error: %s\n", anim_get_error_message());
        exit(1);
    }
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "error: out of memory\n");
        exit(1);
    }
    return memory;
}

uint64_t hash(uint64_t sum, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sum = (sum ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return sum;
}

static size_t number(const char *flag, const char *text, long least, long most) {
    char *end = NULL;
    long value = text ? strtol(text, &end, 10) : 0;
    if (!text || end == text || *end || value < least || value > most) {
        fprintf(stderr, "error: %s takes a number from %ld to %ld\n", flag, least, most);
        exit(2);
    }
    return (size_t)value;
}

int main(int argc, char **argv) {
    const char *model = NULL;
    size_t threads = 4, count = 1000, ticks = 120;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--threads") == 0) {
            threads = number("--threads", argv[++i], 1, 256);
        } else if (strcmp(argv[i], "--count") == 0) {
            count = number("--count", argv[++i], 0, 1000000);
        } else if (strcmp(argv[i], "--ticks") == 0) {
            ticks = number("--ticks", argv[++i], 0, 1000000);
        } else if (argv[i][0] != '-' && !model) {
            model = argv[i];
        } else {
            bool asked = strcmp(argv[i], "--help") == 0;
            fputs("usage: engine [MODEL.glb] [--threads N] [--count N] [--ticks N]\n", asked ? stdout : stderr);
            return asked ? 0 : 2;
        }
    }

    Jobs *jobs = jobs_create(threads);
    AnimAnimatorDef def = anim_default_animator_def();
    def.parallel_for = jobs_parallel_for;
    def.user = jobs;
    AnimAnimatorId anim;
    check(anim_animator_create(&def, &anim));
    Props *props = props_create(anim, count * PROPS_PER_CHARACTER);
    Crowd *crowd = crowd_create(anim, model, count);

    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    size_t changed = 0, uploaded = 0, happened = 0;
    for (size_t tick = 0; tick < ticks; tick++) {
        props_think(props, tick);
        crowd_think(crowd, tick);
        check(anim_animator_advance(anim, 1.0 / 60.0));
        changed += props_apply(props);
        uploaded += crowd_pose(crowd);

        const AnimEvent *events;
        size_t event_count;
        check(anim_animator_list_events(anim, sizeof *events, &events, &event_count));
        for (size_t i = 0; i < event_count; i++) {
            sum = hash(sum, events[i].name, strlen(events[i].name));
            sum = hash(sum, &events[i].time, sizeof events[i].time);
        }
        happened += event_count;
    }

    printf("%zu ticks on %zu threads, with %zu batches of jobs\n", ticks, threads, jobs_batch_count(jobs));
    printf("%zu props changed, %zu matrices uploaded, %zu events\n", changed, uploaded, happened);
    printf("checksum: %016" PRIx64 "\n", crowd_hash(crowd, props_hash(props, sum)));

    crowd_destroy(crowd);
    props_destroy(props);
    check(anim_animator_destroy(anim));
    jobs_destroy(jobs);
    return 0;
}
