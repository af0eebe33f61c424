// Instances, their output, state machines and root motion.
#include "check.h"

static bool is_in(AnimLayerId machine, const char *state) {
    const char *name;
    OK(anim_machine_get_state(anim, machine, &name));
    return strcmp(name, state) == 0;
}

static void palettes_lie_in_one_buffer_and_their_changes_are_listed(void) {
    AnimInstanceId second;
    OK(anim_instance_spawn(anim, rig, &second));
    FAILS(NULL_POINTER, anim_instance_spawn(anim, rig, NULL));
    AnimReport report;
    OK(anim_animator_pose(anim, &report, sizeof report));
    EXPECT(report.written == 2 * JOINT_COUNT);
    OK(anim_instance_mark_changes_read(anim));
    const AnimMatrix placement = {{{2, 0, 0, 5}, {0, 2, 0, 0}, {0, 0, 2, 0}}};
    OK(anim_instance_set_placement(anim, second, &placement));
    FAILS(NULL_POINTER, anim_instance_set_placement(anim, second, NULL));
    FAILS(NOT_FINITE, anim_instance_set_transform(anim, second, &AT(NAN, 0, 0)));
    tick(0);

    const AnimMatrix *all, *palette;
    const AnimPaletteChange *changes;
    const AnimInstanceId *changed;
    size_t total, first, count;
    OK(anim_palette_get_all(anim, &all, &total));
    OK(anim_instance_get_palette_range(anim, second, 0, &first, &count));
    EXPECT(count == 2 && first + count <= total);
    OK(anim_instance_get_palette(anim, second, 0, &palette, &count));
    EXPECT(palette == all + first && palette[0].rows[0][3] == 5 && palette[0].rows[1][3] == 0 &&
           palette[1].rows[1][3] == 3);
    FAILS(NOT_FOUND, anim_instance_get_palette(anim, second, 1, &palette, &count));
    OK(anim_palette_list_changes(anim, ANIM_SINCE_LATEST, sizeof *changes, &changes, &count));
    EXPECT(count == 1 && changes->first == first && changes->count == 2 && changes->matrices == palette);
    OK(anim_instance_list_changes(anim, ANIM_SINCE_LATEST, &changed, &count));
    EXPECT(count == 1 && changed->bits == second.bits);

    tick(0);
    for (AnimSince since = ANIM_SINCE_LATEST; since <= ANIM_SINCE_MARK; since++) {
        OK(anim_palette_list_changes(anim, since, sizeof *changes, &changes, &count));
        OK(anim_instance_list_changes(anim, since, &changed, &total));
        EXPECT(count == since && total == since);
    }

    OK(anim_instance_despawn(anim, hero));
    FAILS(STALE_ID, anim_instance_despawn(anim, hero));
    OK(anim_animator_shrink(anim));
    OK(anim_instance_get_palette_range(anim, second, 0, &first, &count));
    EXPECT(first == 0);
}

static void model_space_leaves_the_placement_out(void) {
    FAILS(BAD_ENUM, anim_instance_set_space(anim, hero, 2));
    OK(anim_instance_set_space(anim, hero, ANIM_SPACE_MODEL));
    OK(anim_instance_set_transform(anim, hero, &AT(5, 0, 0)));
    tick(0);
    AnimMatrix placement;
    AnimBounds bounds;
    OK(anim_instance_get_placement(anim, hero, &placement));
    OK(anim_instance_get_bounds(anim, hero, 0.5f, &bounds));
    EXPECT(placement.rows[0][3] == 5 && joint_at(HIPS, 0) == 0 && bounds.lower[0] == 4.5f && bounds.upper[1] == 2);
    OK(anim_instance_set_space(anim, hero, ANIM_SPACE_WORLD));
    tick(0);
    NEAR(joint_at(HIPS, 0), 5);
}

