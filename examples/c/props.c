// Props in the engine's own structs, which the game and the animator both write.
#include "engine.h"

#include <stdlib.h>

typedef struct Prop {
    float position[3];
    float scale[3];
    float color[4];
    float angle; // The game works this out, and hands it in as a delta.
    float rotation[4];
    bool is_visible;
} Prop;

struct Props {
    AnimAnimatorId anim;
    size_t count;
    Prop *items;
    AnimTargetId *ids;
    AnimRowsDef rows;
};

static void start_motions(Props *props) {
    const AnimSignalFrame frames[] = {{1, 0.25}, {2, 0.5}};
    AnimSignalDef signal = anim_default_signal_def();
    signal.frames = frames;
    signal.frame_count = 2;
    AnimLampDef blink = anim_default_lamp_def();
    blink.groups = 2;
    check(anim_signal_add(props->anim, &signal, &blink.signal));

    AnimTweenDef bob = anim_default_tween_def();
    bob.by = (AnimValue){ANIM_CHANNEL_POSITION, {0, 2, 0}, 0};
    bob.seconds = 0.75;
    bob.ease = ANIM_EASE_IN_OUT_SINE;
    AnimPlayDef forever = anim_default_play_def();
    forever.flags = ANIM_PLAY_FLAG_LOOPING | ANIM_PLAY_FLAG_PING_PONG;

    AnimSpringDef redden = anim_default_spring_def();
    redden.to = (AnimValue){ANIM_CHANNEL_COLOR, {1, 0, 0, 1}, 0};
    redden.damping = 0.5f;

    AnimShakeDef tremble = anim_default_shake_def();
    tremble.crest = (AnimValue){ANIM_CHANNEL_SCALE, {1.5f, 1.5f, 1.5f}, 0};
    tremble.seconds = 3;

    for (size_t i = 0; i < props->count; i++) {
        AnimSubject prop = anim_target_subject(props->ids[i]);
        forever.phase = (float)(i % 16) / 16;
        tremble.seed = (uint32_t)i;
        switch (i % 4) {
        case 0: check(anim_tween_play(props->anim, prop, &bob, &forever, NULL)); break;
        case 1: check(anim_spring_play(props->anim, prop, &redden, NULL, NULL)); break;
        case 2: check(anim_shake_play(props->anim, prop, &tremble, NULL, NULL)); break;
        default: check(anim_lamp_play(props->anim, prop, &blink, NULL, NULL)); break;
        }
    }
}

Props *props_create(AnimAnimatorId anim, size_t count) {
    Props *props = allocate(1, sizeof *props);
    Prop *items = allocate(count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i] = (Prop){{(float)i, 0, 0}, {1, 1, 1}, {1, 1, 1, 1}, 0, {0, 0, 0, 1}, true};
    }
    *props = (Props){anim, count, items, allocate(count, sizeof *props->ids), anim_default_rows_def()};
    props->rows.count = count;
    props->rows.ids = anim_column(props->ids, sizeof *props->ids);
    props->rows.position = anim_column(items->position, sizeof *items);
    props->rows.rotation = anim_column(items->rotation, sizeof *items);
    props->rows.scale = anim_column(items->scale, sizeof *items);
    props->rows.color = anim_column(items->color, sizeof *items);
    props->rows.visible = anim_column(&items->is_visible, sizeof *items);
    check(anim_target_register(anim, &props->rows, NULL));
    start_motions(props);
    return props;
}

void props_think(Props *props, size_t tick) {
    // The game moves a prop while it bobs. The default policy carries that into its base.
    for (size_t i = 0; i < props->count; i += 8) {
        props->items[i].position[2] += 0.125f;
    }

    AnimDeltasDef deltas = anim_default_deltas_def();
    deltas.count = props->count / 10;
    for (size_t i = 0; i < deltas.count; i++) {
        props->items[i].angle = (float)(tick + i) / 64;
    }
    deltas.ids = anim_const_column(props->ids, sizeof *props->ids);
    deltas.angle = anim_const_column(&props->items->angle, sizeof *props->items);
    check(anim_target_set_deltas(props->anim, &deltas));
}

size_t props_apply(Props *props) {
    check(anim_animator_apply(props->anim, &props->rows, 1, NULL, 0));
    const AnimChange *changes;
    size_t count;
    check(anim_target_list_changes(props->anim, ANIM_SINCE_LATEST, sizeof *changes, &changes, &count));
    return count;
}

uint64_t props_hash(const Props *props, uint64_t sum) {
    for (const Prop *prop = props->items; prop < props->items + props->count; prop++) {
        sum = hash(sum, prop->position, sizeof prop->position);
        sum = hash(sum, prop->rotation, sizeof prop->rotation);
        sum = hash(sum, prop->scale, sizeof prop->scale);
        sum = hash(sum, prop->color, sizeof prop->color);
        sum = hash(sum, &prop->is_visible, 1);
    }
    return sum;
}

void props_destroy(Props *props) {
    check(anim_target_unregister(props->anim, &props->rows));
    free(props->ids);
    free(props->items);
    free(props);
}
