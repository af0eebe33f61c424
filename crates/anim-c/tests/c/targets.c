// Values in the host's memory.
#include "check.h"

#include <stdlib.h>

static size_t target_count(void) {
    AnimAnimatorInfo info;
    OK(anim_animator_get_info(anim, &info, sizeof info));
    return info.target_count;
}

static AnimDeltasDef deltas_for_props(void) {
    AnimDeltasDef def = anim_default_deltas_def();
    def.count = COUNT(props);
    def.ids = anim_const_column(&props->id, sizeof *props);
    return def;
}

static void rows_may_be_unaligned_and_their_gaps_are_never_written(void) {
    enum { ID = 1, PLACE = 9, VISIBLE = 22, STRIDE = 23, BYTES = 2 * STRIDE };
    uint8_t *bytes = malloc(BYTES);
    memset(bytes, 0x40, BYTES);
    AnimRowsDef odd = anim_default_rows_def();
    odd.count = 2;
    odd.ids = anim_column(bytes + ID, STRIDE);
    odd.position = anim_column(bytes + PLACE, STRIDE);
    odd.visible = anim_column(bytes + VISIBLE, STRIDE);
    OK(anim_target_register(anim, &odd, NULL));

    AnimTargetId second;
    memcpy(&second, bytes + STRIDE + ID, sizeof second);
    uint8_t expected[BYTES];
    memcpy(expected, bytes, BYTES);
    memcpy(expected + STRIDE + PLACE, (float[]){1, 2, 3}, 12);
    AnimTweenDef def = anim_default_tween_def();
    def.to = POSITION(1, 2, 3);
    OK(anim_tween_play(anim, anim_target_subject(second), &def, NULL, NULL));
    OK(anim_animator_advance(anim, 1));
    OK(anim_animator_apply(anim, &odd, 1, NULL, 0));
    EXPECT(memcmp(bytes, expected, BYTES) == 0);
    free(bytes);
}

static void separate_arrays_and_structs_go_into_one_apply(void) {
    AnimTargetId ids[2];
    float colors[2][4] = {{1, 1, 1, 1}, {0.5f, 0.5f, 0.5f, 1}};
    AnimRowsDef all[] = {anim_default_rows_def(), rows_of(props, 0), rows};
    all[0].count = 2;
    all[0].ids = anim_column(ids, sizeof *ids);
    all[0].color = anim_column(colors, sizeof *colors);
    OK(anim_target_register(anim, &all[0], NULL));
    AnimTweenDef def = anim_default_tween_def();
    def.to = (AnimValue){ANIM_CHANNEL_COLOR, {0, 0, 0, 0}, 0};
    def.only = ANIM_AXIS_ALPHA;
    def.seconds = 1;
    OK(anim_tween_play(anim, anim_target_subject(ids[1]), &def, NULL, NULL));
    slide(2, NULL);

    AnimReport report;
    OK(anim_animator_advance(anim, 0.25));
    FAILS(BAD_SIZE, anim_animator_apply(anim, all, COUNT(all), &report, 0));
    OK(anim_animator_apply(anim, all, COUNT(all), &report, sizeof report));
    EXPECT(report.written == 2 && report.absent == 0 && report.faults == 0);
    EXPECT(colors[1][0] == 0.5f && colors[1][3] == 0.75f && colors[0][3] == 1 && props[2].position[0] == 1);
}

