// Rigs, masks, clips, glTF and data files.
#include "check.h"

static void a_rig_describes_its_joints(void) {
    AnimRigInfo info;
    AnimJointInfo joint;
    uint32_t found;
    OK(anim_rig_get_info(rig, &info, sizeof info));
    EXPECT(info.joint_count == JOINT_COUNT && info.skin_count == 1);
    OK(anim_rig_find_joint(rig, "head", &found));
    OK(anim_rig_get_joint(rig, found, &joint, sizeof joint));
    EXPECT(found == HEAD && strcmp(joint.name, "head") == 0 && joint.parent == HIPS && joint.float_count == 1);
    EXPECT(joint.rest.position[1] == 0.5f);
    OK(anim_rig_get_joint(rig, HIPS, &joint, sizeof joint));
    EXPECT(joint.parent == ANIM_NO_JOINT);
    FAILS(NOT_FOUND, anim_rig_get_joint(rig, JOINT_COUNT, &joint, sizeof joint));
    FAILS(NOT_FOUND, anim_rig_find_joint(rig, "Head", &found));
    SAYS("\"head\"");
    FAILS(FOREIGN_ID, anim_rig_get_info((AnimRigId){walk.bits}, &info, sizeof info));
    FAILS(STALE_ID, anim_rig_destroy((AnimRigId){0}));
}

static void a_bad_rig_is_refused_and_a_clip_moves_to_a_good_one(void) {
    AnimJointDef joints[] = {anim_default_joint_def(), anim_default_joint_def()};
    AnimSkinDef skin = anim_default_skin_def();
    AnimRigDef def = anim_default_rig_def();
    AnimRigId other = {0};
    def.joint_count = 2;
    FAILS(NULL_POINTER, anim_rig_create(&def, &other));
    def.joints = joints;
    FAILS(NULL_POINTER, anim_rig_create(&def, NULL));
    joints[1].name = NOT_UTF8_TEXT;
    FAILS(NOT_UTF8, anim_rig_create(&def, &other));
    SAYS("joint 1: ");
    joints[1].name = "head", joints[0].parent = 1, joints[1].parent = 0;
    FAILS(INVALID, anim_rig_create(&def, &other));
    joints[0].parent = ANIM_NO_JOINT, joints[1].is_visible = false, joints[1].color[1] = 0.5f;
    uint32_t skinned = 2;
    skin.joints = &skinned, skin.joint_count = 1, def.skins = &skin, def.skin_count = 1;
    FAILS(NOT_FOUND, anim_rig_create(&def, &other));
    EXPECT(other.bits == 0);
    skinned = 1;
    OK(anim_rig_create(&def, &other));
    OK(anim_asset_table_add_rig(table, "other", other));

    AnimClipId moved;
    OK(anim_instance_spawn(anim, other, &hero));
    FAILS(MISFIT, anim_clip_play(anim, the_hero(), nod, NULL, NULL));
    FAILS(STALE_ID, anim_clip_create_for_rig(nod, (AnimRigId){0}, &moved));
    OK(anim_clip_create_for_rig(nod, other, &moved));
    OK(anim_clip_play(anim, the_hero(), moved, NULL, NULL));
    OK(anim_clip_destroy(moved));
    OK(anim_rig_destroy(other));
    tick(0.5);
    const AnimMatrix *palette;
    size_t count;
    AnimJointAttributes attributes;
    OK(anim_instance_get_palette(anim, hero, 0, &palette, &count));
    OK(anim_instance_get_joint_attributes(anim, hero, 1, &attributes, sizeof attributes));
    EXPECT(count == 1 && palette->rows[0][3] == 0.5f && !attributes.is_visible && attributes.color[1] == 0.5f);
}

