// IK, spring bones and overrides. At rest the hips are 1 high, and the leg is two bones of 0.5 that end at 0.2.
#include "check.h"

static AnimTwoBonesDef leg_def(void) {
    AnimTwoBonesDef def = anim_default_two_bones_def();
    def.root = THIGH, def.middle = KNEE, def.end = ANKLE;
    return def;
}

static AnimGoalDef goal_at(float x, float y, float z) {
    AnimGoalDef goal = anim_default_goal_def();
    goal.target[0] = x, goal.target[1] = y, goal.target[2] = z;
    return goal;
}

static float miss_of(AnimSolverId solver) {
    float miss;
    OK(anim_solver_read_miss(anim, hero, solver, &miss));
    return miss;
}

static AnimJointPose pose_of(uint32_t joint, AnimStage stage) {
    const AnimJointPose *poses;
    size_t count;
    OK(anim_joint_read_poses(anim, hero, stage, (uint32_t[]){HIPS, joint}, 2, sizeof *poses, &poses, &count));
    EXPECT(count == 2);
    return poses[1];
}

static void two_bones_reach_their_goal(void) {
    AnimTwoBonesDef def = leg_def();
    AnimSolverId leg;
    def.end = HEAD;
    FAILS(MISFIT, anim_solver_add_two_bones(anim, hero, &def, &leg));
    def.end = ANKLE;
    OK(anim_solver_add_two_bones(anim, hero, &def, &leg));
    AnimGoalDef goal = goal_at(0, 0.4f, 0);
    goal.pole_kind = 3;
    FAILS(BAD_ENUM, anim_solver_set_goal(anim, hero, leg, &goal));
    FAILS(NULL_POINTER, anim_solver_set_goal(anim, hero, leg, NULL));
    goal.pole_kind = ANIM_POLE_DIRECTION, goal.pole[0] = 1;
    goal.has_rotation = true, goal.rotation[1] = 1, goal.rotation[3] = 0;
    OK(anim_solver_set_goal(anim, hero, leg, &goal));
    tick(0);
    NEAR(joint_at(ANKLE, 1), 0.4);
    NEAR(joint_at(KNEE, 0), 0.4);
    NEAR(pose_of(ANKLE, ANIM_STAGE_FINAL).world.rows[0][0], -1);
    NEAR(miss_of(leg), 0);

    goal.pole_kind = ANIM_POLE_POINT, goal.pole[0] = -5;
    OK(anim_solver_set_goal(anim, hero, leg, &goal));
    tick(0);
    NEAR(joint_at(KNEE, 0), -0.4);
    goal.target[0] = NAN;
    FAILS(OUT_OF_RANGE, anim_solver_set_weight(anim, hero, leg, -1));
    FAILS(NOT_FINITE, anim_solver_set_goal(anim, hero, leg, &goal));
    tick(0);
    AnimGroundDef ground = anim_default_ground_def();
    FAILS(MISFIT, anim_solver_set_ground(anim, hero, leg, 0, &ground));
    OK(anim_solver_set_weight(anim, hero, leg, 0.5f));
    tick(0);
    NEAR(joint_at(ANKLE, 1), 0.3);
    OK(anim_solver_clear_goal(anim, hero, leg));
    tick(0);
    NEAR(joint_at(ANKLE, 1), 0.2);
    NEAR(miss_of(leg), -1);
    OK(anim_solver_remove(anim, hero, leg));
    FAILS(STALE_ID, anim_solver_set_weight(anim, hero, leg, 1));
}

static void an_aim_turns_as_far_as_its_cone_allows(void) {
    AnimAimDef def = anim_default_aim_def();
    AnimSolverId look;
    def.joint = HEAD, def.cone = 1, def.share_count = 1;
    FAILS(NULL_POINTER, anim_solver_add_aim(anim, hero, &def, &look));
    def.shares = &(AnimAimShare){HIPS, 0.25f};
    OK(anim_solver_add_aim(anim, hero, &def, &look));
    AnimGoalDef goal = goal_at(10, 1.5f, 0);
    OK(anim_solver_set_goal(anim, hero, look, &goal));
    tick(0);
    NEAR(joint_at(HAIR, 0), -0.25 * sin(1));
    NEAR(joint_at(KNEE, 0), 0.3 * sin(0.25));
    NEAR(miss_of(look), 2 * atan(1) - 1);
}

