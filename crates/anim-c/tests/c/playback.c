// Motions, layers, clocks and signals.
#include "check.h"

static AnimLayerInfo layer_info(AnimLayerId layer) {
    AnimLayerInfo info;
    OK(anim_layer_get_info(anim, layer, &info, sizeof info));
    return info;
}

static size_t layer_count(AnimSubject subject) {
    const AnimLayerId *layers;
    size_t count;
    OK(anim_subject_list_layers(anim, subject, &layers, &count));
    return count;
}

static void a_tween_runs_to_from_or_between_values(void) {
    AnimTweenDef def = anim_default_tween_def();
    def.seconds = 1;
    FAILS(INVALID, anim_tween_play(anim, prop(0), &def, NULL, NULL));
    def.from = (AnimValue){ANIM_CHANNEL_FLOAT, {8}, 1};
    OK(anim_tween_play(anim, prop(0), &def, NULL, NULL));
    def.to = (AnimValue){ANIM_CHANNEL_FLOAT, {12}, 1};
    OK(anim_tween_play(anim, prop(1), &def, NULL, NULL));
    def.from.channel = 0;
    OK(anim_tween_play(anim, prop(2), &def, NULL, NULL));
    def.to = (AnimValue){ANIM_CHANNEL_ROTATION, {0, 0, 1, 1}, 0};
    OK(anim_tween_play(anim, prop(2), &def, NULL, NULL));
    def.to = (AnimValue){ANIM_CHANNEL_VISIBILITY, {0}, 0};
    OK(anim_tween_play(anim, prop(2), &def, NULL, NULL));
    AnimTweenDef slide = anim_default_tween_def();
    slide.seconds = 1, slide.from_offset = POSITION(0, 8, 0);
    float height = props[1].position[1];
    OK(anim_tween_play(anim, prop(1), &slide, NULL, NULL));
    tick(0.75);
    EXPECT(props[1].position[1] == height + 2);
    EXPECT(props[0].floats[1] == 2 && props[1].floats[1] == 11 && props[2].floats[1] == 9 && !props[2].is_visible);
    NEAR(props[2].rotation[2], sin(0.75 * atan(1)));

    AnimTweenDef bad = def;
    bad.by = def.to;
    FAILS(INVALID, anim_tween_play(anim, prop(0), &bad, NULL, NULL));
    bad = def, bad.to.channel = ANIM_CHANNEL_POSITION | ANIM_CHANNEL_SCALE;
    FAILS(BAD_ENUM, anim_tween_play(anim, prop(0), &bad, NULL, NULL));
    bad = def, bad.to.v[0] = NAN;
    FAILS(NOT_FINITE, anim_tween_play(anim, prop(0), &bad, NULL, NULL));
    bad = def, bad.to = (AnimValue){ANIM_CHANNEL_FLOAT, {1}, 65536};
    FAILS(OUT_OF_RANGE, anim_tween_play(anim, prop(0), &bad, NULL, NULL));
    bad = def, bad.ease = ANIM_EASE_BEZIER + 1;
    FAILS(BAD_ENUM, anim_tween_play(anim, prop(0), &bad, NULL, NULL));
    bad = def, bad.only = 16;
    FAILS(BAD_ENUM, anim_tween_play(anim, prop(0), &bad, NULL, NULL));
    bad = def, bad.seconds = -1;
    FAILS(OUT_OF_RANGE, anim_tween_play(anim, prop(0), &bad, NULL, NULL));
}