static void masks_weigh_each_joint(void) {
    float weights[JOINT_COUNT] = {0.5f, 0, 0, 0, 0.25f, 2};
    AnimMaskId masks[2];
    FAILS(OUT_OF_RANGE, anim_mask_create(weights, JOINT_COUNT, masks));
    FAILS(NULL_POINTER, anim_mask_create(NULL, 1, masks));
    FAILS(NOT_FOUND, anim_mask_create_subtree(rig, JOINT_COUNT, masks));
    FAILS(NOT_FOUND, anim_mask_create_from_library(library, "lower", masks));
    weights[HAIR] = 0;
    OK(anim_mask_create(weights, JOINT_COUNT, &masks[0]));
    OK(anim_mask_create_from_library(library, "upper", &masks[1]));
    for (size_t i = 0; i < COUNT(masks); i++) {
        AnimPlayDef play = anim_default_play_def();
        play.mask = masks[i];
        OK(anim_subject_stop_all(anim, the_hero()));
        OK(anim_clip_play(anim, the_hero(), walk, &play, NULL));
        OK(anim_clip_play(anim, the_hero(), nod, &play, NULL));
        OK(anim_mask_destroy(masks[i]));
        FAILS(STALE_ID, anim_mask_destroy(masks[i]));
        tick(1);
        EXPECT(joint_at(HIPS, 2) == (i ? 0 : 1) && joint_at(HEAD, 0) == (i ? 1 : 0.25f));
    }
}

static AnimTrackDef track_of(AnimChannel channel, AnimInterpolation interpolation, const float *values,
                             size_t per_key) {
    static const float times[] = {0, 1};
    AnimTrackDef track = anim_default_track_def();
    track.channel = channel;
    track.interpolation = interpolation;
    track.key_count = 2;
    track.times = anim_const_column(times, sizeof *times);
    track.values = anim_const_column(values, per_key * sizeof *values);
    return track;
}

static void a_clip_has_keys_on_every_channel(void) {
    const float turns[] = {0, 0, 0, 1, 1, 0, 0, 1}, scales[] = {2, 2, 2, 3, 3, 3}, colors[] = {0, 0, 0, 0, 1, 2, 3, 4};
    const float shown[] = {0, 1}, spline[] = {0, 0, 8, 0, 2, 0};
    AnimTrackDef tracks[] = {
        track_of(ANIM_CHANNEL_ROTATION, ANIM_INTERPOLATION_LINEAR, turns, 4),
        track_of(ANIM_CHANNEL_SCALE, ANIM_INTERPOLATION_STEP, scales, 3),
        track_of(ANIM_CHANNEL_COLOR, ANIM_INTERPOLATION_LINEAR, colors, 4),
        track_of(ANIM_CHANNEL_VISIBILITY, ANIM_INTERPOLATION_LINEAR, shown, 1),
        track_of(ANIM_CHANNEL_FLOAT, ANIM_INTERPOLATION_CUBIC, spline, 3),
    };
    AnimTrackDef *last = &tracks[4], good;
    last->index = 1;
    good = *last;
    AnimClipDef def = anim_default_clip_def();
    def.name = "größe";
    def.duration = 3;
    def.tracks = tracks;
    def.track_count = COUNT(tracks);
    AnimClipId clip;
    last->values.stride = 8;
    FAILS(BAD_STRIDE, anim_clip_create(&def, &clip));
    SAYS("track 4: ");
    *last = good, last->times.data = NULL;
    FAILS(NULL_POINTER, anim_clip_create(&def, &clip));
    *last = good, last->values.data = NULL;
    FAILS(NULL_POINTER, anim_clip_create(&def, &clip));
    *last = good, last->interpolation = 3;
    FAILS(BAD_ENUM, anim_clip_create(&def, &clip));
    *last = good, last->times.data = (float[]){1, 0};
    FAILS(INVALID, anim_clip_create(&def, &clip));
    *last = good;
    OK(anim_clip_create(&def, &clip));

    AnimClipInfo info;
    OK(anim_clip_get_info(clip, &info, sizeof info));
    EXPECT(strcmp(info.name, def.name) == 0 && info.duration == 3);
    OK(anim_clip_play(anim, prop(0), clip, NULL, NULL));
    OK(anim_clip_destroy(clip));
    GIVES(STALE_ID, anim_clip_get_info(clip, &info, sizeof info));
    GIVES(STALE_ID, anim_clip_destroy(clip));
    tick(0.5);
    NEAR(props[0].rotation[0], sin(atan(1) / 2));
    // Half way, a Hermite spline has half of each value and an eighth of the first tangent.
    NEAR(props[0].floats[1], 1 + 8.0 / 8);
    EXPECT(props[0].scale[2] == 2 && props[0].color[3] == 2 && !props[0].is_visible);
}

