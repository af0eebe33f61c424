// Clones and saves.
#include "check.h"

#include <stdlib.h>

static void going_back_to_a_clone_restores_the_values(void) {
    slide(0, NULL);
    tick(0.25);
    AnimAnimatorId snapshot;
    OK(anim_animator_clone(anim, &snapshot));
    FAILS(NULL_POINTER, anim_animator_clone(anim, NULL));
    FAILS(STALE_ID, anim_animator_copy(anim, destroyed_anim));
    for (AnimChannel restored = 0; restored <= ANIM_CHANNEL_POSITION; restored++) {
        tick(0.5);
        OK(anim_animator_copy(anim, snapshot));
        OK(anim_animator_copy(anim, anim));
        OK(anim_target_resync(anim, &rows, 1, restored));
        NEAR(props[0].position[0], restored ? 3 : 1);
    }
    OK(anim_target_resync(anim, NULL, 0, 0));
    OK(anim_animator_destroy(snapshot));
}

static void a_load_goes_on_with_new_assets_and_the_old_ids(void) {
    AnimLayerId legs;
    OK(anim_machine_play(anim, the_hero(), library, "legs", NULL, &legs));
    OK(anim_parameter_set(anim, the_hero(), "speed", 1));
    slide(0, NULL);
    tick(0.25);
    const uint8_t *saved;
    AnimLoadDef def = anim_default_load_def();
    OK(anim_animator_save(anim, table, &saved, &def.byte_count));
    uint8_t *bytes = memcpy(malloc(def.byte_count), saved, def.byte_count);
    const Prop old_props[] = {props[0], props[1], props[2]};
    const AnimInstanceId old_hero = hero;
    tear_down();

    set_up();
    def.bytes = bytes, def.table = table;
    AnimLoadDef bad = def;
    bad.byte_count--;
    FAILS(BAD_FILE, anim_animator_load(anim, &bad));
    bad = def, bad.bytes = NULL;
    FAILS(NULL_POINTER, anim_animator_load(anim, &bad));
    bad = def, bad.memory_limit = 16;
    FAILS(LIMIT_EXCEEDED, anim_animator_load(anim, &bad));
    OK(anim_animator_load(anim, &def));
    free(bytes);
    memcpy(props, old_props, sizeof props);
    hero = old_hero;
    tick(0.25);
    const char *state;
    OK(anim_machine_get_state(anim, legs, &state));
    EXPECT(strcmp(state, "go") == 0 && joint_at(HIPS, 2) == 1 && props[0].position[0] == 2);
}

static void a_save_needs_the_same_assets_under_the_same_names(void) {
    OK(anim_clip_play(anim, the_hero(), walk, NULL, NULL));
    AnimLoadDef def = anim_default_load_def();
    const uint8_t *bytes;
    OK(anim_animator_save(anim, table, &bytes, &def.byte_count));
    def.bytes = bytes;
    OK(anim_asset_table_create(&def.table));
    FAILS(NOT_FOUND, anim_animator_save(anim, def.table, &bytes, &def.byte_count));
    FAILS(NOT_FOUND, anim_animator_load(anim, &def));
    OK(anim_asset_table_add_rig(def.table, "hero", rig));
    OK(anim_asset_table_add_clip(def.table, "walk", idle));
    FAILS(CHANGED_ASSET, anim_animator_load(anim, &def));
    def.accept_changed_values = true;
    OK(anim_animator_load(anim, &def));
    tick(1);
    NEAR(joint_at(HIPS, 2), 0);

    FAILS(NULL_POINTER, anim_asset_table_create(NULL));
    FAILS(INVALID, anim_asset_table_add_rig(def.table, "hero", rig));
    FAILS(NOT_UTF8, anim_asset_table_add_clip(def.table, NOT_UTF8_TEXT, walk));
    FAILS(NOT_FOUND, anim_asset_table_add_machine(def.table, "gait", library, "gait"));
    FAILS(NOT_FOUND, anim_asset_table_add_blend_space(def.table, "legs", library, "legs"));
    OK(anim_asset_table_destroy(def.table));
    FAILS(STALE_ID, anim_asset_table_destroy(def.table));
}

void test_snapshots(void) {
    RUN(going_back_to_a_clone_restores_the_values);
    RUN(a_load_goes_on_with_new_assets_and_the_old_ids);
    RUN(a_save_needs_the_same_assets_under_the_same_names);
}