static void easings_have_the_numbers_of_the_header(void) {
    // Each is worked out from its formula at a quarter of the way.
    const struct {
        AnimEase ease;
        double value;
    } cases[] = {
        {ANIM_EASE_LINEAR, 0.25},
        {ANIM_EASE_IN_QUAD, 1.0 / 16},
        {ANIM_EASE_OUT_QUAD, 1 - 0.75 * 0.75},
        {ANIM_EASE_IN_OUT_CUBIC, 4.0 / 64},
        {ANIM_EASE_IN_QUART, 1.0 / 256},
        {ANIM_EASE_OUT_QUINT, 1 - pow(0.75, 5)},
        {ANIM_EASE_OUT_SINE, sin(atan(1) / 2)},
        {ANIM_EASE_OUT_CIRC, sqrt(1 - 0.75 * 0.75)},
        {ANIM_EASE_IN_BACK, 2.70158 / 64 - 1.70158 / 16},
        {ANIM_EASE_OUT_BOUNCE, 7.5625 / 16},
        {ANIM_EASE_BEZIER, 1.0 / 64},
    };
    AnimTweenDef def = anim_default_tween_def();
    def.from = POSITION(0, 0, 0);
    def.to = POSITION(1, 1, 1);
    def.only = ANIM_AXIS_X | ANIM_AXIS_Z;
    def.seconds = 1;
    memcpy(def.bezier, (float[]){1.0f / 3, 0, 2.0f / 3, 0}, sizeof def.bezier);
    for (size_t i = 0; i < COUNT(cases); i++) {
        def.ease = cases[i].ease;
        OK(anim_tween_play(anim, prop(0), &def, NULL, NULL));
        tick(0.25);
        NEAR(props[0].position[2], cases[i].value);
        NEAR(props[0].position[1], 0);
    }
}

static void a_spring_follows_the_closed_form(void) {
    AnimSpringDef def = anim_default_spring_def();
    FAILS(BAD_ENUM, anim_spring_play(anim, prop(0), &def, NULL, NULL));
    def.to = POSITION(1, 1, 0);
    def.only = ANIM_AXIS_Y;
    def.angular_frequency = 4;
    OK(anim_spring_play(anim, prop(0), &def, NULL, NULL));
    tick(0.5);
    NEAR(props[0].position[1], 1 - 3 * exp(-2));
    NEAR(props[0].position[0], 0);
    def.damping = 0;
    FAILS(OUT_OF_RANGE, anim_spring_play(anim, prop(0), &def, NULL, NULL));
}

static void shakes_differ_by_their_seed_and_end_unless_they_are_endless(void) {
    AnimShakeDef def = anim_default_shake_def();
    def.crest = POSITION(2, 0, 0);
    def.seconds = 1;
    OK(anim_shake_play(anim, prop(0), &def, NULL, NULL));
    def.seed = 9;
    OK(anim_shake_play(anim, prop(1), &def, NULL, NULL));
    def.seconds = INFINITY;
    OK(anim_shake_play(anim, prop(2), &def, NULL, NULL));
    tick(0.33);
    EXPECT(props[0].position[0] != props[1].position[0] && fabs(props[2].position[0]) <= 2);
    NEAR(props[1].position[0], props[2].position[0] * 0.67);
    tick(1);
    EXPECT(props[1].position[0] == 0 && props[2].position[0] != 0);
    def.seconds = NAN;
    FAILS(NOT_FINITE, anim_shake_play(anim, prop(0), &def, NULL, NULL));
}

// Where the slide of 4 in a second has a prop after some seconds.
static float slid(AnimPlayDef play, double seconds) {
    OK(anim_target_stop_and_restore(anim, &rows));
    props[0].position[0] = 0;
    slide(0, &play);
    tick(seconds);
    return props[0].position[0];
}