static void foot_markers_are_found_where_a_foot_comes_down(void) {
    // The thigh, and with it the ankle, falls at a steady pace from 0.25 s to 0.75 s, and so is at 15% at 0.675 s.
    const float keys[4][4] = {{0, 0, 0, 0}, {0.25f, 0, 0.5f, 0}, {0.75f, 0, 0, 0}, {1, 0, 0, 0}};
    AnimTrackDef track = anim_default_track_def();
    track.joint = THIGH, track.channel = ANIM_CHANNEL_POSITION, track.key_count = 4;
    track.times = anim_const_column(&keys[0][0], sizeof *keys);
    track.values = anim_const_column(&keys[0][1], sizeof *keys);
    AnimClipDef def = anim_default_clip_def();
    def.rig = rig, def.tracks = &track, def.track_count = 1;
    AnimClipId hop, marked;
    OK(anim_clip_create(&def, &hop));
    FAILS(NOT_FOUND, anim_clip_create_with_foot_markers(hop, ANKLE, JOINT_COUNT, &marked));
    FAILS(NULL_POINTER, anim_clip_create_with_foot_markers(hop, ANKLE, HEAD, NULL));
    OK(anim_clip_create_with_foot_markers(hop, ANKLE, HEAD, &marked));
    OK(anim_clip_play(anim, the_hero(), marked, NULL, NULL));
    OK(anim_clip_destroy(hop));
    OK(anim_clip_destroy(marked));
    tick(0.875);

    const AnimEvent *events;
    size_t count;
    OK(anim_animator_list_events(anim, sizeof *events, &events, &count));
    EXPECT(count == 1 && strcmp(events[0].name, "left") == 0 && events[0].time > 0.674 && events[0].time < 0.676);
}

static void markers_and_windows_raise_events(void) {
    AnimMarkerDef markers[] = {anim_default_marker_def(), anim_default_marker_def(), anim_default_marker_def()};
    AnimClipId clip;
    FAILS(NULL_POINTER, anim_clip_create_with_markers(walk, markers, 3, &clip));
    markers[0].name = "step", markers[0].time = 0.125f;
    markers[1].name = "left", markers[1].time = 0.25f, markers[1].kind = ANIM_MARKER_KIND_SYNC;
    markers[2].name = "hit", markers[2].time = 0.5f, markers[2].end = 0.75f, markers[2].kind = 3;
    FAILS(BAD_ENUM, anim_clip_create_with_markers(walk, markers, 3, &clip));
    markers[2].kind = ANIM_MARKER_KIND_WINDOW;
    OK(anim_clip_create_with_markers(walk, markers, 3, &clip));
    AnimPlayDef play = anim_default_play_def();
    play.flags = ANIM_PLAY_FLAG_LOOPING;
    OK(anim_clip_play(anim, the_hero(), clip, &play, NULL));
    OK(anim_clip_destroy(clip));
    tick(1.0625);

    const AnimEventKind kinds[] = {ANIM_EVENT_KIND_MARKER, ANIM_EVENT_KIND_MARKER, ANIM_EVENT_KIND_OPENED,
                                   ANIM_EVENT_KIND_CLOSED, ANIM_EVENT_KIND_LOOPED};
    const char *names[] = {"step", "left", "hit", "hit", ""};
    const double times[] = {0.125, 0.25, 0.5, 0.75, 1};
    const AnimEvent *events;
    size_t count;
    OK(anim_animator_list_events(anim, sizeof *events, &events, &count));
    EXPECT(count == COUNT(kinds));
    for (size_t i = 0; i < count; i++) {
        EXPECT(events[i].kind == kinds[i] && strcmp(events[i].name, names[i]) == 0 && events[i].time == times[i]);
        EXPECT(events[i].subject.instance.bits == hero.bits && events[i].subject.target.bits == 0);
    }
}