static void bad_rows_are_refused_before_anything_is_written(void) {
    slide(0, NULL);
    OK(anim_animator_advance(anim, 0.5));
    AnimRowsDef all[] = {rows_of(props, 1), rows_of(props + 1, 2)}, *bad = &all[1], good = *bad;
    AnimColumn *columns[] = {&bad->ids,   &bad->position, &bad->rotation, &bad->scale,
                             &bad->color, &bad->visible,  &bad->floats};
    const size_t widths[] = {8, 12, 16, 12, 16, 1, 8};
    for (size_t i = 0; i < COUNT(columns); i++) {
        const size_t strides[] = {0, widths[i] - 1, SIZE_MAX / 2, SIZE_MAX};
        for (size_t j = 0; j < COUNT(strides); j++) {
            columns[i]->stride = strides[j];
            FAILS(BAD_STRIDE, anim_animator_apply(anim, all, 2, NULL, 0));
            SAYS("rows 1: ");
        }
        FAILS(BAD_STRIDE, anim_target_register(anim, bad, NULL));
        *bad = good;
    }
    bad->count = SIZE_MAX / 8;
    FAILS(BAD_STRIDE, anim_animator_apply(anim, all, 2, NULL, 0));
    *bad = good, bad->ids.data = NULL;
    FAILS(NULL_POINTER, anim_animator_apply(anim, all, 2, NULL, 0));
    *bad = good, bad->floats.data = NULL;
    FAILS(NULL_POINTER, anim_animator_apply(anim, all, 2, NULL, 0));
    *bad = good, bad->float_count = 65537;
    FAILS(OUT_OF_RANGE, anim_animator_apply(anim, all, 2, NULL, 0));
    FAILS(NULL_POINTER, anim_animator_apply(anim, NULL, 1, NULL, 0));
    FAILS(BAD_STRIDE, anim_animator_apply(anim, all, SIZE_MAX, NULL, 0));
    FAILS(NULL_POINTER, anim_target_register(anim, NULL, NULL));
}

static void one_bad_value_registers_no_row(void) {
    Prop more[] = {plain_prop(), plain_prop()};
    AnimRowsDef def = rows_of(more, 2);
    more[1].rotation[3] = 0;
    FAILS(OUT_OF_RANGE, anim_target_register(anim, &def, NULL));
    more[1].rotation[3] = 1, more[1].floats[1] = NAN;
    FAILS(NOT_FINITE, anim_target_register(anim, &def, NULL));
    SAYS("row 1: ");
    EXPECT(more[0].id.bits == 0);

    AnimOwnershipDef ownership = anim_default_ownership_def();
    ownership.preset = 4;
    FAILS(BAD_ENUM, anim_target_register(anim, &def, &ownership));
    ownership.preset = ANIM_PRESET_LAYOUT, ownership.floats = 7;
    FAILS(BAD_ENUM, anim_target_register(anim, &def, &ownership));
    ownership.floats = ANIM_POLICY_OFF;
    OK(anim_target_register(anim, &def, &ownership));
    EXPECT(target_count() == 5);
}

static void each_policy_answers_a_write_of_the_host_in_its_own_way(void) {
    // An offset of 5 is on a base of 100 when the host writes 125. Then comes a tick with it, one without, and a write
    // of 7.
    const struct {
        AnimPreset preset;
        AnimPolicy policy;
        float driven, restored, idle;
    } cases[] = {
        {ANIM_PRESET_SHARED, ANIM_POLICY_HOLD, 105, 100, 100},
        {ANIM_PRESET_SHARED, ANIM_POLICY_CORRECT, 105, 100, 7},
        {ANIM_PRESET_SHARED, ANIM_POLICY_EXCLUSIVE, 125, 100, 7},
        {ANIM_PRESET_SHARED, ANIM_POLICY_ADOPT, 130, 125, 7},
        {ANIM_PRESET_HUD, ANIM_POLICY_FOLLOW, 125, 120, 7},
        {ANIM_PRESET_SHARED, ANIM_POLICY_OFF, 125, 125, 7},
        {ANIM_PRESET_SHARED, ANIM_POLICY_OF_PRESET, 125, 120, 7},
        {ANIM_PRESET_LAYOUT, ANIM_POLICY_OF_PRESET, 130, 125, 7},
        {ANIM_PRESET_HUD, ANIM_POLICY_OF_PRESET, 125, 125, 7},
        {ANIM_PRESET_EXCLUSIVE, ANIM_POLICY_OF_PRESET, 125, 100, 7},
    };
    const float offset[3] = {5, 0, 0};
    AnimDeltasDef deltas = deltas_for_props();
    deltas.count = 1;
    deltas.offset = anim_const_column(offset, sizeof offset);
    float *x = &props[0].position[0];
    for (size_t i = 0; i < COUNT(cases); i++) {
        AnimOwnershipDef ownership = anim_default_ownership_def();
        ownership.preset = cases[i].preset;
        ownership.position = cases[i].policy;
        *x = 100;
        OK(anim_target_register_again(anim, &rows, &ownership));
        OK(anim_target_set_deltas(anim, &deltas));
        tick(0);
        *x = 125;
        OK(anim_target_set_deltas(anim, &deltas));
        tick(0);
        NEAR(*x, cases[i].driven);
        tick(0);
        NEAR(*x, cases[i].restored);
        *x = 7;
        tick(0);
        NEAR(*x, cases[i].idle);
    }
    props[2].scale[0] = INFINITY;
    FAILS(NOT_FINITE, anim_target_register_again(anim, &rows, NULL));
}