static void the_previous_palette_lags_until_a_teleport(void) {
    const AnimMatrix *previous;
    size_t count;
    FAILS(MISFIT, anim_instance_get_previous_palette(anim, hero, 0, &previous, &count));
    OK(anim_instance_keep_previous(anim, hero, true));
    for (int x = 1; x <= 2; x++) {
        OK(anim_instance_set_transform(anim, hero, &AT((float)x, 0, 0)));
        tick(0.125);
    }
    OK(anim_instance_get_previous_palette(anim, hero, 0, &previous, &count));
    EXPECT(count == 2 && previous->rows[0][3] == 1);
    OK(anim_instance_set_transform(anim, hero, &AT(100, 0, 0)));
    OK(anim_instance_teleport(anim, hero));
    tick(0.125);
    OK(anim_instance_get_previous_palette(anim, hero, 0, &previous, &count));
    NEAR(previous->rows[0][3], 100);
}

static void a_bound_instance_writes_the_targets_of_the_host(void) {
    Prop joints[JOINT_COUNT];
    AnimTargetId ids[JOINT_COUNT];
    for (size_t i = 0; i < JOINT_COUNT; i++) {
        joints[i] = plain_prop();
    }
    rows = rows_of(joints, JOINT_COUNT);
    rows.ids = anim_column(ids, sizeof *ids);
    OK(anim_target_register(anim, &rows, NULL));
    FAILS(INVALID, anim_instance_bind(anim, rig, ids, 2, &hero));
    OK(anim_instance_bind(anim, rig, ids, JOINT_COUNT, &hero));
    OK(anim_clip_play(anim, the_hero(), nod, NULL, NULL));
    tick(0.25);
    EXPECT(joints[HEAD].position[0] == 0.25f && joints[HIPS].position[0] == 0);
    FAILS(MISFIT, anim_instance_set_transform(anim, hero, &AT(0, 0, 0)));
}

static void a_machine_follows_its_parameters(void) {
    AnimMachineDef def = anim_default_machine_def();
    def.tag = 9;
    AnimLayerId legs;
    OK(anim_machine_play(anim, the_hero(), library, "legs", &def, &legs));
    FAILS(NOT_FOUND, anim_machine_play(anim, the_hero(), library, "arms", NULL, NULL));
    def.transition = 3;
    FAILS(BAD_ENUM, anim_machine_play(anim, the_hero(), library, "legs", &def, NULL));
    EXPECT(is_in(legs, "stand"));

    double speed;
    OK(anim_parameter_set(anim, the_hero(), "speed", 0.75));
    FAILS(NOT_FOUND, anim_parameter_set(anim, the_hero(), "sped", 1));
    FAILS(NOT_FINITE, anim_parameter_set(anim, the_hero(), "speed", NAN));
    FAILS(NOT_UTF8, anim_parameter_set(anim, the_hero(), NOT_UTF8_TEXT, 1));
    FAILS(NULL_POINTER, anim_parameter_set(anim, the_hero(), NULL, 1));
    FAILS(MISFIT, anim_parameter_trigger(anim, the_hero(), "speed", 0));
    OK(anim_parameter_read(anim, the_hero(), "speed", &speed));
    tick(0.25);
    EXPECT(speed == 0.75 && is_in(legs, "go") && joint_at(HIPS, 2) == 0.5f);
    const AnimEvent *events;
    size_t count;
    OK(anim_animator_list_events(anim, sizeof *events, &events, &count));
    EXPECT(count == 2 && events[0].kind == ANIM_EVENT_KIND_EXITED && events[1].kind == ANIM_EVENT_KIND_ENTERED);
    EXPECT(strcmp(events[0].name, "stand") == 0 && events[1].tag == 9);

    OK(anim_parameter_trigger(anim, the_hero(), "agree", 0));
    OK(anim_parameter_set(anim, the_hero(), "speed", 0));
    tick(2);
    EXPECT(is_in(legs, "yes"));
    FAILS(NOT_FOUND, anim_machine_force(anim, the_hero(), legs, "dead", ANIM_TRANSITION_NONE, 0));
    FAILS(BAD_ENUM, anim_machine_force(anim, the_hero(), legs, "stand", 3, 0));
    const float heads[] = {0, 0.75f, 0.75f * 0.75f * 1.5f};
    for (AnimTransition how = ANIM_TRANSITION_NONE; how <= ANIM_TRANSITION_INERTIAL; how++) {
        OK(anim_machine_force(anim, the_hero(), legs, "stand", how, 1));
        tick(0.25);
        NEAR(joint_at(HEAD, 0), heads[how]);
        OK(anim_machine_force(anim, the_hero(), legs, "yes", ANIM_TRANSITION_NONE, 0));
        tick(2);
    }
}