static void each_option_of_a_layer_has_its_effect(void) {
    const AnimPlayDef none = anim_default_play_def();
    AnimPlayDef play;
    NEAR(slid(none, 1.25), 0);
    NEAR(slid((play = none, play.repeat = 2, play), 1.25), 1);
    NEAR(slid((play.flags = ANIM_PLAY_FLAG_BUILD_UP, play), 1.25), 5);
    NEAR(slid((play = none, play.flags = ANIM_PLAY_FLAG_PING_PONG, play), 1.25), 3);
    NEAR(slid((play = none, play.speed = -1, play), 0.25), 3);
    NEAR(slid((play = none, play.phase = 0.5f, play), 0.25), 3);
    NEAR(slid((play = none, play.weight = 0.5f, play), 0.5), 1);
    NEAR(slid((play = none, play.delay = 1, play), 1.5), 2);
    NEAR(slid((play.flags = ANIM_PLAY_FLAG_HOLD_START, play.speed = -1, play), 0.5), 4);
    NEAR(slid((play = none, play.fade_in = 1, play), 0.5), 1);
    NEAR(slid((play = none, play.fade_out_at_end = 0.5, play), 0.75), 1.5);
    NEAR(slid((play = none, play.at_end = ANIM_END_HOLD, play), 2), 4);
    EXPECT(layer_count(prop(0)) == 1);
    NEAR(slid((play.at_end = ANIM_END_COMMIT, play), 2), 4);
    EXPECT(layer_count(prop(0)) == 0);

    play = none, play.flags = ANIM_PLAY_FLAG_RESTART;
    slide(1, &play), slide(1, &play);
    EXPECT(layer_count(prop(1)) == 1);

    AnimLayerId first, second;
    play = none, play.flags = ANIM_PLAY_FLAG_UNLESS_PLAYING, play.range[0] = 0.5f, play.range[1] = 1;
    play.at_end = ANIM_END_RELEASE;
    OK(anim_clip_play(anim, the_hero(), walk, &play, &first));
    OK(anim_clip_play(anim, the_hero(), walk, &play, &second));
    tick(0.25);
    EXPECT(first.bits == second.bits && joint_at(HIPS, 2) == 1.5f);
    tick(1);
    EXPECT(layer_count(the_hero()) == 0);
}

static void blends_average_replace_or_add(void) {
    const AnimBlend blends[] = {ANIM_BLEND_MIX, ANIM_BLEND_OVERRIDE, ANIM_BLEND_ADDITIVE};
    const float heights[] = {1, 1, 2}, depths[] = {0.5f, 0, 1};
    for (size_t i = 0; i < COUNT(blends); i++) {
        AnimPlayDef play = anim_default_play_def();
        play.blend = blends[i];
        OK(anim_subject_stop_all(anim, the_hero()));
        OK(anim_clip_play(anim, the_hero(), walk, NULL, NULL));
        OK(anim_clip_play(anim, the_hero(), idle, &play, NULL));
        tick(0.5);
        EXPECT(joint_at(HIPS, 1) == heights[i] && joint_at(HIPS, 2) == depths[i]);
    }
}

static void bad_options_are_refused(void) {
    const AnimPlayDef none = anim_default_play_def();
    AnimPlayDef play;
    play = none, play.flags = 64;
    FAILS(BAD_ENUM, anim_clip_play(anim, the_hero(), walk, &play, NULL));
    play = none, play.blend = 4;
    FAILS(BAD_ENUM, anim_clip_play(anim, the_hero(), walk, &play, NULL));
    play = none, play.at_end = UINT32_MAX;
    FAILS(BAD_ENUM, anim_clip_play(anim, the_hero(), walk, &play, NULL));
    play = none, play.transition = 3;
    FAILS(BAD_ENUM, anim_clip_play(anim, the_hero(), walk, &play, NULL));
    play = none, play.flags = ANIM_PLAY_FLAG_LOOPING, play.repeat = 2;
    FAILS(INVALID, anim_clip_play(anim, the_hero(), walk, &play, NULL));
    play = none, play.speed = NAN;
    FAILS(NOT_FINITE, anim_clip_play(anim, the_hero(), walk, &play, NULL));
    play = none, play.mask.bits = rig.bits;
    FAILS(FOREIGN_ID, anim_clip_play(anim, the_hero(), walk, &play, NULL));
    FAILS(STALE_ID, anim_clip_play(anim, the_hero(), (AnimClipId){0}, NULL, NULL));
    FAILS(NOT_FOUND, anim_motion_play(anim, prop(0), library, "grew", NULL, NULL));
    SAYS("\"grow\"");
    FAILS(NOT_UTF8, anim_motion_play(anim, prop(0), library, NOT_UTF8_TEXT, NULL, NULL));
    FAILS(NULL_POINTER, anim_motion_play(anim, prop(0), library, NULL, NULL, NULL));
}

static void a_motion_from_text_keeps_the_options_that_are_not_set(void) {
    AnimPlayDef play = anim_default_play_def();
    play.tag = 77;
    OK(anim_motion_play(anim, prop(0), library, "grow", NULL, NULL));
    OK(anim_motion_play(anim, prop(1), library, "grow", &play, NULL));
    tick(2);
    const AnimEvent *events;
    size_t count;
    OK(anim_animator_list_events(anim, sizeof *events, &events, &count));
    EXPECT(count == 2 && events[0].tag == 5 && events[1].tag == 77 && events[1].time == 0.5 && events[1].count == 1);
    NEAR(props[1].scale[0], 3);
}