static void deltas_reach_every_channel_and_are_used_up(void) {
    struct {
        float offset[3], angle, scale[3], tint[4], weight, second_float;
        uint8_t visible;
    } in[3] = {{{1, 2, 3}, 1, {2, 3, 4}, {0, 1, 1, 1}, 0.25f, 6, 0}};
    in[2] = in[1] = in[0];
    in[2].visible = 200;
    AnimDeltasDef def = deltas_for_props();
    def.offset = anim_const_column(in->offset, sizeof *in);
    def.angle = anim_const_column(&in->angle, sizeof *in);
    def.axis[0] = 2, def.axis[2] = 0;
    def.scale = anim_const_column(in->scale, sizeof *in);
    def.tint = anim_const_column(in->tint, sizeof *in);
    def.tint_weight = anim_const_column(&in->weight, sizeof *in);
    def.visible = anim_const_column(&in->visible, sizeof *in);
    def.floats = anim_const_column(&in->second_float, sizeof *in);
    def.first_float = def.float_count = 1;

    in[2].second_float = NAN;
    FAILS(NOT_FINITE, anim_target_set_deltas(anim, &def));
    SAYS("row 2: ");
    in[2].second_float = 6, in[1].scale[2] = INFINITY;
    FAILS(NOT_FINITE, anim_target_set_deltas(anim, &def));
    in[1].scale[2] = 4;
    AnimDeltasDef bad = def;
    bad.rotation = def.tint;
    FAILS(INVALID, anim_target_set_deltas(anim, &bad));
    bad = def, bad.axis[0] = 0;
    FAILS(OUT_OF_RANGE, anim_target_set_deltas(anim, &bad));
    bad = def, bad.tint.stride = 15;
    FAILS(BAD_STRIDE, anim_target_set_deltas(anim, &bad));
    bad = def, bad.first_float = 65536;
    FAILS(OUT_OF_RANGE, anim_target_set_deltas(anim, &bad));
    AnimTargetId ids[] = {props[0].id, {0}, {props[2].id.bits + 1}};
    def.ids = anim_const_column(ids, sizeof *ids);
    FAILS(STALE_ID, anim_target_set_deltas(anim, &def));

    ids[2] = props[2].id;
    OK(anim_target_set_deltas(anim, &def));
    tick(0);
    const Prop *last = &props[2];
    EXPECT(last->position[2] == 3 && last->scale[1] == 3 && last->color[0] == 0.75f && last->floats[1] == 6);
    NEAR(last->rotation[0], sin(0.5));
    EXPECT(last->is_visible && !props[0].is_visible && last->floats[0] == 0 && props[1].position[2] == 0);

    const float half_turn[4] = {0, 1, 0, 0}, floats[2] = {8, 9};
    def = deltas_for_props();
    def.count = 1;
    def.rotation = anim_const_column(half_turn, sizeof half_turn);
    def.floats = anim_const_column(floats, sizeof floats);
    def.float_count = 2;
    OK(anim_target_set_deltas(anim, &def));
    tick(0);
    EXPECT(props[0].rotation[1] == 1 && props[0].floats[0] == 8 && props[0].floats[1] == 9 && props[0].is_visible);
    EXPECT(last->position[2] == 0 && last->rotation[3] == 1 && last->floats[1] == 0);
}

