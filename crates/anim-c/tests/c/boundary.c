// Versions, ids, and structs of other sizes than the library's.
#include "check.h"

#include <stdlib.h>

static void the_library_has_the_version_of_the_header(void) {
    uint32_t major, minor, patch = 99;
    FAILS(NULL_POINTER, anim_get_version(NULL, &minor, &patch));
    SAYS("`major` is null");
    EXPECT(patch == 99);
    OK(anim_get_version(&major, &minor, &patch));
    EXPECT(major == ANIM_VERSION_MAJOR && minor == ANIM_VERSION_MINOR && patch == ANIM_VERSION_PATCH);
}

#define CHECK_DEFAULTS(Type, name)                                   \
    do {                                                             \
        struct {                                                     \
            Type def;                                                \
            uint64_t later;                                          \
        } newer;                                                     \
        memset(&newer, 0xff, sizeof newer);                          \
        GIVES(NULL_POINTER, anim_##name##_init(NULL, sizeof(Type))); \
        GIVES(BAD_SIZE, anim_##name##_init(&newer.def, 0));          \
        GIVES(BAD_SIZE, anim_##name##_init(&newer.def, 9));          \
        EXPECT(newer.def.size == SIZE_MAX);                          \
        OK(anim_##name##_init(&newer.def, sizeof newer));            \
        EXPECT(newer.def.size == sizeof newer && newer.later == 0);  \
        Type own = anim_default_##name();                            \
        EXPECT(own.size == sizeof own);                              \
        own.size = sizeof newer;                                     \
        EXPECT(memcmp(&own, &newer.def, sizeof own) == 0);           \
    } while (0)

static void defaults_fill_exactly_the_size_that_is_given(void) {
    CHECK_DEFAULTS(AnimAimDef, aim_def);
    CHECK_DEFAULTS(AnimAnimatorDef, animator_def);
    CHECK_DEFAULTS(AnimChainDef, chain_def);
    CHECK_DEFAULTS(AnimChainLimitDef, chain_limit_def);
    CHECK_DEFAULTS(AnimClipDef, clip_def);
    CHECK_DEFAULTS(AnimColliderDef, collider_def);
    CHECK_DEFAULTS(AnimDeltasDef, deltas_def);
    CHECK_DEFAULTS(AnimFeetDef, feet_def);
    CHECK_DEFAULTS(AnimGoalDef, goal_def);
    CHECK_DEFAULTS(AnimGroundDef, ground_def);
    CHECK_DEFAULTS(AnimHierarchyDef, hierarchy_def);
    CHECK_DEFAULTS(AnimJointDef, joint_def);
    CHECK_DEFAULTS(AnimLampDef, lamp_def);
    CHECK_DEFAULTS(AnimLayerGroupDef, layer_group_def);
    CHECK_DEFAULTS(AnimLibraryDef, library_def);
    CHECK_DEFAULTS(AnimLoadDef, load_def);
    CHECK_DEFAULTS(AnimMachineDef, machine_def);
    CHECK_DEFAULTS(AnimMarkerDef, marker_def);
    CHECK_DEFAULTS(AnimModelDef, model_def);
    CHECK_DEFAULTS(AnimOverrideDef, override_def);
    CHECK_DEFAULTS(AnimOwnershipDef, ownership_def);
    CHECK_DEFAULTS(AnimPlayDef, play_def);
    CHECK_DEFAULTS(AnimRigDef, rig_def);
    CHECK_DEFAULTS(AnimRootSplitDef, root_split_def);
    CHECK_DEFAULTS(AnimRowsDef, rows_def);
    CHECK_DEFAULTS(AnimShakeDef, shake_def);
    CHECK_DEFAULTS(AnimSignalDef, signal_def);
    CHECK_DEFAULTS(AnimSkinDef, skin_def);
    CHECK_DEFAULTS(AnimSpringBonesDef, spring_bones_def);
    CHECK_DEFAULTS(AnimSpringDef, spring_def);
    CHECK_DEFAULTS(AnimSwingDef, swing_def);
    CHECK_DEFAULTS(AnimTrackDef, track_def);
    CHECK_DEFAULTS(AnimTweenDef, tween_def);
    CHECK_DEFAULTS(AnimTwoBonesDef, two_bones_def);
}

// These take a block of just that size from the heap, so that valgrind sees any access beyond it.
static void *cut_to(const void *def, size_t size) {
    size_t *older = malloc(size);
    memcpy(older, def, size);
    *older = size;
    return older;
}

static void an_older_def_takes_the_defaults_of_the_fields_that_it_lacks(void) {
    const size_t size = offsetof(AnimPlayDef, speed);
    AnimPlayDef *older = malloc(size);
    OK(anim_play_def_init(older, size));
    AnimPlayDef play = anim_default_play_def();
    EXPECT(memcmp(older, &size, sizeof size) == 0);
    free(older);

    play.flags = ANIM_PLAY_FLAG_LOOPING;
    play.speed = play.weight = 0;
    older = cut_to(&play, size);
    slide(0, older);
    free(older);
    tick(1.25);
    NEAR(props[0].position[0], 1);
}

static void a_newer_def_works_until_it_sets_a_field_that_the_library_lacks(void) {
    struct {
        AnimTweenDef def;
        double later;
    } newer;
    OK(anim_tween_def_init(&newer.def, sizeof newer));
    newer.def.to = POSITION(8, 0, 0);
    newer.def.seconds = 1;
    OK(anim_tween_play(anim, prop(0), &newer.def, NULL, NULL));
    tick(0.25);
    NEAR(props[0].position[0], 2);

    newer.later = 1;
    FAILS(UNSUPPORTED, anim_tween_play(anim, prop(0), &newer.def, NULL, NULL));
    SAYS("AnimTweenDef");
    AnimOwnershipDef ownership = anim_default_ownership_def();
    ownership.reserved = 1;
    FAILS(UNSUPPORTED, anim_target_register(anim, &rows, &ownership));
}

static void a_def_that_did_not_start_from_its_defaults_is_refused(void) {
    AnimTweenDef def;
    memset(&def, 0, sizeof def);
    FAILS(BAD_SIZE, anim_tween_play(anim, prop(0), &def, NULL, NULL));
    memset(&def, 0xcc, sizeof def);
    FAILS(BAD_SIZE, anim_tween_play(anim, prop(0), &def, NULL, NULL));
    FAILS(NULL_POINTER, anim_tween_play(anim, prop(0), NULL, NULL, NULL));
}

static void arrays_of_defs_may_be_older_or_newer(void) {
    slide(0, NULL), slide(1, NULL), slide(2, NULL);
    const size_t sizes[] = {offsetof(AnimRowsDef, rotation), sizeof(AnimRowsDef) + 16};
    for (size_t turn = 0; turn < COUNT(sizes); turn++) {
        const size_t size = sizes[turn];
        char *defs = calloc(COUNT(props), size);
        for (size_t i = 0; i < COUNT(props); i++) {
            AnimRowsDef def = rows_of(&props[i], 1);
            def.size = size;
            memcpy(defs + i * size, &def, size < sizeof def ? size : sizeof def);
        }
        OK(anim_animator_advance(anim, 0.25));
        OK(anim_animator_apply(anim, (AnimRowsDef *)defs, COUNT(props), NULL, 0));
        NEAR(props[0].position[0], turn + 1);
        NEAR(props[2].position[0], turn + 1);
        defs[size] ^= 8;
        FAILS(BAD_SIZE, anim_animator_apply(anim, (AnimRowsDef *)defs, COUNT(props), NULL, 0));
        free(defs);
    }
}

static void a_result_is_cut_or_padded_to_the_size_that_is_given(void) {
    size_t *older = malloc(sizeof *older);
    OK(anim_animator_get_info(anim, (AnimAnimatorInfo *)older, sizeof *older));
    EXPECT(*older == 3);
    free(older);

    struct {
        AnimAnimatorInfo info;
        uint64_t later;
    } newer = {{0, 0, 0, {0}}, 7};
    FAILS(BAD_SIZE, anim_animator_get_info(anim, &newer.info, 0));
    FAILS(BAD_SIZE, anim_animator_get_info(anim, &newer.info, SIZE_MAX));
    FAILS(NULL_POINTER, anim_animator_get_info(anim, NULL, sizeof newer));
    OK(anim_animator_get_info(anim, &newer.info, sizeof newer));
    EXPECT(newer.info.instance_count == 1 && newer.later == 0);
}

static void a_list_is_laid_out_for_the_size_that_is_given(void) {
    AnimPlayDef play = anim_default_play_def();
    for (size_t i = 0; i < COUNT(props); i++) {
        play.weight = (float)(i + 1) / 4;
        slide(i, &play);
    }
    tick(2);

    struct Older {
        AnimEventKind kind;
        float weight;
    };
    struct Newer {
        AnimEvent event;
        uint64_t later[3];
    };
    const AnimEvent *events;
    size_t count;
    OK(anim_animator_list_events(anim, sizeof(struct Older), &events, &count));
    const struct Older *older = (const void *)events;
    EXPECT(count == 3 && older[2].kind == ANIM_EVENT_KIND_FINISHED && older[2].weight == 0.75f);

    OK(anim_animator_list_events(anim, sizeof(struct Newer), &events, &count));
    const struct Newer *newer = (const void *)events;
    FAILS(BAD_SIZE, anim_animator_list_events(anim, 0, &events, &count));
    FAILS(NULL_POINTER, anim_animator_list_events(anim, sizeof *events, NULL, &count));
    FAILS(NULL_POINTER, anim_animator_list_events(anim, sizeof *events, &events, NULL));
    // It outlasts other calls, and those that fail.
    tick(1);
    for (size_t i = 0; i < COUNT(props); i++) {
        EXPECT(newer[i].event.subject.target.bits == props[i].id.bits && newer[i].event.name[0] == 0);
        EXPECT(newer[i].later[0] == 0 && newer[i].later[2] == 0);
    }
}

static void zeroed_stale_and_foreign_ids_are_refused(void) {
    // `anim` has taken the place of the one that was destroyed.
    FAILS(STALE_ID, anim_animator_destroy(destroyed_anim));
    SAYS("destroyed");
    FAILS(STALE_ID, anim_animator_advance((AnimAnimatorId){0}, 1));
    FAILS(FOREIGN_ID, anim_animator_advance((AnimAnimatorId){rig.bits}, 1));
    FAILS(FOREIGN_ID, anim_animator_advance((AnimAnimatorId){UINT64_MAX}, 1));
    FAILS(STALE_ID, anim_animator_advance((AnimAnimatorId){anim.bits + 100000}, 1));
    FAILS(NULL_POINTER, anim_animator_create(NULL, NULL));

    FAILS(STALE_ID, anim_subject_stop_all(anim, (AnimSubject){{0}, {0}}));
    FAILS(INVALID, anim_subject_stop_all(anim, (AnimSubject){props[0].id, hero}));
    FAILS(FOREIGN_ID, anim_layer_stop(anim, (AnimLayerId){hero.bits}));
    AnimAnimatorId other;
    OK(anim_animator_create(NULL, &other));
    FAILS(FOREIGN_ID, anim_instance_despawn(other, hero));
    OK(anim_animator_destroy(other));
}

static void an_index_is_small_and_is_used_again(void) {
    uint32_t index, taken = 0;
    for (size_t i = 0; i < COUNT(props); i++) {
        OK(anim_target_get_index(props[i].id, &index));
        taken |= 1u << index;
    }
    EXPECT(taken == 7);
    OK(anim_instance_despawn(anim, hero));
    OK(anim_instance_spawn(anim, rig, &hero));
    OK(anim_instance_get_index(hero, &index));
    EXPECT(index == 0);
    FAILS(STALE_ID, anim_target_get_index((AnimTargetId){0}, &index));
    FAILS(NULL_POINTER, anim_instance_get_index(hero, NULL));
}

static void a_bad_dt_is_refused(void) {
    FAILS(NOT_FINITE, anim_animator_advance(anim, NAN));
    FAILS(OUT_OF_RANGE, anim_animator_advance(anim, -1));
}

void test_boundary(void) {
    RUN(the_library_has_the_version_of_the_header);
    RUN(defaults_fill_exactly_the_size_that_is_given);
    RUN(an_older_def_takes_the_defaults_of_the_fields_that_it_lacks);
    RUN(a_newer_def_works_until_it_sets_a_field_that_the_library_lacks);
    RUN(a_def_that_did_not_start_from_its_defaults_is_refused);
    RUN(arrays_of_defs_may_be_older_or_newer);
    RUN(a_result_is_cut_or_padded_to_the_size_that_is_given);
    RUN(a_list_is_laid_out_for_the_size_that_is_given);
    RUN(zeroed_stale_and_foreign_ids_are_refused);
    RUN(an_index_is_small_and_is_used_again);
    RUN(a_bad_dt_is_refused);
}