static void a_layer_can_be_steered(void) {
    AnimLayerId layer = slide(0, NULL);
    OK(anim_layer_seek(anim, layer, 0.5));
    OK(anim_layer_set_speed(anim, layer, -0.5f));
    OK(anim_layer_set_weight(anim, layer, 2));
    tick(0.5);
    NEAR(props[0].position[0], 2);
    OK(anim_layer_set_paused(anim, layer, true));
    OK(anim_layer_fade_out(anim, layer, 1));
    tick(0.5);
    AnimLayerInfo info = layer_info(layer);
    EXPECT(info.time == 0.25 && info.weight == 1 && info.is_playing == 1);
    FAILS(OUT_OF_RANGE, anim_layer_set_weight(anim, layer, -1));
    FAILS(NOT_FINITE, anim_layer_seek(anim, layer, NAN));

    OK(anim_layer_stop(anim, layer));
    FAILS(STALE_ID, anim_layer_get_info(anim, layer, &info, sizeof info));
    tick(0);
    const AnimEvent *events;
    size_t count;
    OK(anim_animator_list_events(anim, sizeof *events, &events, &count));
    EXPECT(count == 1 && events[0].kind == ANIM_EVENT_KIND_INTERRUPTED && events[0].layer.bits == layer.bits);
}

static void a_transition_replaces_what_plays(void) {
    AnimPlayDef play = anim_default_play_def();
    OK(anim_clip_play(anim, the_hero(), walk, NULL, NULL));
    tick(2);
    play.transition = ANIM_TRANSITION_CROSS_FADE;
    play.transition_seconds = 1;
    OK(anim_clip_play(anim, the_hero(), idle, &play, NULL));
    tick(0.25);
    NEAR(joint_at(HIPS, 2), 1.5);

    OK(anim_subject_stop_all(anim, the_hero()));
    OK(anim_clip_play(anim, the_hero(), walk, NULL, NULL));
    tick(2);
    play.transition = ANIM_TRANSITION_INERTIAL;
    OK(anim_clip_play(anim, the_hero(), idle, &play, NULL));
    tick(0.25);
    NEAR(joint_at(HIPS, 2), 2 * 0.75 * 0.75 * 1.5);
}

static void a_refused_transition_leaves_what_plays(void) {
    OK(anim_clip_play(anim, the_hero(), walk, NULL, NULL));
    tick(0.5);
    for (AnimTransition how = ANIM_TRANSITION_CROSS_FADE; how <= ANIM_TRANSITION_INERTIAL; how++) {
        AnimPlayDef play = anim_default_play_def();
        AnimMachineDef machine = anim_default_machine_def();
        play.transition = machine.transition = how;
        play.transition_seconds = machine.transition_seconds = -1;
        FAILS(OUT_OF_RANGE, anim_clip_play(anim, the_hero(), idle, &play, NULL));
        FAILS(OUT_OF_RANGE, anim_machine_play(anim, the_hero(), library, "legs", &machine, NULL));
        play.transition_seconds = machine.transition_seconds = 1;
        play.weight = machine.weight = NAN;
        FAILS_BUT_WAKES(NOT_FINITE, anim_clip_play(anim, the_hero(), idle, &play, NULL));
        tick(0);
        FAILS_BUT_WAKES(NOT_FINITE, anim_machine_play(anim, the_hero(), library, "legs", &machine, NULL));
    }
}