static void a_blend_space_plays_with_the_options_of_a_machine(void) {
    const float heads[] = {1, 0.5f, 0.5f}, hips[] = {0.25f, 0.125f, 0.25f};
    AnimMachineDef def = anim_default_machine_def();
    def.weight = 0.5f;
    def.transition_seconds = 1;
    for (def.transition = ANIM_TRANSITION_NONE; def.transition <= ANIM_TRANSITION_INERTIAL; def.transition++) {
        OK(anim_subject_stop_all(anim, the_hero()));
        OK(anim_clip_play(anim, the_hero(), nod, NULL, NULL));
        tick(2);
        OK(anim_blend_space_play(anim, the_hero(), library, "gait", &def, NULL));
        OK(anim_parameter_set(anim, the_hero(), "pace", 0.5));
        tick(0.5);
        NEAR(joint_at(HEAD, 0), heads[def.transition]);
        if (def.transition != ANIM_TRANSITION_INERTIAL) {
            NEAR(joint_at(HIPS, 2), hips[def.transition]);
        }
    }
    def = anim_default_machine_def();
    def.blend = 4;
    FAILS(BAD_ENUM, anim_blend_space_play(anim, the_hero(), library, "gait", &def, NULL));
}

static void root_motion_moves_a_follower_or_a_transform(void) {
    AnimRootSplitDef def = anim_default_root_split_def();
    AnimClipId in_place;
    def.joint = JOINT_COUNT;
    FAILS(NOT_FOUND, anim_clip_create_with_root_motion(walk, &def, &in_place));
    def.joint = HIPS;
    OK(anim_clip_create_with_root_motion(walk, &def, &in_place));
    OK(anim_asset_table_add_clip(table, "in place", in_place));
    AnimPlayDef play = anim_default_play_def();
    play.flags = ANIM_PLAY_FLAG_LOOPING;
    OK(anim_clip_play(anim, the_hero(), in_place, &play, NULL));
    OK(anim_clip_destroy(in_place));
    tick(0.5);
    NEAR(joint_at(HIPS, 2), 0);
    OK(anim_root_motion_follow(anim, hero, true));
    tick(1.5);
    NEAR(joint_at(HIPS, 2), 3);

    AnimRootMotion step, total;
    OK(anim_root_motion_get_step(anim, the_hero(), &step, sizeof step));
    OK(anim_root_motion_get_total(anim, the_hero(), &total, sizeof total));
    EXPECT(step.travel[2] == 3 && step.turn == 0 && total.travel[2] == 4);
    AnimTransform turned = {{0, 0, 10}, {0, 1, 0, 0}, {1, 1, 1}};
    OK(anim_root_motion_move(anim, the_hero(), &turned));
    NEAR(turned.position[2], 7);
    FAILS(NULL_POINTER, anim_root_motion_move(anim, the_hero(), NULL));
    FAILS(NOT_FINITE, anim_root_motion_move(anim, the_hero(), &AT(NAN, 0, 0)));

    def.with_travel = false;
    OK(anim_clip_create_with_root_motion(walk, &def, &in_place));
    OK(anim_subject_stop_all(anim, the_hero()));
    OK(anim_clip_play(anim, the_hero(), in_place, NULL, NULL));
    OK(anim_clip_destroy(in_place));
    tick(0.5);
    OK(anim_root_motion_get_step(anim, the_hero(), &step, sizeof step));
    EXPECT(step.travel[2] == 0);
    NEAR(joint_at(HIPS, 2), 4);
}

void test_characters(void) {
    RUN(palettes_lie_in_one_buffer_and_their_changes_are_listed);
    RUN(model_space_leaves_the_placement_out);
    RUN(the_previous_palette_lags_until_a_teleport);
    RUN(a_bound_instance_writes_the_targets_of_the_host);
    RUN(a_machine_follows_its_parameters);
    RUN(a_blend_space_plays_with_the_options_of_a_machine);
    RUN(root_motion_moves_a_follower_or_a_transform);
}