static void any_set_of_parts_may_be_handed_in(void) {
    const float values[4] = {2, 3, 4, 5}, half = 0.5f;
    const AnimConstColumn given = anim_const_column(values, sizeof values), missing = {NULL, 0};
    for (int parts = 0; parts < 32; parts++) {
        AnimDeltasDef def = deltas_for_props();
        def.count = 1;
        def.offset = parts & 1 ? given : missing;
        def.angle = parts & 2 ? given : missing;
        def.scale = parts & 4 ? given : missing;
        def.tint = parts & 8 ? given : missing;
        def.tint_weight = parts & 16 ? anim_const_column(&half, sizeof half) : missing;
        OK(anim_target_set_deltas(anim, &def));
        tick(0);
        NEAR(props->position[1], parts & 1 ? 3 : 0);
        NEAR(props->rotation[2], parts & 2 ? sin(1) : 0);
        NEAR(props->scale[2], parts & 4 ? 4 : 1);
        NEAR(props->color[3], parts & 8 ? (parts & 16 ? 3 : 5) : 1);
        def.ids.data = &hero;
        FAILS(FOREIGN_ID, anim_target_set_deltas(anim, &def));
    }
}

static void a_nan_is_found_in_any_row_and_any_column(void) {
    enum { ROWS = 7 };
    float values[ROWS][4];
    AnimTargetId ids[ROWS];
    AnimDeltasDef def;
    AnimConstColumn *columns[] = {&def.offset, &def.rotation,    &def.angle, &def.scale,
                                  &def.tint,   &def.tint_weight, &def.floats};
    const size_t widths[] = {3, 4, 1, 3, 4, 1, 2};
    for (size_t column = 0; column < COUNT(columns); column++) {
        def = anim_default_deltas_def();
        def.count = ROWS;
        def.ids = anim_const_column(ids, sizeof *ids);
        def.float_count = columns[column] == &def.floats ? 2 : 0;
        *columns[column] = anim_const_column(values, sizeof *values);
        for (size_t bad = 0; bad < ROWS; bad++) {
            for (size_t row = 0; row < ROWS; row++) {
                ids[row] = props[row % COUNT(props)].id;
                values[row][0] = values[row][1] = values[row][2] = values[row][3] = 0.5f;
            }
            values[bad][widths[column] - 1] = NAN;
            FAILS(NOT_FINITE, anim_target_set_deltas(anim, &def));
            // A row without an id may hold anything.
            ids[bad].bits = 0;
            OK(anim_target_set_deltas(anim, &def));
            tick(0);
        }
    }
}

static void the_same_deltas_are_refused_once_their_last_target_has_gone(void) {
    enum { FORGET, UNREGISTER, COPY, LOAD };
    const float offsets[2][3] = {{1, 0, 0}, {2, 0, 0}};
    for (int how = FORGET; how <= LOAD; how++) {
        AnimAnimatorId before;
        OK(anim_animator_clone(anim, &before));
        Prop extra = plain_prop();
        AnimRowsDef its_row = rows_of(&extra, 1);
        OK(anim_target_register(anim, &its_row, NULL));
        const AnimTargetId ids[] = {props[0].id, extra.id};
        AnimDeltasDef def = anim_default_deltas_def();
        def.count = 2;
        def.ids = anim_const_column(ids, sizeof *ids);
        def.offset = anim_const_column(offsets, sizeof *offsets);
        OK(anim_target_set_deltas(anim, &def));
        tick(0);

        AnimLoadDef load = anim_default_load_def();
        const uint8_t *bytes;
        OK(anim_animator_save(before, table, &bytes, &load.byte_count));
        load.bytes = bytes, load.table = table;
        switch (how) {
        case FORGET: OK(anim_target_forget(anim, &extra.id, 1)); break;
        case UNREGISTER: OK(anim_target_unregister(anim, &its_row)); break;
        case COPY: OK(anim_animator_copy(anim, before)); break;
        default: OK(anim_animator_load(anim, &load)); break;
        }
        FAILS(STALE_ID, anim_target_set_deltas(anim, &def));
        OK(anim_animator_destroy(before));
    }
}