static void a_chain_keeps_to_its_limits(void) {
    AnimChainLimitDef limits[] = {anim_default_chain_limit_def(), anim_default_chain_limit_def()};
    limits[0].joint = THIGH, limits[0].upper = -1;
    limits[1].joint = KNEE, limits[1].hinge[0] = 1, limits[1].lower = -1, limits[1].upper = 1;
    AnimChainDef def = anim_default_chain_def();
    def.root = THIGH, def.end = ANKLE, def.limits = limits, def.limit_count = 2;
    AnimSolverId chain;
    FAILS(OUT_OF_RANGE, anim_solver_add_chain(anim, hero, &def, &chain));
    limits[0].upper = 0;
    OK(anim_solver_add_chain(anim, hero, &def, &chain));
    // The knee stays at (0, 0.6, 0.3), and the shin may only swing about X, so it comes to hang straight down.
    AnimGoalDef goal = goal_at(0.25f, 0.1f, 0.3f);
    OK(anim_solver_set_goal(anim, hero, chain, &goal));
    tick(0);
    NEAR(joint_at(KNEE, 2), 0.3);
    NEAR(joint_at(ANKLE, 0), 0);
    NEAR(miss_of(chain), 0.25);
}

static void a_foot_rises_by_the_height_of_its_ground(void) {
    AnimTwoBonesDef leg = leg_def();
    AnimFeetDef def = anim_default_feet_def();
    AnimSolverId feet;
    def.pelvis = HIPS, def.leg_count = 1;
    FAILS(NULL_POINTER, anim_solver_add_feet(anim, hero, &def, &feet));
    def.legs = &leg;
    OK(anim_solver_add_feet(anim, hero, &def, &feet));
    AnimGroundDef ground = anim_default_ground_def();
    OK(anim_solver_read_ankle(anim, hero, feet, 0, ground.point));
    NEAR(ground.point[1], 0.2);
    FAILS(NOT_FOUND, anim_solver_read_ankle(anim, hero, feet, 1, ground.point));
    FAILS(NULL_POINTER, anim_solver_read_ankle(anim, hero, feet, 0, NULL));
    ground.point[1] = 0.125f;
    OK(anim_solver_set_ground(anim, hero, feet, 0, &ground));
    tick(0);
    NEAR(joint_at(ANKLE, 1), 0.325);
    OK(anim_solver_clear_ground(anim, hero, feet, 0));
    tick(0);
    NEAR(joint_at(ANKLE, 1), 0.2);
}

static void spring_bones_sag_onto_a_collider(void) {
    AnimSwingDef swing = anim_default_swing_def();
    swing.stiffness = 0, swing.gravity[1] = -1;
    AnimColliderDef colliders[] = {anim_default_collider_def(), anim_default_collider_def(),
                                   anim_default_collider_def()};
    colliders[0].shape = 3, colliders[0].a[1] = 1.4f, colliders[0].b[1] = 1;
    colliders[1].joint = ANKLE, colliders[1].radius = 0.1f;
    colliders[2].shape = ANIM_SHAPE_CAPSULE, colliders[2].b[0] = 1, colliders[2].radius = 0.1f;
    AnimSpringBonesDef def = anim_default_spring_bones_def();
    def.joints = (uint32_t[]){HEAD, HAIR}, def.joint_count = 2;
    def.colliders = colliders, def.collider_count = COUNT(colliders);
    def.swing = &swing;
    AnimSolverId hair;
    FAILS(BAD_ENUM, anim_solver_add_spring_bones(anim, hero, &def, &hair));
    colliders[0].shape = ANIM_SHAPE_PLANE;
    OK(anim_solver_add_spring_bones(anim, hero, &def, &hair));
    for (int i = 0; i < 30; i++) {
        tick(0.1);
    }
    EXPECT(fabs(joint_at(HAIR, 1) - 1.4) < 0.01);

    swing.gravity[1] = 1;
    OK(anim_solver_set_swing(anim, hero, hair, ANIM_NO_JOINT, &swing));
    for (int i = 0; i < 30; i++) {
        tick(0.1);
    }
    EXPECT(fabs(joint_at(HAIR, 1) - 1.75) < 0.01);
    swing.drag = 2;
    FAILS(OUT_OF_RANGE, anim_solver_set_swing(anim, hero, hair, HEAD, &swing));
    OK(anim_solver_reset_springs(anim, hero));
    tick(0);
    NEAR(joint_at(HAIR, 1), 1.5);
}