static void an_additive_clip_adds_the_change_from_its_reference(void) {
    const AnimRigId rigs[] = {rig, {0}, rig};
    const AnimClipId references[] = {{0}, walk, nod};
    const float depths[] = {2, 1.5f, 2};
    AnimClipId clip;
    FAILS(STALE_ID, anim_clip_create_additive(walk, rigs[1], references[0], 0, &clip));
    FAILS(NOT_FINITE, anim_clip_create_additive(walk, rig, walk, NAN, &clip));
    for (size_t i = 0; i < COUNT(rigs); i++) {
        OK(anim_clip_create_additive(walk, rigs[i], references[i], 0.25, &clip));
        OK(anim_subject_stop_all(anim, the_hero()));
        OK(anim_clip_play(anim, the_hero(), clip, NULL, NULL));
        OK(anim_clip_destroy(clip));
        tick(1);
        EXPECT(joint_at(HIPS, 1) == 1 && joint_at(HIPS, 2) == depths[i]);
    }
}

// It starts with a byte order mark, and has one animation with no channels.
static const char GLTF[] =
    "\xef\xbb\xbf{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"lift\"}], \"materials\": [{}],\r\n"
    "\"buffers\": [{\"uri\": \"my%20keys.bin\", \"byteLength\": 64}],"
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 64}],"
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 2, \"type\": \"SCALAR\"},"
    " {\"bufferView\": 0, \"byteOffset\": 8, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\"},"
    " {\"bufferView\": 0, \"byteOffset\": 32, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC4\"}],"
    "\"animations\": [{\"name\": \"empty\", \"samplers\": [], \"channels\": []}, {\"name\": \"rise\","
    " \"samplers\": [{\"input\": 0, \"output\": 1}, {\"input\": 0, \"output\": 2}],"
    " \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}},"
    "  {\"sampler\": 1, \"target\": {\"path\": \"pointer\", \"extensions\": {\"KHR_animation_pointer\":"
    "   {\"pointer\": \"/materials/0/pbrMetallicRoughness/baseColorFactor\"}}}}]}]}";
static float KEYS[] = {0, 2, 0, 0, 0, 0, 8, 0, 1, 1, 1, 1, 0, 0, 0, 1};

static AnimBool read_keys(void *user, const char *path, const void **bytes, size_t *count) {
    *bytes = user;
    *count = sizeof KEYS;
    return strcmp(path, "my keys.bin") == 0;
}

static AnimBool find_nothing(void *user, const char *path, const void **bytes, size_t *count) {
    (void)user, (void)path, (void)bytes, (void)count;
    return false;
}

static AnimModelDef model_def(void) {
    AnimModelDef def = anim_default_model_def();
    def.bytes = GLTF;
    def.byte_count = strlen(GLTF);
    def.read_buffer = read_keys;
    def.user = KEYS;
    return def;
}

static void a_bad_model_is_refused(void) {
    AnimModelDef def;
    AnimModelId model;
    def = model_def(), def.read_buffer = NULL;
    FAILS(BAD_FILE, anim_model_create(&def, &model));
    def.read_buffer = find_nothing;
    FAILS(BAD_FILE, anim_model_create(&def, &model));
    SAYS("keys.bin");
    def = model_def(), def.user = NULL;
    FAILS(BAD_FILE, anim_model_create(&def, &model));
    def = model_def(), def.byte_count /= 2;
    FAILS(BAD_FILE, anim_model_create(&def, &model));
    def.bytes = NULL;
    FAILS(NULL_POINTER, anim_model_create(&def, &model));
    def = model_def(), def.memory_limit = 100;
    FAILS(LIMIT_EXCEEDED, anim_model_create(&def, &model));
    def = model_def(), def.tolerance = -1;
    FAILS(OUT_OF_RANGE, anim_model_create(&def, &model));
}