static void changes_are_listed_for_the_latest_apply_or_since_the_mark(void) {
    const AnimChange *changes;
    size_t count;
    AnimLayerId first = slide(1, NULL);
    tick(0.25);
    OK(anim_layer_set_paused(anim, first, 256));
    OK(anim_motion_play(anim, prop(2), library, "grow", NULL, NULL));
    slide(2, NULL);
    tick(0.25);
    OK(anim_target_list_changes(anim, ANIM_SINCE_LATEST, sizeof *changes, &changes, &count));
    EXPECT(count == 1 && changes[0].target.bits == props[2].id.bits && changes[0].index == 2);
    EXPECT(changes[0].channels == (ANIM_CHANNEL_POSITION | ANIM_CHANNEL_SCALE));
    OK(anim_target_list_changes(anim, ANIM_SINCE_MARK, sizeof *changes, &changes, &count));
    EXPECT(count == 2);
    OK(anim_target_mark_changes_read(anim));
    OK(anim_target_list_changes(anim, ANIM_SINCE_MARK, sizeof *changes, &changes, &count));
    EXPECT(count == 0);
    FAILS(BAD_ENUM, anim_target_list_changes(anim, 2, sizeof *changes, &changes, &count));
}

static void a_bad_row_in_a_frame_is_a_fault(void) {
    slide(0, NULL), slide(1, NULL);
    props[1].position[1] = NAN;
    OK(anim_target_forget(anim, &props[2].id, 1));
    tick(0.5);
    NEAR(props[0].position[0], 2);
    const AnimFault *faults;
    size_t count;
    OK(anim_animator_list_faults(anim, sizeof *faults, &faults, &count));
    EXPECT(count == 2);
    const bool is_id_first = faults[0].kind == ANIM_FAULT_KIND_UNKNOWN_ID;
    const AnimFault *of_id = &faults[!is_id_first], *of_value = &faults[is_id_first];
    EXPECT(of_id->kind == ANIM_FAULT_KIND_UNKNOWN_ID && of_id->subject.target.bits == props[2].id.bits);
    EXPECT(of_value->kind == ANIM_FAULT_KIND_BAD_HOST_VALUE && of_value->channel == ANIM_CHANNEL_POSITION);
}

static void absent_targets_can_be_forgotten(void) {
    rows.count = 1;
    tick(0);
    const AnimTargetId *absent;
    size_t count;
    OK(anim_target_list_absent(anim, &absent, &count));
    EXPECT(count == 2);
    OK(anim_target_forget(anim, absent, count));
    EXPECT(target_count() == 1);
    FAILS(STALE_ID, anim_target_forget(anim, (AnimTargetId[]){props[0].id, props[1].id}, 2));
    FAILS(NULL_POINTER, anim_target_forget(anim, NULL, 1));
    FAILS(BAD_STRIDE, anim_target_forget(anim, &props[0].id, SIZE_MAX));
    OK(anim_target_forget(anim, NULL, 0));
}

static void unregistering_restores_and_zeroes_the_ids(void) {
    slide(0, NULL);
    tick(0.5);
    OK(anim_target_forget(anim, &props[2].id, 1));
    FAILS(STALE_ID, anim_target_unregister(anim, &rows));
    FAILS(STALE_ID, anim_target_stop_and_restore(anim, &rows));
    props[2].id.bits = 0;
    OK(anim_target_unregister(anim, &rows));
    EXPECT(props[0].position[0] == 0 && props[0].id.bits == 0 && target_count() == 0);
}

static void a_bad_last_row_leaves_the_first_as_it_was(void) {
    slide(0, NULL);
    tick(0.5);
    props[2].position[0] = NAN;
    FAILS(NOT_FINITE, anim_target_recache(anim, &rows, 1, ANIM_CHANNEL_POSITION));
    FAILS(NOT_FINITE, anim_target_rebase_positions(anim, &rows, 1));
    props[2].position[0] = 0;
    OK(anim_target_forget(anim, &props[2].id, 1));
    FAILS(STALE_ID, anim_target_recache(anim, &rows, 1, ANIM_CHANNEL_POSITION));
    FAILS(STALE_ID, anim_target_rebase_positions(anim, &rows, 1));
    FAILS(STALE_ID, anim_target_reset(anim, &rows, 1));
    FAILS(STALE_ID, anim_target_resync(anim, &rows, 1, 0));
    FAILS(STALE_ID, anim_target_register_again(anim, &rows, NULL));
}