static void a_group_acts_as_one_layer(void) {
    const AnimSubject nobody = {{0}, {0}};
    AnimLayerGroupDef def = anim_default_layer_group_def();
    AnimPlayDef play = anim_default_play_def();
    def.weight = 0.5f;
    OK(anim_mask_create_subtree(rig, HEAD, &def.mask));
    OK(anim_layer_group_add(anim, the_hero(), &def, &play.group));
    OK(anim_mask_destroy(def.mask));
    FAILS(STALE_ID, anim_layer_group_add(anim, the_hero(), &def, &play.group));
    FAILS(INVALID, anim_clip_play(anim, the_hero(), nod, &play, NULL));
    OK(anim_clip_play(anim, nobody, nod, &play, NULL));
    OK(anim_clip_play(anim, nobody, walk, &play, NULL));
    tick(1);
    EXPECT(joint_at(HEAD, 0) == 0.5f && joint_at(HIPS, 2) == 0);

    OK(anim_layer_group_set_weight(anim, play.group, 1));
    OK(anim_layer_group_fade_out_all(anim, play.group, 1));
    tick(0.25);
    NEAR(joint_at(HEAD, 0), 0.75);
    OK(anim_layer_group_stop_all(anim, play.group));
    play.transition = ANIM_TRANSITION_INERTIAL;
    FAILS(MISFIT, anim_clip_play(anim, nobody, nod, &play, NULL));
    play.transition = ANIM_TRANSITION_CROSS_FADE, play.transition_seconds = 1;
    OK(anim_clip_play(anim, nobody, nod, &play, NULL));
    tick(0.5);
    NEAR(joint_at(HEAD, 0), 0.25);
    OK(anim_layer_group_remove(anim, play.group));
    FAILS(STALE_ID, anim_layer_group_remove(anim, play.group));

    def = anim_default_layer_group_def();
    def.is_additive = true;
    OK(anim_layer_group_add(anim, the_hero(), &def, &play.group));
    OK(anim_clip_play(anim, nobody, idle, &play, NULL));
    tick(1);
    EXPECT(joint_at(HIPS, 1) == 2 && joint_at(HEAD, 0) == 0);
}

static void a_clock_runs_while_the_main_one_is_paused(void) {
    AnimAnimatorInfo info;
    AnimPlayDef play = anim_default_play_def();
    OK(anim_animator_get_info(anim, &info, sizeof info));
    OK(anim_clock_add(anim, &play.clock));
    FAILS(NULL_POINTER, anim_clock_add(anim, NULL));
    OK(anim_clock_set_paused(anim, info.main_clock, true));
    OK(anim_clock_set_speed(anim, play.clock, 2));
    FAILS(OUT_OF_RANGE, anim_clock_set_speed(anim, play.clock, -1));
    slide(0, NULL);
    AnimLayerId layer = slide(1, &play);
    tick(0.25);
    double seconds;
    OK(anim_clock_get_time(anim, play.clock, &seconds));
    EXPECT(props[0].position[0] == 0 && props[1].position[0] == 2 && seconds == 0.5);
    FAILS(MISFIT, anim_clock_remove(anim, play.clock));
    OK(anim_layer_stop(anim, layer));
    OK(anim_clock_remove(anim, play.clock));
    FAILS(STALE_ID, anim_clock_get_time(anim, play.clock, &seconds));
}

static void an_update_rate_skips_ticks(void) {
    slide(0, NULL), slide(1, NULL);
    OK(anim_subject_set_update_rate(anim, prop(0), ANIM_UPDATE_RATE_NEVER, 0));
    OK(anim_subject_set_update_rate(anim, prop(1), ANIM_UPDATE_RATE_EVERY, 4));
    OK(anim_subject_set_update_rate(anim, the_hero(), ANIM_UPDATE_RATE_POSE_EVERY, 4));
    FAILS(OUT_OF_RANGE, anim_subject_set_update_rate(anim, prop(1), ANIM_UPDATE_RATE_EVERY, 65536));
    FAILS(OUT_OF_RANGE, anim_subject_set_update_rate(anim, prop(1), ANIM_UPDATE_RATE_EVERY, 0));
    FAILS(BAD_ENUM, anim_subject_set_update_rate(anim, prop(1), 3, 1));
    int writes = 0;
    for (int i = 0; i < 8; i++) {
        float before = props[1].position[0];
        OK(anim_instance_set_transform(anim, hero, &AT((float)i, 0, 0)));
        tick(0.0625);
        writes += props[1].position[0] != before;
        NEAR(joint_at(HIPS, 0), i);
    }
    EXPECT(writes == 2 && props[0].position[0] == 0);
}

