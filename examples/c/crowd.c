// Characters that a state machine switches between two clips, and whose palettes are copied as if to a GPU.
#include "engine.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JOINTS = 16 };

static const char MACHINE[] = "(version: 1, machines: { \"gait\": ("
                              "    parameters: { \"speed\": Float(0) },"
                              "    start: \"calm\","
                              "    states: { \"calm\": (looping: \"first\"), \"busy\": (looping: \"last\") },"
                              "    transitions: ["
                              "        (to: \"busy\", conditions: [Above(\"speed\", 0.5)], fade: 0.25),"
                              "        (to: \"calm\", conditions: [AtMost(\"speed\", 0.5)], inertial: 0.25),"
                              "    ],"
                              ") })";

struct Crowd {
    AnimAnimatorId anim;
    size_t count;
    AnimInstanceId *ids;
    AnimMatrix *gpu;
    size_t gpu_count;
};

// A worm: a chain of joints along Y, with one skin.
static AnimRigId make_rig(void) {
    AnimJointDef joints[JOINTS];
    uint32_t skinned[JOINTS];
    AnimMatrix inverse_binds[JOINTS];
    for (uint32_t i = 0; i < JOINTS; i++) {
        joints[i] = anim_default_joint_def();
        joints[i].parent = i == 0 ? ANIM_NO_JOINT : i - 1;
        joints[i].rest.position[1] = 0.25f;
        skinned[i] = i;
        inverse_binds[i] = (AnimMatrix){{{1, 0, 0, 0}, {0, 1, 0, -0.25f * (float)(i + 1)}, {0, 0, 1, 0}}};
    }
    AnimSkinDef skin = anim_default_skin_def();
    skin.joints = skinned;
    skin.inverse_binds = inverse_binds;
    skin.joint_count = JOINTS;
    AnimRigDef def = anim_default_rig_def();
    def.joints = joints;
    def.joint_count = JOINTS;
    def.skins = &skin;
    def.skin_count = 1;
    AnimRigId rig;
    check(anim_rig_create(&def, &rig));
    return rig;
}

// Every joint bends to one side and to the other. The library normalises the rotations.
static AnimClipId make_sway(AnimRigId rig, float bend, float seconds) {
    const struct Key {
        float time, rotation[4];
    } keys[] = {{0, {0, 0, bend, 1}}, {seconds / 2, {0, 0, -bend, 1}}, {seconds, {0, 0, bend, 1}}};
    AnimTrackDef tracks[JOINTS];
    for (uint32_t i = 0; i < JOINTS; i++) {
        tracks[i] = anim_default_track_def();
        tracks[i].joint = i;
        tracks[i].channel = ANIM_CHANNEL_ROTATION;
        tracks[i].key_count = 3;
        tracks[i].times = anim_const_column(&keys->time, sizeof *keys);
        tracks[i].values = anim_const_column(keys->rotation, sizeof *keys);
    }
    AnimMarkerDef marker = anim_default_marker_def();
    marker.name = "turn";
    marker.time = seconds / 2;
    AnimClipDef def = anim_default_clip_def();
    def.rig = rig;
    def.tracks = tracks;
    def.track_count = JOINTS;
    def.markers = &marker;
    def.marker_count = 1;
    AnimClipId clip;
    check(anim_clip_create(&def, &clip));
    return clip;
}

static void *read_file(const char *path, size_t *count) {
    FILE *file = fopen(path, "rb");
    char *bytes = NULL;
    *count = 0;
    for (size_t room = 4096; file && !feof(file) && !ferror(file); room *= 2) {
        char *more = allocate(room, 1);
        if (bytes) {
            memcpy(more, bytes, *count);
            free(bytes);
        }
        bytes = more;
        *count += fread(bytes + *count, 1, room - *count, file);
    }
    if (!file || ferror(file)) {
        fprintf(stderr, "error: cannot read %s: %s\n", path, strerror(errno));
        exit(1);
    }
    fclose(file);
    return bytes;
}

// Where the buffers of a .gltf file are looked for, and the latest of them.
typedef struct Folder {
    const char *model;
    void *buffer;
} Folder;

static AnimBool read_buffer(void *user, const char *name, const void **bytes, size_t *count) {
    Folder *folder = user;
    const char *slash = strrchr(folder->model, '/');
    size_t length = slash ? (size_t)(slash + 1 - folder->model) : 0;
    char *path = allocate(length + strlen(name) + 1, 1);
    memcpy(path, folder->model, length);
    strcpy(path + length, name);
    free(folder->buffer);
    *bytes = folder->buffer = read_file(path, count);
    free(path);
    return true;
}