static void a_reset_keeps_the_layers_and_a_stop_does_not(void) {
    slide(0, NULL);
    tick(0.25);
    OK(anim_target_reset(anim, &rows, 1));
    NEAR(props[0].position[0], 0);
    tick(0.25);
    NEAR(props[0].position[0], 2);
    OK(anim_target_stop_and_restore(anim, &rows));
    NEAR(props[0].position[0], 0);
    tick(0.25);
    NEAR(props[0].position[0], 0);
}

static void bases_can_be_set_and_read_again(void) {
    AnimOwnershipDef ownership = anim_default_ownership_def();
    ownership.preset = ANIM_PRESET_EXCLUSIVE;
    OK(anim_target_register_again(anim, &rows, &ownership));
    OK(anim_target_set_base(anim, &rows, 1, &POSITION(10, 0, 0)));
    FAILS(NOT_FOUND, anim_target_set_base(anim, &rows, 3, &POSITION(10, 0, 0)));
    FAILS(NULL_POINTER, anim_target_set_base(anim, &rows, 1, NULL));
    slide(1, NULL);
    tick(0.25);
    NEAR(props[1].position[0], 11);

    props[1].position[0] += 100;
    OK(anim_target_rebase_positions(anim, &rows, 1));
    tick(0.25);
    NEAR(props[1].position[0], 112);

    FAILS(BAD_ENUM, anim_target_recache(anim, &rows, 1, 64));
    OK(anim_target_recache(anim, &rows, 1, ANIM_CHANNEL_POSITION | ANIM_CHANNEL_SCALE));
    tick(0.25);
    NEAR(props[1].position[0], 115);
}

static void a_tint_reaches_the_slots_of_a_group_and_those_of_a_nested_one(void) {
    props[2].color[0] = 0.5f;
    OK(anim_color_group_set_slots(anim, props[0].id, &props[1].id, 1));
    OK(anim_color_group_set_slots(anim, props[1].id, &props[2].id, 1));
    FAILS(NULL_POINTER, anim_color_group_set_slots(anim, props[0].id, NULL, 1));
    FAILS(STALE_ID, anim_color_group_set_slots(anim, props[0].id, &(AnimTargetId){0}, 1));
    AnimBool is_driven;
    OK(anim_color_group_get_driven(anim, props[0].id, &is_driven));
    EXPECT(is_driven == 0);

    const float tint[4] = {0.5f, 1, 1, 1};
    AnimDeltasDef def = deltas_for_props();
    def.count = 1;
    def.tint = anim_const_column(tint, sizeof tint);
    for (AnimBool is_nested = 0; is_nested < 2; is_nested++) {
        OK(anim_color_group_set_nested(anim, props[1].id, is_nested));
        OK(anim_target_set_deltas(anim, &def));
        OK(anim_color_group_get_driven(anim, props[0].id, &is_driven));
        tick(0);
        EXPECT(is_driven == 1 && props[1].color[0] == 0.5f && props[2].color[0] == (is_nested ? 0.25f : 0.5f));
    }
}

void test_targets(void) {
    RUN(rows_may_be_unaligned_and_their_gaps_are_never_written);
    RUN(separate_arrays_and_structs_go_into_one_apply);
    RUN(bad_rows_are_refused_before_anything_is_written);
    RUN(one_bad_value_registers_no_row);
    RUN(each_policy_answers_a_write_of_the_host_in_its_own_way);
    RUN(deltas_reach_every_channel_and_are_used_up);
    RUN(any_set_of_parts_may_be_handed_in);
    RUN(a_nan_is_found_in_any_row_and_any_column);
    RUN(the_same_deltas_are_refused_once_their_last_target_has_gone);
    RUN(changes_are_listed_for_the_latest_apply_or_since_the_mark);
    RUN(a_bad_row_in_a_frame_is_a_fault);
    RUN(absent_targets_can_be_forgotten);
    RUN(unregistering_restores_and_zeroes_the_ids);
    RUN(a_bad_last_row_leaves_the_first_as_it_was);
    RUN(a_reset_keeps_the_layers_and_a_stop_does_not);
    RUN(bases_can_be_set_and_read_again);
    RUN(a_tint_reaches_the_slots_of_a_group_and_those_of_a_nested_one);
}