static uint64_t groups_of(AnimSignalId signal) {
    uint64_t groups;
    OK(anim_signal_get_groups(anim, signal, &groups));
    return groups;
}

static void lamps_follow_their_signal(void) {
    const AnimSignalFrame frames[] = {{1, 1}, {UINT64_C(1) << 63, 1}};
    AnimSignalDef def = anim_default_signal_def();
    AnimLampDef lamp = anim_default_lamp_def();
    FAILS(INVALID, anim_signal_add(anim, &def, &lamp.signal));
    def.frame_count = 2;
    FAILS(NULL_POINTER, anim_signal_add(anim, &def, &lamp.signal));
    def.frames = frames;
    OK(anim_signal_add(anim, &def, &lamp.signal));

    lamp.groups = frames[1].groups;
    OK(anim_lamp_play(anim, prop(0), &lamp, NULL, NULL));
    lamp.channel = ANIM_CHANNEL_COLOR, lamp.tint[0] = 9;
    OK(anim_lamp_play(anim, prop(1), &lamp, NULL, NULL));
    lamp.channel = ANIM_CHANNEL_FLOAT, lamp.index = 1, lamp.off = 2, lamp.on = 6, lamp.rate = 1;
    OK(anim_lamp_play(anim, prop(2), &lamp, NULL, NULL));
    lamp.channel = ANIM_CHANNEL_SCALE;
    FAILS(BAD_ENUM, anim_lamp_play(anim, prop(2), &lamp, NULL, NULL));
    tick(0.75);
    EXPECT(!props[0].is_visible && props[1].color[0] == 1 && props[2].floats[1] == 2);
    tick(0.5);
    EXPECT(props[0].is_visible && props[1].color[0] == 9 && props[2].floats[1] == 4);

    OK(anim_signal_force(anim, lamp.signal, 6));
    EXPECT(groups_of(lamp.signal) == 6);
    OK(anim_signal_release(anim, lamp.signal));
    EXPECT(groups_of(lamp.signal) == lamp.groups);
    OK(anim_signal_remove(anim, lamp.signal));
    FAILS(STALE_ID, anim_signal_force(anim, lamp.signal, 1));
    EXPECT(layer_count(prop(0)) == 0);
}

static void a_signal_from_text_takes_a_period_a_phase_and_a_clock(void) {
    uint64_t green;
    OK(anim_library_find_signal_group(library, "green", &green));
    FAILS(NOT_FOUND, anim_library_find_signal_group(library, "blue", &green));
    AnimSignalDef def = anim_default_signal_def();
    def.library = library;
    def.name = "lights";
    def.period = 8;
    def.phase = 0.125;
    OK(anim_clock_add(anim, &def.clock));
    OK(anim_clock_set_speed(anim, def.clock, 2));
    AnimSignalId signal;
    OK(anim_signal_add(anim, &def, &signal));
    tick(0.375);
    EXPECT(groups_of(signal) == 1);
    tick(0.25);
    EXPECT(groups_of(signal) == green && green == 2);
    def.frames = &(AnimSignalFrame){1, 1}, def.frame_count = 1;
    FAILS(INVALID, anim_signal_add(anim, &def, &signal));
}

void test_playback(void) {
    RUN(a_tween_runs_to_from_or_between_values);
    RUN(easings_have_the_numbers_of_the_header);
    RUN(a_spring_follows_the_closed_form);
    RUN(shakes_differ_by_their_seed_and_end_unless_they_are_endless);
    RUN(each_option_of_a_layer_has_its_effect);
    RUN(blends_average_replace_or_add);
    RUN(bad_options_are_refused);
    RUN(a_motion_from_text_keeps_the_options_that_are_not_set);
    RUN(a_layer_can_be_steered);
    RUN(a_transition_replaces_what_plays);
    RUN(a_refused_transition_leaves_what_plays);
    RUN(a_group_acts_as_one_layer);
    RUN(a_clock_runs_while_the_main_one_is_paused);
    RUN(an_update_rate_skips_ticks);
    RUN(lamps_follow_their_signal);
    RUN(a_signal_from_text_takes_a_period_a_phase_and_a_clock);
}
