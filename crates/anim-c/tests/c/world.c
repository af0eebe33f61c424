#include "check.h"

AnimAnimatorId anim, destroyed_anim;
AnimHierarchyId destroyed_tree;
Prop props[3];
AnimRowsDef rows;
AnimInstanceId hero;
AnimRigId rig;
AnimClipId idle, walk, nod;
AnimLibraryId library;
AnimAssetTableId table;

const char DATA[] =
    "(version: 1,\n"
    " motions: { \"grow\": Tween(to: Scale(3), seconds: 1, speed: 2, tag: 5) },\n"
    " masks: { \"upper\": [(subtree: \"head\")] },\n"
    " signal_groups: [\"red\", \"green\"],\n"
    " signal_clips: { \"lights\": [(on: [\"red\"], seconds: 1), (on: [\"green\"], seconds: 3)] },\n"
    " blend_spaces: { \"gait\": (axes: \"pace\", points: [(at: 0, clip: \"idle\"), (at: 1, clip: \"walk\")]) },\n"
    " machines: { \"legs\": (\n"
    "   parameters: { \"speed\": Float(0), \"agree\": Trigger },\n"
    "   start: \"stand\",\n"
    "   states: { \"stand\": (looping: \"idle\"), \"go\": (looping: \"walk\"), \"yes\": (once: \"nod\") },\n"
    "   transitions: [\n"
    "     (from: \"stand\", to: \"go\", conditions: [Above(\"speed\", 0.5)], fade: 0),\n"
    "     (to: \"yes\", conditions: [On(\"agree\")], fade: 0)]) })";