static void joints_are_read_at_each_stage_and_overridden(void) {
    OK(anim_clip_play(anim, the_hero(), walk, NULL, NULL));
    OK(anim_instance_set_transform(anim, hero, &AT(10, 0, 0)));
    AnimOverrideDef held = anim_default_override_def();
    held.transform = AT(14, 1.5f, 1), held.is_in_world = true, held.with_position = true, held.weight = 0.5f;
    OK(anim_joint_override(anim, hero, HEAD, &held));
    FAILS(NOT_FOUND, anim_joint_override(anim, hero, JOINT_COUNT, &held));
    tick(0.5);
    held.weight = NAN;
    FAILS(NOT_FINITE, anim_joint_override(anim, hero, HEAD, &held));
    FAILS(OUT_OF_RANGE, anim_joint_release_all(anim, hero, -1));
    FAILS(NOT_FOUND, anim_joint_release(anim, hero, JOINT_COUNT));
    FAILS(NOT_FINITE, anim_joint_set_base(anim, hero, HEAD, &POSITION(NAN, 0, 0)));
    FAILS(NOT_FOUND, anim_joint_override_attribute(anim, hero, HEAD, &(AnimValue){ANIM_CHANNEL_FLOAT, {1}, 1}));
    AnimJointPose final = pose_of(HEAD, ANIM_STAGE_FINAL), moving = pose_of(HEAD, ANIM_STAGE_ANIMATED_WITH_VELOCITY);
    EXPECT(final.local.position[0] == 2 && final.model.rows[0][3] == 2 && final.world.rows[0][3] == 12);
    EXPECT(moving.world.rows[0][3] == 10 && fabs(moving.linear_velocity[2] - 2) < 0.001);
    EXPECT(pose_of(HEAD, ANIM_STAGE_ANIMATED).linear_velocity[2] == 0);
    const AnimJointPose *poses;
    size_t count;
    FAILS(BAD_ENUM, anim_joint_read_poses(anim, hero, 3, NULL, 0, sizeof *poses, &poses, &count));
    FAILS(NOT_FOUND, anim_joint_read_poses(anim, hero, 0, (uint32_t[]){99}, 1, sizeof *poses, &poses, &count));

    OK(anim_joint_release(anim, hero, HEAD));
    tick(1);
    NEAR(joint_at(HEAD, 0), 10);
    held = anim_default_override_def();
    held.transform = AT(4, 1, 2), held.linear_velocity[0] = 8;
    OK(anim_joint_override(anim, hero, HIPS, &held));
    tick(0);
    OK(anim_joint_release_all(anim, hero, 1));
    tick(0.5);
    EXPECT(fabs(joint_at(HIPS, 0) - (10 + 0.25 * (4 * 2 + 8 * 0.5))) < 0.001);
}

static void attributes_are_held_and_fall_back_to_their_base(void) {
    const AnimValue values[] = {
        {ANIM_CHANNEL_COLOR, {1, 0, 0, 1}, 0}, {ANIM_CHANNEL_VISIBILITY, {0}, 0}, {ANIM_CHANNEL_FLOAT, {0.75f}, 0}};
    for (size_t i = 0; i < COUNT(values); i++) {
        OK(anim_joint_override_attribute(anim, hero, HEAD, &values[i]));
    }
    FAILS(BAD_ENUM, anim_joint_override_attribute(anim, hero, HEAD, &POSITION(0, 0, 0)));
    OK(anim_joint_set_base(anim, hero, HEAD, &(AnimValue){ANIM_CHANNEL_COLOR, {0, 0.5f, 0, 1}, 0}));
    tick(0);
    AnimJointAttributes head;
    OK(anim_instance_get_joint_attributes(anim, hero, HEAD, &head, sizeof head));
    EXPECT(head.color[0] == 1 && head.is_visible == 0 && head.float_count == 1 && head.floats[0] == 0.75f);
    OK(anim_joint_release_attributes(anim, hero, HEAD));
    tick(0);
    OK(anim_instance_get_joint_attributes(anim, hero, HEAD, &head, sizeof head));
    EXPECT(head.color[1] == 0.5f && head.is_visible == 1 && head.floats[0] == 0.25f);
}

void test_solvers(void) {
    RUN(two_bones_reach_their_goal);
    RUN(an_aim_turns_as_far_as_its_cone_allows);
    RUN(a_chain_keeps_to_its_limits);
    RUN(a_foot_rises_by_the_height_of_its_ground);
    RUN(spring_bones_sag_onto_a_collider);
    RUN(joints_are_read_at_each_stage_and_overridden);
    RUN(attributes_are_held_and_fall_back_to_their_base);
}