// Gives the rig of a glTF file, with its first and its last clip.
static AnimRigId load(const char *path, AnimClipId clips[2]) {
    Folder folder = {path, NULL};
    AnimModelDef def = anim_default_model_def();
    void *bytes = read_file(path, &def.byte_count);
    def.bytes = bytes;
    def.read_buffer = read_buffer;
    def.user = &folder;
    AnimModelId model;
    check(anim_model_create(&def, &model));
    free(bytes);
    free(folder.buffer);

    AnimModelInfo info;
    AnimRigId rig;
    check(anim_model_get_info(model, &info, sizeof info));
    check(anim_rig_create_from_model(model, &rig));
    check(anim_clip_create_from_model(model, 0, &clips[0]));
    check(anim_clip_create_from_model(model, info.clip_count - 1, &clips[1]));
    check(anim_model_destroy(model));
    return rig;
}

Crowd *crowd_create(AnimAnimatorId anim, const char *model, size_t count) {
    AnimClipId clips[2];
    AnimRigId rig = model ? load(model, clips) : make_rig();
    if (!model) {
        clips[0] = make_sway(rig, 0.0625f, 2);
        clips[1] = make_sway(rig, 0.125f, 0.5f);
    }
    const char *names[] = {"first", "last"};
    AnimLibraryDef def = anim_default_library_def();
    def.text = MACHINE;
    def.byte_count = strlen(MACHINE);
    def.clips = clips;
    def.clip_names = names;
    def.clip_count = 2;
    AnimLibraryId library;
    check(anim_library_create(&def, &library));

    Crowd *crowd = allocate(1, sizeof *crowd);
    *crowd = (Crowd){anim, count, allocate(count, sizeof *crowd->ids), NULL, 0};
    for (size_t i = 0; i < count; i++) {
        check(anim_instance_spawn(anim, rig, &crowd->ids[i]));
        check(anim_machine_play(anim, anim_instance_subject(crowd->ids[i]), library, "gait", NULL, NULL));
    }
    const AnimMatrix *palettes;
    check(anim_palette_get_all(anim, &palettes, &crowd->gpu_count));
    crowd->gpu = allocate(crowd->gpu_count, sizeof *crowd->gpu);

    // The animator keeps what it uses.
    check(anim_library_destroy(library));
    check(anim_clip_destroy(clips[0]));
    check(anim_clip_destroy(clips[1]));
    check(anim_rig_destroy(rig));
    return crowd;
}

void crowd_think(Crowd *crowd, size_t tick) {
    for (size_t i = 0; i < crowd->count; i++) {
        AnimTransform place = {{(float)(i % 32), 0, (float)(i / 32 * 64 + tick) / 32}, {0, 0, 0, 1}, {1, 1, 1}};
        double speed = (double)((tick + i) % 90) / 89;
        check(anim_instance_set_transform(crowd->anim, crowd->ids[i], &place));
        check(anim_parameter_set(crowd->anim, anim_instance_subject(crowd->ids[i]), "speed", speed));
    }
}

size_t crowd_pose(Crowd *crowd) {
    check(anim_animator_pose(crowd->anim, NULL, 0));
    const AnimPaletteChange *changes;
    size_t count, uploaded = 0;
    check(anim_palette_list_changes(crowd->anim, ANIM_SINCE_MARK, sizeof *changes, &changes, &count));
    for (size_t i = 0; i < count; i++) {
        memcpy(crowd->gpu + changes[i].first, changes[i].matrices, changes[i].count * sizeof *crowd->gpu);
        uploaded += changes[i].count;
    }
    check(anim_instance_mark_changes_read(crowd->anim));
    return uploaded;
}

uint64_t crowd_hash(const Crowd *crowd, uint64_t sum) {
    // A model may have no skin, so the joints count too.
    for (size_t i = 0; i < crowd->count; i++) {
        const AnimMatrix *joints;
        size_t count;
        check(anim_instance_get_joint_matrices(crowd->anim, crowd->ids[i], &joints, &count));
        sum = hash(sum, joints, count * sizeof *joints);
    }
    return hash(sum, crowd->gpu, crowd->gpu_count * sizeof *crowd->gpu);
}

void crowd_destroy(Crowd *crowd) {
    for (size_t i = 0; i < crowd->count; i++) {
        check(anim_instance_despawn(crowd->anim, crowd->ids[i]));
    }
    free(crowd->gpu);
    free(crowd->ids);
    free(crowd);
}