static void a_model_gives_a_rig_and_clips_that_outlive_it(void) {
    AnimModelDef def = model_def();
    def.tolerance = 1e-5f;
    AnimModelId model;
    AnimModelInfo info;
    const char *warning;
    uint32_t index, material;
    AnimRigId lift;
    AnimClipId rise;
    OK(anim_model_create(&def, &model));
    OK(anim_model_get_info(model, &info, sizeof info));
    EXPECT(info.node_count == 1 && info.clip_count == 2 && info.warning_count == 1);
    OK(anim_model_get_warning(model, 0, &warning));
    EXPECT(strstr(warning, "animation 0") != NULL);
    FAILS(NOT_FOUND, anim_model_get_warning(model, 1, &warning));
    OK(anim_model_find_clip(model, "rise", &index));
    FAILS(NOT_FOUND, anim_model_find_clip(model, "Rise", &index));
    SAYS("\"rise\"");
    OK(anim_model_find_material_joint(model, 0, &material));
    FAILS(NOT_FOUND, anim_model_find_material_joint(model, 1, &material));
    OK(anim_rig_create_from_model(model, &lift));
    OK(anim_clip_create_from_model(model, index, &rise));
    FAILS(NOT_FOUND, anim_clip_create_from_model(model, 2, &rise));
    OK(anim_model_destroy(model));
    FAILS(STALE_ID, anim_model_destroy(model));
    FAILS(STALE_ID, anim_model_get_info(model, &info, sizeof info));
    FAILS(STALE_ID, anim_rig_create_from_model(model, &lift));

    OK(anim_instance_spawn(anim, lift, &hero));
    OK(anim_clip_play(anim, the_hero(), rise, NULL, NULL));
    OK(anim_clip_destroy(rise));
    OK(anim_rig_destroy(lift));
    tick(0.5);
    const AnimMatrix *joints;
    size_t count;
    AnimJointAttributes attributes;
    OK(anim_instance_get_joint_matrices(anim, hero, &joints, &count));
    OK(anim_instance_get_joint_attributes(anim, hero, material, &attributes, sizeof attributes));
    NEAR(joints[0].rows[1][3], 2);
    NEAR(attributes.color[0], 0.75);
}

static void a_bad_data_file_is_refused_with_its_place(void) {
    AnimLibraryId other;
    AnimLibraryDef def = library_def("(version: 1,\n motoins: {})");
    FAILS(BAD_FILE, anim_library_create(&def, &other));
    SAYS("game.ron:2:2");
    def = library_def("(version: 1, signal_groups: [\"" NOT_UTF8_TEXT "\"])");
    FAILS(NOT_UTF8, anim_library_create(&def, &other));
    def = library_def(DATA), def.clip_names = (const char *[]){"idle", NULL, "nod"};
    FAILS(NULL_POINTER, anim_library_create(&def, &other));
    def = library_def(DATA), def.clips = (AnimClipId[]){idle, {0}, nod};
    FAILS(STALE_ID, anim_library_create(&def, &other));
    def = library_def("\xef\xbb\xbf{\"version\": 1}\r\n");
    OK(anim_library_create(&def, &other));
    OK(anim_library_destroy(other));
    FAILS(STALE_ID, anim_library_destroy(other));
}

static void a_reload_swaps_the_clips_that_play(void) {
    OK(anim_clip_play(anim, the_hero(), walk, NULL, NULL));
    tick(0.25);
    AnimLibraryDef def = library_def(DATA);
    def.clip_names = (const char *[]){"idle", "nod", "walk"};
    AnimLibraryId newer;
    OK(anim_library_create(&def, &newer));
    FAILS(STALE_ID, anim_library_reload(anim, (AnimLibraryId){0}, newer));
    OK(anim_library_reload(anim, library, newer));
    OK(anim_library_destroy(newer));
    tick(0.25);
    EXPECT(joint_at(HIPS, 2) == 0 && joint_at(HEAD, 0) == 0.5f);
}

void test_assets(void) {
    RUN(a_rig_describes_its_joints);
    RUN(a_bad_rig_is_refused_and_a_clip_moves_to_a_good_one);
    RUN(masks_weigh_each_joint);
    RUN(a_clip_has_keys_on_every_channel);
    RUN(foot_markers_are_found_where_a_foot_comes_down);
    RUN(markers_and_windows_raise_events);
    RUN(an_additive_clip_adds_the_change_from_its_reference);
    RUN(a_bad_model_is_refused);
    RUN(a_model_gives_a_rig_and_clips_that_outlive_it);
    RUN(a_bad_data_file_is_refused_with_its_place);
    RUN(a_reload_swaps_the_clips_that_play);
}
