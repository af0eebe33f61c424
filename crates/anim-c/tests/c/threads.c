// The host's job system, and calls from several threads.
#include "check.h"

#include <pthread.h>
#include <stdlib.h>

enum { MANY = 5000 };

typedef struct Host {
    AnimAnimatorId at_work;
    size_t batches;
    // It repeats the first job, skips the last, and makes one up.
    bool is_sloppy;
    AnimJob job;
    void *context;
    size_t count;
} Host;

static void *run_odd_jobs(void *user) {
    const Host *host = user;
    EXPECT(anim_get_error_message()[0] == 0);
    EXPECT(anim_animator_advance(host->at_work, 1) == ANIM_RESULT_BUSY);
    for (size_t i = 1; i < host->count - host->is_sloppy; i += 2) {
        host->job(host->context, i);
    }
    return NULL;
}

static void on_two_threads(void *user, size_t count, AnimJob job, void *context) {
    Host *host = user;
    host->batches++;
    host->job = job, host->context = context, host->count = count;

    AnimAnimatorInfo info;
    GIVES(BUSY, anim_animator_get_info(host->at_work, &info, sizeof info));
    GIVES(BUSY, anim_animator_destroy(host->at_work));
    SAYS("another call");
    OK(anim_animator_advance(anim, 0));

    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, run_odd_jobs, host) == 0);
    for (size_t i = 0; i < count - host->is_sloppy; i += 2) {
        job(context, i);
    }
    if (host->is_sloppy) {
        job(context, 0);
        job(context, SIZE_MAX);
    }
    EXPECT(pthread_join(thread, NULL) == 0);
}

static void jobs_run_on_the_threads_of_the_host_and_cannot_reenter(void) {
    Host host = {{0}, 0, false, NULL, NULL, 0};
    AnimAnimatorDef def = anim_default_animator_def();
    def.parallel_for = on_two_threads;
    def.user = &host;
    AnimAnimatorId original;
    OK(anim_animator_create(&def, &original));

    Prop *many = malloc(MANY * sizeof *many);
    for (size_t i = 0; i < MANY; i++) {
        many[i] = plain_prop();
        many[i].position[1] = (float)i;
    }
    AnimRowsDef all = rows_of(many, MANY);
    OK(anim_target_register(original, &all, NULL));
    AnimTweenDef tween = anim_default_tween_def();
    tween.by = POSITION(4, 0, 0);
    tween.seconds = 1;
    AnimInstanceId last;
    for (size_t i = 0; i < MANY; i++) {
        OK(anim_tween_play(original, anim_target_subject(many[i].id), &tween, NULL, NULL));
        OK(anim_instance_spawn(original, rig, &last));
    }
    OK(anim_clip_play(original, anim_instance_subject(last), walk, NULL, NULL));
    OK(anim_animator_clone(original, &host.at_work));
    OK(anim_animator_destroy(original));

    for (size_t turn = 1; turn <= 2; turn++) {
        host.batches = 0;
        OK(anim_animator_advance(host.at_work, 0.25));
        OK(anim_animator_apply(host.at_work, &all, 1, NULL, 0));
        EXPECT(host.batches > 0);
        for (size_t i = 0; i < MANY; i++) {
            EXPECT(many[i].position[0] == (float)turn && many[i].position[1] == (float)i);
        }
        host.batches = 0;
        OK(anim_animator_pose(host.at_work, NULL, 0));
        EXPECT(turn > 1 || host.batches > 0);
        const AnimMatrix *joints;
        size_t count;
        OK(anim_instance_get_joint_matrices(host.at_work, last, &joints, &count));
        NEAR(joints[HIPS].rows[2][3], 0.5 * (double)turn);
        host.is_sloppy = true;
    }
    OK(anim_animator_destroy(host.at_work));
    free(many);
}

// Reads the shared animator, and runs animators of its own on the shared assets.
static void *read_and_create(void *unused) {
    for (int turn = 0; turn < 50; turn++) {
        const AnimMatrix *palette;
        size_t count;
        AnimAnimatorId own;
        AnimInstanceId instance;
        EXPECT(anim_instance_get_palette(anim, hero, 0, &palette, &count) == ANIM_RESULT_OK && count == 2);
        EXPECT(anim_animator_clone(anim, &own) == ANIM_RESULT_OK);
        EXPECT(anim_instance_spawn(own, rig, &instance) == ANIM_RESULT_OK);
        EXPECT(anim_machine_play(own, anim_instance_subject(instance), library, "legs", NULL, NULL) == ANIM_RESULT_OK);
        EXPECT(anim_animator_advance(own, 0.5) == ANIM_RESULT_OK);
        EXPECT(anim_animator_destroy(own) == ANIM_RESULT_OK);
        EXPECT(anim_animator_advance(own, 0.5) == ANIM_RESULT_STALE_ID);
    }
    return unused;
}

static void threads_share_assets_and_read_one_animator_together(void) {
    tick(0);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++) {
        EXPECT(pthread_create(&threads[i], NULL, read_and_create, NULL) == 0);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        EXPECT(pthread_join(threads[i], NULL) == 0);
    }
}

static void backward(void *batches, size_t count, AnimJob job, void *context) {
    ++*(size_t *)batches;
    while (count > 0) {
        job(context, --count);
    }
}

static void a_wide_hierarchy_uses_the_job_system(void) {
    size_t batches = 0;
    AnimHierarchyDef def = anim_default_hierarchy_def();
    def.parallel_for = backward;
    def.user = &batches;
    AnimHierarchyId wide;
    AnimNodeId root, leaf;
    OK(anim_hierarchy_create(&def, &wide));
    OK(anim_node_add(wide, &AT(1, 0, 0), (AnimNodeId){0}, &root));
    for (size_t i = 0; i < 4 * MANY; i++) {
        EXPECT(anim_node_add(wide, &AT((float)i, 0, 0), root, &leaf) == ANIM_RESULT_OK);
    }
    OK(anim_hierarchy_propagate(wide));
    AnimNodeInfo info;
    OK(anim_node_get_info(wide, leaf, &info, sizeof info));
    EXPECT(batches > 0 && info.world.rows[0][3] == 4 * MANY);
    OK(anim_hierarchy_destroy(wide));
}

void test_threads(void) {
    RUN(jobs_run_on_the_threads_of_the_host_and_cannot_reenter);
    RUN(threads_share_assets_and_read_one_animator_together);
    RUN(a_wide_hierarchy_uses_the_job_system);
}