static void make_rig(void) {
    const char *names[] = {"hips", "thigh", "knee", "ankle", "head", "hair"};
    const uint32_t parents[] = {ANIM_NO_JOINT, HIPS, THIGH, KNEE, HIPS, HEAD}, skinned[] = {HIPS, HEAD};
    const AnimTransform rests[] = {AT(0, 1, 0),         AT(0, 0, 0),    AT(0, -0.4f, 0.3f),
                                   AT(0, -0.4f, -0.3f), AT(0, 0.5f, 0), AT(0, 0, -0.25f)};
    const AnimMatrix inverse_binds[] = {{{{1, 0, 0, 0}, {0, 1, 0, -1}, {0, 0, 1, 0}}},
                                        {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
    const float smile = 0.25f;
    AnimJointDef joints[JOINT_COUNT];
    for (size_t i = 0; i < JOINT_COUNT; i++) {
        joints[i] = anim_default_joint_def();
        joints[i].name = names[i];
        joints[i].parent = parents[i];
        joints[i].rest = rests[i];
    }
    joints[HEAD].floats = &smile;
    joints[HEAD].float_count = 1;
    AnimSkinDef skin = anim_default_skin_def();
    skin.joints = skinned;
    skin.inverse_binds = inverse_binds;
    skin.joint_count = 2;
    AnimRigDef def = anim_default_rig_def();
    def.joints = joints;
    def.joint_count = JOINT_COUNT;
    def.skins = &skin;
    def.skin_count = 1;
    OK(anim_rig_create(&def, &rig));
}

static AnimClipId make_clip(const char *name, uint32_t joint, float y, float end_x, float end_z) {
    const float keys[2][4] = {{0, 0, y, 0}, {1, end_x, y, end_z}};
    AnimTrackDef track = anim_default_track_def();
    track.joint = joint;
    track.channel = ANIM_CHANNEL_POSITION;
    track.key_count = 2;
    track.times = anim_const_column(&keys[0][0], sizeof *keys);
    track.values = anim_const_column(&keys[0][1], sizeof *keys);
    AnimClipDef def = anim_default_clip_def();
    def.name = name;
    def.rig = rig;
    def.tracks = &track;
    def.track_count = 1;
    AnimClipId clip;
    OK(anim_clip_create(&def, &clip));
    OK(anim_asset_table_add_clip(table, name, clip));
    return clip;
}

AnimLibraryDef library_def(const char *text) {
    static AnimClipId clips[3];
    clips[0] = idle, clips[1] = walk, clips[2] = nod;
    AnimLibraryDef def = anim_default_library_def();
    def.text = text;
    def.byte_count = strlen(text);
    def.file_name = "game.ron";
    def.rig = rig;
    def.clips = clips;
    def.clip_count = COUNT(clips);
    return def;
}

Prop plain_prop(void) {
    return (Prop){{0}, {0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, {1, 1, 1, 1}, {0, 0}, true};
}

AnimRowsDef rows_of(Prop *first, size_t count) {
    AnimRowsDef def = anim_default_rows_def();
    def.count = count;
    def.ids = anim_column(&first->id, sizeof *first);
    def.position = anim_column(first->position, sizeof *first);
    def.rotation = anim_column(first->rotation, sizeof *first);
    def.scale = anim_column(first->scale, sizeof *first);
    def.color = anim_column(first->color, sizeof *first);
    def.visible = anim_column(&first->is_visible, sizeof *first);
    def.floats = anim_column(first->floats, sizeof *first);
    def.float_count = 2;
    return def;
}

void set_up(void) {
    OK(anim_animator_create(NULL, &destroyed_anim));
    OK(anim_animator_destroy(destroyed_anim));
    OK(anim_hierarchy_create(NULL, &destroyed_tree));
    OK(anim_hierarchy_destroy(destroyed_tree));

    OK(anim_asset_table_create(&table));
    make_rig();
    idle = make_clip("idle", HIPS, 1, 0, 0);
    walk = make_clip("walk", HIPS, 1, 0, 2);
    nod = make_clip("nod", HEAD, 0.5f, 1, 0);
    AnimLibraryDef def = library_def(DATA);
    OK(anim_library_create(&def, &library));
    OK(anim_asset_table_add_rig(table, "hero", rig));
    OK(anim_asset_table_add_machine(table, "legs", library, "legs"));
    OK(anim_asset_table_add_blend_space(table, "gait", library, "gait"));

    OK(anim_animator_create(NULL, &anim));
    props[0] = props[1] = props[2] = plain_prop();
    rows = rows_of(props, COUNT(props));
    OK(anim_target_register(anim, &rows, NULL));
    OK(anim_instance_spawn(anim, rig, &hero));
}

// The assets go first, since the order must not matter.
void tear_down(void) {
    OK(anim_rig_destroy(rig));
    OK(anim_clip_destroy(idle));
    OK(anim_clip_destroy(walk));
    OK(anim_clip_destroy(nod));
    OK(anim_library_destroy(library));
    OK(anim_asset_table_destroy(table));
    OK(anim_animator_advance(anim, 0.125));
    OK(anim_animator_pose(anim, NULL, 0));
    OK(anim_animator_destroy(anim));
}

static uint64_t hash(uint64_t sum, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sum = (sum ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return sum;
}

// It saves a clone, so that the lists of `anim` stay as they are.
uint64_t fingerprint(bool after_a_tick) {
    AnimAnimatorId clone;
    const uint8_t *bytes;
    size_t count;
    GIVES(OK, anim_animator_clone(anim, &clone));
    if (after_a_tick) {
        GIVES(OK, anim_animator_advance(clone, 0.125));
        GIVES(OK, anim_animator_pose(clone, NULL, 0));
    }
    GIVES(OK, anim_animator_save(clone, table, &bytes, &count));
    uint64_t sum = hash(1, bytes, count);
    GIVES(OK, anim_animator_destroy(clone));
    for (size_t i = 0; i < COUNT(props); i++) {
        sum = hash(sum, &props[i], offsetof(Prop, is_visible) + 1);
    }
    return sum;
}

AnimSubject prop(size_t index) {
    return anim_target_subject(props[index].id);
}

AnimSubject the_hero(void) {
    return anim_instance_subject(hero);
}

void tick(double dt) {
    OK(anim_animator_advance(anim, dt));
    OK(anim_animator_apply(anim, &rows, 1, NULL, 0));
    OK(anim_animator_pose(anim, NULL, 0));
}

float joint_at(uint32_t joint, int axis) {
    const AnimMatrix *matrices;
    size_t count;
    OK(anim_instance_get_joint_matrices(anim, hero, &matrices, &count));
    EXPECT(count == JOINT_COUNT);
    return matrices[joint].rows[axis][3];
}

AnimLayerId slide(size_t index, const AnimPlayDef *play) {
    AnimTweenDef def = anim_default_tween_def();
    def.by = POSITION(4, 0, 0);
    def.seconds = 1;
    AnimLayerId layer;
    OK(anim_tween_play(anim, prop(index), &def, play, &layer));
    return layer;
}
