// anim: animation for a C or C++ engine. Link with anim_c, which is both a static and a shared library.
// cbindgen makes this file from the source of the crate anim-c. It is licensed under MIT or Apache-2.0.
//
// Results
//   A call returns ANIM_RESULT_OK, or else a code, and anim_get_error_message() then has the cause. A call that
//   fails changes nothing and writes none of its results. Running out of memory aborts the process.
//
// Ids
//   A zeroed id is never valid, and an id whose object is gone gives ANIM_RESULT_STALE_ID. Whatever a `create` or a
//   `clone` gives needs its `destroy`, in any order: an asset stays alive for those that use it. All other ids live
//   within an animator or a hierarchy, and go with it.
//
// Pointers
//   A pointer may be null only where this file says so, or if its count is 0. Any other null is an error. A pointer
//   that is not null must be valid and aligned, and results must not overlap other arguments. Columns need no
//   alignment. Strings are UTF-8 and end in a zero. Only the job system and its `user` are kept after a call.
//
// Structs that can grow
//   A struct whose name ends in Def starts with its size. Get one from its anim_default_ function, and then set the
//   fields that you need. Where a call takes the size of a result, or the `item_size` of a list, pass sizeof of that
//   struct. So a program works with later libraries without being compiled again. With an earlier library, results
//   have zeros in the fields that it lacks, and setting such a field gives ANIM_RESULT_UNSUPPORTED. All other structs
//   never change.
//
// Arrays of results
//   A `list` is a copy in the library's memory. It lasts until you call the same function on the same animator or
//   hierarchy again, or shrink or destroy that, so you may make other calls while you walk it. A view is not a copy.
//   It lasts until the next call on that animator that is not a `get`, a `list` or a `mark`.
//
// Threads
//   Any thread may make any call. Calls on different animators, hierarchies and asset tables are independent, and
//   they may share assets. On one object, any number of `get`, `find` and `clone` calls may run together, while any
//   other call needs it alone. No call waits for another: a clash gives ANIM_RESULT_BUSY.
//
// Units
//   Seconds and radians. Quaternions are xyzw, and colours are linear RGBA.

#ifndef ANIM_H
#define ANIM_H

#include <stddef.h>
#include <stdint.h>

// The major version of this header.
#define ANIM_VERSION_MAJOR 0

// The minor version of this header.
#define ANIM_VERSION_MINOR 1

// The patch version of this header.
#define ANIM_VERSION_PATCH 0

// Stands for no joint.
#define ANIM_NO_JOINT 4294967295

// What a call returns. Any code but `ANIM_RESULT_OK` is a failure, and later releases may add codes.
typedef uint32_t AnimResult;
// The call did what was asked.
#define ANIM_RESULT_OK 0
// A pointer that is needed is null.
#define ANIM_RESULT_NULL_POINTER 1
// An id is zero, or what it named is gone.
#define ANIM_RESULT_STALE_ID 2
// An id belongs to another animator or hierarchy, or holds the bits of another kind of id.
#define ANIM_RESULT_FOREIGN_ID 3
// An enum or a set of flags has a value that this call does not take.
#define ANIM_RESULT_BAD_ENUM 4
// A stride is shorter than its value, or an array would not fit in memory.
#define ANIM_RESULT_BAD_STRIDE 5
// A size is not that of any struct. A def that was not made from its defaults gives this.
#define ANIM_RESULT_BAD_SIZE 6
// A field from a later header is set, or a save is from a later release.
#define ANIM_RESULT_UNSUPPORTED 7
// Text is not UTF-8.
#define ANIM_RESULT_NOT_UTF8 8
// Another call is using the object: on another thread, or the one whose job is running.
#define ANIM_RESULT_BUSY 9
// A number is a NaN or an infinity.
#define ANIM_RESULT_NOT_FINITE 10
// A number is outside its range, or a rotation or an axis has no length.
#define ANIM_RESULT_OUT_OF_RANGE 11
// There is nothing with that name or index.
#define ANIM_RESULT_NOT_FOUND 12
// Two things do not go together, such as a clip and another rig.
#define ANIM_RESULT_MISFIT 13
// The input contradicts itself, as with keys out of order or a cycle of parents.
#define ANIM_RESULT_INVALID 14
// There are too many of something.
#define ANIM_RESULT_LIMIT_EXCEEDED 15
// A glTF file, a data file or a save cannot be read.
#define ANIM_RESULT_BAD_FILE 16
// An asset is not the one that the save was made with.
#define ANIM_RESULT_CHANGED_ASSET 17
// A bug in the library. An object that the call was changing gives this code from then on, and can only be
// destroyed.
#define ANIM_RESULT_INTERNAL 18

// A value of yours that is registered with an animator.
typedef struct AnimTargetId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimTargetId;

// One animated copy of a rig, in an animator.
typedef struct AnimInstanceId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimInstanceId;

// A node of a hierarchy.
typedef struct AnimNodeId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimNodeId;

// One piece of work. It never waits for another.
typedef void (*AnimJob)(void *context, size_t index);

// Your job system. It calls `job(context, index)` for each index below `count`, in any order and on any threads, and
// returns when all those calls have. It must not leave by an exception or by `longjmp`.
//
// Small work never comes here. Results have the same bits for any number of threads. Meanwhile, a call on the animator
// or the hierarchy that is at work gives `ANIM_RESULT_BUSY`, and calls on other objects work.
typedef void (*AnimParallelFor)(void *user, size_t count, AnimJob job, void *context);

// The settings of an animator.
typedef struct AnimAnimatorDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Your job system. By default all work is done on the calling thread.
    AnimParallelFor parallel_for;
    // Handed to `parallel_for`.
    void *user;
} AnimAnimatorDef;

// An animator: all that plays in one world.
typedef struct AnimAnimatorId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimAnimatorId;

// A clock with its own speed and pause, in an animator.
typedef struct AnimClockId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimClockId;

// How much is in an animator.
typedef struct AnimAnimatorInfo {
    // The targets that are registered.
    size_t target_count;
    // The instances, spawned and bound.
    size_t instance_count;
    // The layers on all of them.
    size_t layer_count;
    // The clock of the layers and signals that name no other.
    struct AnimClockId main_clock;
} AnimAnimatorInfo;

// Values in your memory that the library reads and writes: value `i` starts at `(char *)data + i * stride`. They need
// no alignment, and may be members of your structs.
typedef struct AnimColumn {
    // The first value, or null if there is no such column.
    void *data;
    // The bytes from the start of one value to the next. It is at least the size of a value.
    size_t stride;
} AnimColumn;

// An array of your values, which the library uses during one call. Give the columns that your values have, and leave
// the others null. No two values may share memory, and nobody else may use them during the call.
typedef struct AnimRowsDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // How many rows there are.
    size_t count;
    // The `AnimTargetId` of each row. A row whose id is zero is passed over. An array of ids alone is fastest.
    struct AnimColumn ids;
    // Three floats.
    struct AnimColumn position;
    // Four floats: a quaternion in xyzw order.
    struct AnimColumn rotation;
    // Three floats.
    struct AnimColumn scale;
    // Four floats: linear RGBA with straight alpha.
    struct AnimColumn color;
    // One byte, such as a `bool`. 0 is hidden.
    struct AnimColumn visible;
    // `float_count` floats side by side.
    struct AnimColumn floats;
    // How many floats each row has, up to 65,536.
    size_t float_count;
} AnimRowsDef;

// What an apply or a pose did.
typedef struct AnimReport {
    // The channels that were written, or the joints of the instances whose output changed.
    size_t written;
    // Those that were evaluated and needed no write.
    size_t skipped;
    // The targets that were not passed.
    size_t absent;
    // The bad rows and values. `anim_animator_list_faults` has them.
    size_t faults;
} AnimReport;

// What happened to a layer. Pass over kinds that you do not know.
typedef uint32_t AnimEventKind;
// Playback reached a marker.
#define ANIM_EVENT_KIND_MARKER 1
// A cycle ended, and another began.
#define ANIM_EVENT_KIND_LOOPED 2
// The layer played to its end.
#define ANIM_EVENT_KIND_FINISHED 3
// It was stopped, faded out or taken over before its end.
#define ANIM_EVENT_KIND_INTERRUPTED 4
// Playback entered a window.
#define ANIM_EVENT_KIND_OPENED 5
// Playback left a window.
#define ANIM_EVENT_KIND_CLOSED 6
// A machine left a state.
#define ANIM_EVENT_KIND_EXITED 7
// A machine entered a state.
#define ANIM_EVENT_KIND_ENTERED 8
// A machine would have entered one state twice at one instant, and stopped there.
#define ANIM_EVENT_KIND_TRANSITION_CYCLE 9

// What a layer plays on: a target or an instance. The other id is zero.
typedef struct AnimSubject {
    // The target, or zero.
    struct AnimTargetId target;
    // The instance, or zero.
    struct AnimInstanceId instance;
} AnimSubject;

// A motion or a state machine that is playing, in an animator.
typedef struct AnimLayerId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimLayerId;

// Something that happened in an advance.
typedef struct AnimEvent {
    // What happened.
    AnimEventKind kind;
    // The weight of the layer at that moment, times its fades.
    float weight;
    // What the layer plays on.
    struct AnimSubject subject;
    // The layer, which may be gone by now.
    struct AnimLayerId layer;
    // The tag that the layer was played with.
    uint64_t tag;
    // The name of the marker, window or state, or "". It lasts as long as the animator.
    const char *name;
    // The seconds from the start of the tick.
    double time;
    // How many times it happened: 1, unless one tick spans more than 32 passes over the motion.
    uint64_t count;
} AnimEvent;

// What is wrong with a row or a value.
typedef uint32_t AnimFaultKind;
// The id of a row is stale or foreign. The row is passed over.
#define ANIM_FAULT_KIND_UNKNOWN_ID 1
// An id is passed twice. Its first row is used.
#define ANIM_FAULT_KIND_DUPLICATE_ID 2
// Your memory holds a NaN, an infinity or a zero quaternion. The channel is left alone.
#define ANIM_FAULT_KIND_BAD_HOST_VALUE 3
// A result has overflowed, and is not written.
#define ANIM_FAULT_KIND_NOT_FINITE 4

// A channel of a target or a joint. Where a set of channels is meant, they are joined with `|`.
typedef uint32_t AnimChannel;
// Three floats.
#define ANIM_CHANNEL_POSITION 1
// Four floats: a quaternion in xyzw order.
#define ANIM_CHANNEL_ROTATION 2
// Three floats.
#define ANIM_CHANNEL_SCALE 4
// Four floats: linear RGBA with straight alpha.
#define ANIM_CHANNEL_COLOR 8
// Shown or hidden.
#define ANIM_CHANNEL_VISIBILITY 16
// One of up to 65,536 floats, such as a morph weight. In a set, all of them.
#define ANIM_CHANNEL_FLOAT 32

// A bad row or value. It affects nothing else.
typedef struct AnimFault {
    // What is wrong.
    AnimFaultKind kind;
    // The channel, or 0 if the fault is not about one.
    AnimChannel channel;
    // Where it is.
    struct AnimSubject subject;
} AnimFault;

// The names under which a save refers to assets.
typedef struct AnimAssetTableId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimAssetTableId;

// A tree of joints with rest values and skins.
typedef struct AnimRigId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimRigId;

// Keys for the channels of a prop or of a rig.
typedef struct AnimClipId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimClipId;

// The motions, masks and state machines of a data file.
typedef struct AnimLibraryId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimLibraryId;

// 0 is false, and anything else is true. The library gives 0 or 1.
typedef uint32_t AnimBool;

// A save to load.
typedef struct AnimLoadDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // What `anim_animator_save` gave.
    const void *bytes;
    // Its length.
    size_t byte_count;
    // The assets that it names.
    struct AnimAssetTableId table;
    // The most bytes that the load may allocate, or 0 for 1 GiB. Set a low limit for bytes from a network.
    size_t memory_limit;
    // Whether assets may have other keys and rest values than were saved, if their shape is the same.
    AnimBool accept_changed_values;
    // Leave it 0.
    uint32_t reserved;
} AnimLoadDef;

// A policy for each channel.
typedef uint32_t AnimPreset;
// Follow for the transform, and Adopt for the rest.
#define ANIM_PRESET_SHARED 0
// Adopt for all.
#define ANIM_PRESET_LAYOUT 1
// Off for the position, Exclusive for the rotation, Hold for scale and visibility, and Adopt for the rest.
#define ANIM_PRESET_HUD 2
// Exclusive for all.
#define ANIM_PRESET_EXCLUSIVE 3

// What happens when you write a channel that the animator writes too. When a drive ends, the base is written once.
typedef uint32_t AnimPolicy;
// Whatever the preset says.
#define ANIM_POLICY_OF_PRESET 0
// The animator writes its value back, even while the channel is idle.
#define ANIM_POLICY_HOLD 1
// The animator writes its value back while the channel is driven.
#define ANIM_POLICY_CORRECT 2
// Your value is never read, and stays until the animator's changes. This does the least work.
#define ANIM_POLICY_EXCLUSIVE 3
// Your value becomes the base. Choose it if your code sets the channel outright.
#define ANIM_POLICY_ADOPT 4
// Your change is carried into the base. Choose it if your code adds to the channel.
#define ANIM_POLICY_FOLLOW 5
// The channel is never read or written.
#define ANIM_POLICY_OFF 6

// The policies of a target. Each channel takes that of the preset unless it names its own.
typedef struct AnimOwnershipDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // `ANIM_PRESET_SHARED` by default.
    AnimPreset preset;
    // The policy of the position.
    AnimPolicy position;
    // The policy of the rotation.
    AnimPolicy rotation;
    // The policy of the scale.
    AnimPolicy scale;
    // The policy of the colour.
    AnimPolicy color;
    // The policy of the visibility.
    AnimPolicy visibility;
    // The policy of all floats.
    AnimPolicy floats;
    // Leave it 0.
    uint32_t reserved;
} AnimOwnershipDef;

// A value of one channel, such as `{ANIM_CHANNEL_SCALE, {2, 2, 2}, 0}`.
typedef struct AnimValue {
    // Which channel it is.
    AnimChannel channel;
    // As many floats as the channel has. A visibility is `v[0] != 0`.
    float v[4];
    // Which float, for `ANIM_CHANNEL_FLOAT`.
    uint32_t index;
} AnimValue;

// The same as `AnimColumn`, for values that the library only reads.
typedef struct AnimConstColumn {
    // The first value, or null if there is no such column.
    const void *data;
    // The bytes from the start of one value to the next. It is at least the size of a value.
    size_t stride;
} AnimConstColumn;

// One tick's changes to many targets, each relative to its base. Give the columns that you need.
typedef struct AnimDeltasDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // How many rows there are.
    size_t count;
    // The `AnimTargetId` of each row. A row whose id is zero is passed over.
    struct AnimConstColumn ids;
    // Three floats to add to the position.
    struct AnimConstColumn offset;
    // A quaternion to turn by, about the local axes. Give this or `angle`.
    struct AnimConstColumn rotation;
    // One float: the radians to turn about `axis`.
    struct AnimConstColumn angle;
    // Three floats to multiply the scale by.
    struct AnimConstColumn scale;
    // Four floats to multiply the colour by. They reach the slots of a colour group too.
    struct AnimConstColumn tint;
    // One float from 0 to 1: how much of the tint applies. Without it, all does.
    struct AnimConstColumn tint_weight;
    // One byte, such as a `bool`. 0 hides.
    struct AnimConstColumn visible;
    // `float_count` floats side by side, to add to the floats from `first_float` on.
    struct AnimConstColumn floats;
    // How many floats each row has.
    size_t float_count;
    // The index of the first float that they change.
    uint32_t first_float;
    // The local axis of `angle`. It is Z by default.
    float axis[3];
} AnimDeltasDef;

// Which changes a list has.
typedef uint32_t AnimSince;
// Those of the latest apply, tick or propagation alone.
#define ANIM_SINCE_LATEST 0
// All since you last marked them as read, each once. Use it if you may tick several times for one upload.
#define ANIM_SINCE_MARK 1

// A target that has been written.
typedef struct AnimChange {
    // The target.
    struct AnimTargetId target;
    // The set of channels that were written.
    AnimChannel channels;
    // What `anim_target_get_index` gives for it.
    uint32_t index;
} AnimChange;

// Options of a layer, joined with `|`.
typedef uint32_t AnimPlayFlag;
// It repeats without end.
#define ANIM_PLAY_FLAG_LOOPING 1
// Each cycle goes to the end and back.
#define ANIM_PLAY_FLAG_PING_PONG 2
// Each cycle of a `by` tween starts where the one before has ended.
#define ANIM_PLAY_FLAG_BUILD_UP 4
// It shows its first value during its delay.
#define ANIM_PLAY_FLAG_HOLD_START 8
// It first stops the layers that were played with this flag and have the same channels, tag, mask and group.
#define ANIM_PLAY_FLAG_RESTART 16
// If the same clip is playing already, that layer is given and left alone.
#define ANIM_PLAY_FLAG_UNLESS_PLAYING 32

// How a layer combines with the others.
typedef uint32_t AnimBlend;
// As the motion has it: clips mix, springs and tweens to or from a value override, and the rest add.
#define ANIM_BLEND_OF_MOTION 0
// Averaged by weight with the other Mix layers.
#define ANIM_BLEND_MIX 1
// Drawn over the result so far.
#define ANIM_BLEND_OVERRIDE 2
// Added to the result so far.
#define ANIM_BLEND_ADDITIVE 3

// What a layer does when it has played to its end.
typedef uint32_t AnimEnd;
// As the motion has it: clips hold, springs and tweens to a value commit, and the rest release.
#define ANIM_END_OF_MOTION 0
// It stays on its end value until it is stopped.
#define ANIM_END_HOLD 1
// It goes away, and its channels return to the base.
#define ANIM_END_RELEASE 2
// Its end value becomes the base, and it goes away.
#define ANIM_END_COMMIT 3

// How something new replaces what plays.
typedef uint32_t AnimTransition;
// It replaces nothing.
#define ANIM_TRANSITION_NONE 0
// It fades in while the Mix layers fade out and end. A length of 0 is a cut.
#define ANIM_TRANSITION_CROSS_FADE 1
// The Mix layers go at once, and the difference in pose and velocity dies out.
#define ANIM_TRANSITION_INERTIAL 2

// A weight for each joint of a rig.
typedef struct AnimMaskId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimMaskId;

// Layers that blend among themselves and act on their subject as one, in an animator.
typedef struct AnimLayerGroupId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimLayerGroupId;

// How to play a motion. A field that has its default leaves what a data file says.
typedef struct AnimPlayDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // None by default.
    AnimPlayFlag flags;
    // How many cycles it plays, or 0 for the motion's own number.
    uint32_t repeat;
    // Multiplies its time. It is 1 by default. At a negative speed it starts from its end.
    float speed;
    // Where in its first cycle it starts, from 0 to 1.
    float phase;
    // 0 or more, and 1 by default.
    float weight;
    // How it combines with the other layers.
    AnimBlend blend;
    // What it does at its end.
    AnimEnd at_end;
    // How it replaces what plays. By default it replaces nothing.
    AnimTransition transition;
    // The length of that transition.
    double transition_seconds;
    // The seconds of its clock before it starts.
    double delay;
    // The seconds over which its weight rises from 0.
    double fade_in;
    // The seconds before its end over which its weight falls to 0.
    double fade_out_at_end;
    // For a clip: the first and the last second to play. With two zeros, all of it plays.
    float range[2];
    // A number of yours, which its events carry.
    uint64_t tag;
    // Its clock, or zero for the main one.
    struct AnimClockId clock;
    // Its weight at each joint, or zero for none.
    struct AnimMaskId mask;
    // A group to play in, or zero. A group knows its subject, so pass a zeroed one with it. It takes no inertial
    // transition.
    struct AnimLayerGroupId group;
} AnimPlayDef;

// The pace of a tween. Each is exact at both ends.
typedef uint32_t AnimEase;
// A steady pace.
#define ANIM_EASE_LINEAR 0
// Quadratic at the start.
#define ANIM_EASE_IN_QUAD 1
// Quadratic at the end.
#define ANIM_EASE_OUT_QUAD 2
// Quadratic at both ends.
#define ANIM_EASE_IN_OUT_QUAD 3
// Cubic at the start.
#define ANIM_EASE_IN_CUBIC 4
// Cubic at the end.
#define ANIM_EASE_OUT_CUBIC 5
// Cubic at both ends.
#define ANIM_EASE_IN_OUT_CUBIC 6
// Quartic at the start.
#define ANIM_EASE_IN_QUART 7
// Quartic at the end.
#define ANIM_EASE_OUT_QUART 8
// Quartic at both ends.
#define ANIM_EASE_IN_OUT_QUART 9
// Quintic at the start.
#define ANIM_EASE_IN_QUINT 10
// Quintic at the end.
#define ANIM_EASE_OUT_QUINT 11
// Quintic at both ends.
#define ANIM_EASE_IN_OUT_QUINT 12
// A sine at the start.
#define ANIM_EASE_IN_SINE 13
// A sine at the end.
#define ANIM_EASE_OUT_SINE 14
// A sine at both ends.
#define ANIM_EASE_IN_OUT_SINE 15
// Exponential at the start.
#define ANIM_EASE_IN_EXPO 16
// Exponential at the end.
#define ANIM_EASE_OUT_EXPO 17
// Exponential at both ends.
#define ANIM_EASE_IN_OUT_EXPO 18
// Circular at the start.
#define ANIM_EASE_IN_CIRC 19
// Circular at the end.
#define ANIM_EASE_OUT_CIRC 20
// Circular at both ends.
#define ANIM_EASE_IN_OUT_CIRC 21
// Draws back at the start.
#define ANIM_EASE_IN_BACK 22
// Overshoots at the end.
#define ANIM_EASE_OUT_BACK 23
// Draws back and overshoots.
#define ANIM_EASE_IN_OUT_BACK 24
// Swings at the start.
#define ANIM_EASE_IN_ELASTIC 25
// Swings at the end.
#define ANIM_EASE_OUT_ELASTIC 26
// Swings at both ends.
#define ANIM_EASE_IN_OUT_ELASTIC 27
// Bounces at the start.
#define ANIM_EASE_IN_BOUNCE 28
// Bounces at the end.
#define ANIM_EASE_OUT_BOUNCE 29
// Bounces at both ends.
#define ANIM_EASE_IN_OUT_BOUNCE 30
// The curve that `bezier` gives.
#define ANIM_EASE_BEZIER 31

// Axes of a position or a scale, or components of a colour, joined with `|`.
typedef uint32_t AnimAxis;
// X, or red.
#define ANIM_AXIS_X 1
// Y, or green.
#define ANIM_AXIS_Y 2
// Z, or blue.
#define ANIM_AXIS_Z 4
// The alpha of a colour.
#define ANIM_AXIS_ALPHA 8

// A tween. Set `to`, `from`, both of those, `by` or `from_offset`. A value whose channel is 0 is not set.
typedef struct AnimTweenDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Its length.
    double seconds;
    // Where it ends. Without it, that is the current value. It takes its channel over, and commits this as the base.
    struct AnimValue to;
    // Where it starts. Without it, that is the current value.
    struct AnimValue from;
    // An offset, a turn, a multiplier or a tint that it adds, starting from no change.
    struct AnimValue by;
    // The same, but it starts with that change and shrinks to none.
    struct AnimValue from_offset;
    // Linear by default.
    AnimEase ease;
    // The axes that it is limited to, or 0 for all.
    AnimAxis only;
    // For `ANIM_EASE_BEZIER`: x1, y1, x2 and y2, as in CSS.
    float bezier[4];
} AnimTweenDef;

// A spring, which pulls any channel but visibility from its current value to a goal. Another on the same channel keeps
// the velocity.
typedef struct AnimSpringDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The goal, which it commits as the base.
    struct AnimValue to;
    // In radians a second, and 10 by default. Higher is stiffer.
    float angular_frequency;
    // The damping ratio, which is 1 by default. Below 1 it overshoots.
    float damping;
    // The axes that it is limited to, or 0 for all.
    AnimAxis only;
    // Leave it 0.
    uint32_t reserved;
} AnimSpringDef;

// Smooth noise that is added to any channel but visibility, and dies down evenly.
typedef struct AnimShakeDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Its length. With `INFINITY` it goes on at full strength.
    double seconds;
    // The largest offset, turn, multiplier or tint.
    struct AnimValue crest;
    // How many random points it passes in a second: 20 by default.
    float frequency;
    // Shakes with the same seed move alike.
    uint32_t seed;
} AnimShakeDef;

// Where a layer has come to.
typedef struct AnimLayerInfo {
    // The seconds within its motion, from 0 to the duration.
    double time;
    // Its weight times its fade.
    float weight;
    // Whether it has not yet come to its end.
    AnimBool is_playing;
} AnimLayerInfo;

// How often a subject is evaluated. Its time and its events run on at the full rate.
typedef uint32_t AnimUpdateRate;
// On every nth advance. Between its turns an instance stays where it is.
#define ANIM_UPDATE_RATE_EVERY 0
// On every nth advance. Between its turns an instance follows its placement.
#define ANIM_UPDATE_RATE_POSE_EVERY 1
// Not at all.
#define ANIM_UPDATE_RATE_NEVER 2

// A group of layers, such as those of the upper body. `AnimPlayDef.group` plays in it.
typedef struct AnimLayerGroupDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Its weight at each joint, or zero for none.
    struct AnimMaskId mask;
    // 1 by default.
    float weight;
    // Whether it adds to the layers beneath. By default it is drawn over them.
    AnimBool is_additive;
} AnimLayerGroupDef;

// One frame of a signal.
typedef struct AnimSignalFrame {
    // A bit for each of the 64 groups that is on.
    uint64_t groups;
    // How long it shows.
    double seconds;
} AnimSignalFrame;

// A loop of frames, such as the cycle of a traffic light. Give `frames`, or else `library` and `name`.
typedef struct AnimSignalDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The frames, which are copied.
    const struct AnimSignalFrame *frames;
    // How many there are.
    size_t frame_count;
    // A data file that has the frames.
    struct AnimLibraryId library;
    // The name of its signal clip.
    const char *name;
    // Its clock, or zero for the main one.
    struct AnimClockId clock;
    // The seconds that the loop is stretched to, or 0 for its own length.
    double period;
    // Where in the loop it starts, from 0 to 1.
    double phase;
} AnimSignalDef;

// A loop of frames that switches lamps, in an animator.
typedef struct AnimSignalId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimSignalId;

// A layer that is on while its signal has any of its groups on.
typedef struct AnimLampDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The signal.
    struct AnimSignalId signal;
    // The groups that switch it on.
    uint64_t groups;
    // What it drives: the visibility, which is the default, the colour or a float.
    AnimChannel channel;
    // Which float.
    uint32_t index;
    // The float while it is off.
    float off;
    // The float while it is on: 1 by default.
    float on;
    // What the colour is multiplied by while it is on.
    float tint[4];
    // How much of the way it goes in a second, or 0 to switch at once.
    float rate;
    // Leave it 0.
    uint32_t reserved;
} AnimLampDef;

// Scales, then rotates, then translates. Axes are right-handed.
typedef struct AnimTransform {
    // Where the origin lies in the parent's space.
    float position[3];
    // A quaternion in xyzw order.
    float rotation[4];
    // A factor for each axis.
    float scale[3];
} AnimTransform;

// One joint of a rig, with its rest values.
typedef struct AnimJointDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Its name, or null for none.
    const char *name;
    // The index of its parent, which may come after it. The default is `ANIM_NO_JOINT`.
    uint32_t parent;
    // True by default.
    AnimBool is_visible;
    // Its transform relative to its parent: the identity by default.
    struct AnimTransform rest;
    // White by default.
    float color[4];
    // Its floats, such as morph weights.
    const float *floats;
    // How many there are.
    size_t float_count;
} AnimJointDef;

// An affine matrix of 48 bytes. In GLSL, declare it as `mat3x4` and compute `vec4(point, 1.0) * matrix`.
typedef struct AnimMatrix {
    // Three rows, with the translation last in each.
    float rows[3][4];
} AnimMatrix;

// The joints that one mesh is skinned to. It gives each instance a palette.
typedef struct AnimSkinDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The joint of each entry of the palette.
    const uint32_t *joints;
    // The inverse bind matrix of each entry, or null if all are the identity.
    const struct AnimMatrix *inverse_binds;
    // How many entries there are.
    size_t joint_count;
} AnimSkinDef;

// A rig. All that it points to is copied.
typedef struct AnimRigDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The joints.
    const struct AnimJointDef *joints;
    // How many there are.
    size_t joint_count;
    // The skins.
    const struct AnimSkinDef *skins;
    // How many there are.
    size_t skin_count;
    // Which way is up, for root motion and feet: +Y by default.
    float up[3];
    // Leave it 0.
    uint32_t reserved;
} AnimRigDef;

// The size of a rig.
typedef struct AnimRigInfo {
    // How many joints it has.
    uint32_t joint_count;
    // How many skins it has.
    uint32_t skin_count;
} AnimRigInfo;

// One joint of a rig.
typedef struct AnimJointInfo {
    // Its name, which lasts as long as the id of the rig.
    const char *name;
    // The index of its parent, or `ANIM_NO_JOINT`.
    uint32_t parent;
    // How many floats it has.
    uint32_t float_count;
    // Its transform at rest.
    struct AnimTransform rest;
} AnimJointInfo;

// What happens between two keys. A visibility always steps.
typedef uint32_t AnimInterpolation;
// A straight line, or for a rotation a slerp along the shorter arc.
#define ANIM_INTERPOLATION_LINEAR 0
// Each key holds until the next.
#define ANIM_INTERPOLATION_STEP 1
// A Hermite spline, as in glTF. Each key has an in tangent, a value and an out tangent, side by side.
#define ANIM_INTERPOLATION_CUBIC 2

// The keys of one channel of one joint.
typedef struct AnimTrackDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The joint, which is 0 for a prop.
    uint32_t joint;
    // The channel.
    AnimChannel channel;
    // Which float, for `ANIM_CHANNEL_FLOAT`.
    uint32_t index;
    // Linear by default.
    AnimInterpolation interpolation;
    // How many keys there are.
    size_t key_count;
    // One float for each key: its seconds, in order.
    struct AnimConstColumn times;
    // As many floats for each key as the channel has. A visibility is one float, and 0 hides.
    struct AnimConstColumn values;
} AnimTrackDef;

// What a named time of a clip is for.
typedef uint32_t AnimMarkerKind;
// It raises an event whenever playback reaches it.
#define ANIM_MARKER_KIND_EVENT 0
// It does so too, and keeps clips in step, as a footfall does.
#define ANIM_MARKER_KIND_SYNC 1
// It is a range, and raises events as playback enters and leaves it.
#define ANIM_MARKER_KIND_WINDOW 2

// A named time of a clip.
typedef struct AnimMarkerDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The name that its events carry.
    const char *name;
    // What it is for.
    AnimMarkerKind kind;
    // Its seconds, or where the window opens.
    float time;
    // Where the window closes.
    float end;
    // Leave it 0.
    uint32_t reserved;
} AnimMarkerDef;

// A clip. All that it points to is copied.
typedef struct AnimClipDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The name by which a data file knows it, or null for none.
    const char *name;
    // The rig that it is for, so that others refuse it. With zero it plays on a prop, or on any rig with enough
    // joints.
    struct AnimRigId rig;
    // Its seconds, or 0 to last until its last key or marker.
    double duration;
    // At most one track for each channel of each joint.
    const struct AnimTrackDef *tracks;
    // How many there are.
    size_t track_count;
    // Its markers and windows.
    const struct AnimMarkerDef *markers;
    // How many there are.
    size_t marker_count;
} AnimClipDef;

// The name and the length of a clip.
typedef struct AnimClipInfo {
    // Its name, which lasts as long as the id of the clip.
    const char *name;
    // Its seconds.
    double duration;
} AnimClipInfo;

// What to split off a clip as root motion. By default that is the level travel of a joint, and its turn about the up
// axis.
typedef struct AnimRootSplitDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The joint. Use the same for all clips of a character.
    uint32_t joint;
    // Whether the level travel is taken. True by default.
    AnimBool with_travel;
    // Whether the turn is taken. True by default.
    AnimBool with_turn;
    // Whether the rise and fall are taken too, as for a climb.
    AnimBool with_height;
    // Whether the facing of the first frame stays in the pose. Set it when the joint is the hips.
    AnimBool keeps_facing;
    // Leave it 0.
    uint32_t reserved;
} AnimRootSplitDef;

// Finds a buffer file that a model names, by its decoded relative path. It sets `*bytes` and `*count` and returns
// true, or returns false. The bytes are copied before the next call. It runs on the calling thread.
typedef AnimBool (*AnimReadBuffer)(void *user, const char *path, const void **bytes, size_t *count);

// A `.glb` or `.gltf` file in memory. The library opens no file, and keeps none of these pointers.
typedef struct AnimModelDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The file.
    const void *bytes;
    // Its length.
    size_t byte_count;
    // Gives the buffers that lie in other files. A path that leaves the model's folder never reaches it.
    AnimReadBuffer read_buffer;
    // Handed to `read_buffer`.
    void *user;
    // The most bytes of files, and the most decoded bytes, or 0 for 1 GiB each. Lower it for files from strangers.
    size_t memory_limit;
    // The metres that compression may move a point of the model by, or 0 to keep the clips exact.
    float tolerance;
    // The metres in a unit of the file, for compression: 1 by default.
    float unit;
} AnimModelDef;

// The rig and the clips of a glTF file.
typedef struct AnimModelId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimModelId;

// What a model holds.
typedef struct AnimModelInfo {
    // The nodes of the file, which are the first joints of its rig.
    uint32_t node_count;
    // Its animations.
    uint32_t clip_count;
    // What was odd in it, or was skipped.
    uint32_t warning_count;
    // It is 0.
    uint32_t reserved;
} AnimModelInfo;

// A data file in memory, in RON or JSON, with the rig and the clips that it may name. None of these pointers is kept.
typedef struct AnimLibraryDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The file, in UTF-8, or in UTF-16 with a byte order mark. It need not end in a zero.
    const char *text;
    // Its length, without any such zero.
    size_t byte_count;
    // What its messages call it, or null.
    const char *file_name;
    // The rig whose joints its masks name, or zero.
    struct AnimRigId rig;
    // The clips that it may name.
    const struct AnimClipId *clips;
    // A name for each clip, or null if they go by their own names.
    const char *const *clip_names;
    // How many clips there are.
    size_t clip_count;
} AnimLibraryDef;

// What the matrices of an instance lead to.
typedef uint32_t AnimSpace;
// The world: they include the placement. This is the default.
#define ANIM_SPACE_WORLD 0
// The rig's own space. Your shader applies the placement, so moving the instance changes no palette.
#define ANIM_SPACE_MODEL 1

// A box along the axes of the world.
typedef struct AnimBounds {
    // The least of each axis.
    float lower[3];
    // The greatest of each axis.
    float upper[3];
} AnimBounds;

// What a joint has besides its matrix.
typedef struct AnimJointAttributes {
    // A view of its floats, such as morph weights.
    const float *floats;
    // How many there are.
    uint32_t float_count;
    // Whether it and all its ancestors are visible.
    AnimBool is_visible;
    // Its colour.
    float color[4];
} AnimJointAttributes;

// A part of the buffer of all palettes.
typedef struct AnimPaletteChange {
    // A view of that part.
    const struct AnimMatrix *matrices;
    // Where it starts, counted in matrices.
    size_t first;
    // How many matrices it has.
    size_t count;
} AnimPaletteChange;

// How to run a state machine or a blend space, which is one layer. It can be stopped, faded, paused and weighted like
// any other.
typedef struct AnimMachineDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // 0 or more, and 1 by default.
    float weight;
    // By default it mixes. With a mask it overrides, and with additive clips it adds.
    AnimBlend blend;
    // How it replaces what plays. By default it replaces nothing.
    AnimTransition transition;
    // Leave it 0.
    uint32_t reserved;
    // The length of that transition.
    double transition_seconds;
    // The seconds over which its weight rises from 0.
    double fade_in;
    // A number of yours, which its events carry.
    uint64_t tag;
    // Its clock, or zero for the main one.
    struct AnimClockId clock;
    // Its weight at each joint, or zero for none.
    struct AnimMaskId mask;
} AnimMachineDef;

// A way that root motion has gone.
typedef struct AnimRootMotion {
    // How far, in the frame that the subject had before.
    double travel[3];
    // The radians about the up axis of the rig.
    double turn;
} AnimRootMotion;

// An arm or a leg.
typedef struct AnimTwoBonesDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The shoulder or the hip.
    uint32_t root;
    // The elbow or the knee.
    uint32_t middle;
    // The hand or the ankle.
    uint32_t end;
    // The share of its length over which it slows down before it is straight. About 0.05 stops a knee from snapping.
    float softness;
    // The axis that it bends about when it is straight. With zeros, the bend of the rest pose gives it.
    float hinge[3];
    // Leave it 0.
    uint32_t reserved;
} AnimTwoBonesDef;

// The IK or the spring bones of an instance.
typedef struct AnimSolverId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimSolverId;

// A joint that takes a part of the turn of an aim.
typedef struct AnimAimShare {
    // A joint above the one that aims.
    uint32_t joint;
    // Its share, from 0 to 1.
    float share;
} AnimAimShare;

// A head, an eye or a turret.
typedef struct AnimAimDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The joint that aims.
    uint32_t joint;
    // The largest turn away from the animated pose, in radians: 90 degrees by default.
    float cone;
    // The axis of the joint that points at the goal: +Z by default.
    float forward[3];
    // The axis that leans toward the pole of the goal: +Y by default.
    float up[3];
    // Where the line of sight starts, in the space of the joint.
    float eye[3];
    // Leave it 0.
    uint32_t reserved;
    // Joints that share the turn, parent first.
    const struct AnimAimShare *shares;
    // How many there are.
    size_t share_count;
} AnimAimDef;

// How far a joint of a chain may turn from its rest pose, in radians.
typedef struct AnimChainLimitDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The joint.
    uint32_t joint;
    // The one axis that it turns about. With zeros it turns within a cone.
    float hinge[3];
    // The least angle about the hinge.
    float lower;
    // The greatest angle about the hinge, or the angle of the cone.
    float upper;
} AnimChainLimitDef;

// A tail or a tentacle.
typedef struct AnimChainDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Its first joint.
    uint32_t root;
    // The joint that reaches for the goal.
    uint32_t end;
    // The limits of its joints.
    const struct AnimChainLimitDef *limits;
    // How many there are.
    size_t limit_count;
} AnimChainDef;

// Legs that stand on uneven ground.
typedef struct AnimFeetDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The legs.
    const struct AnimTwoBonesDef *legs;
    // How many there are.
    size_t leg_count;
    // The joint that sinks by the deepest drop.
    uint32_t pelvis;
    // Leave it 0.
    uint32_t reserved;
} AnimFeetDef;

// The form of a collider.
typedef uint32_t AnimShape;
// A sphere about `a`.
#define ANIM_SHAPE_SPHERE 0
// A capsule from `a` to `b`.
#define ANIM_SHAPE_CAPSULE 1
// A plane through `a`, with the normal `b`.
#define ANIM_SHAPE_PLANE 2

// What spring bones stay out of.
typedef struct AnimColliderDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Its form.
    AnimShape shape;
    // The joint that it moves with. With `ANIM_NO_JOINT`, the default, it lies in the world.
    uint32_t joint;
    // A point, in the space of that joint.
    float a[3];
    // A second point, or a normal.
    float b[3];
    // The radius of a sphere or a capsule.
    float radius;
    // Leave it 0.
    uint32_t reserved;
} AnimColliderDef;

// How spring bones swing, in the model of VRM. In Rust this is `SpringSettings`.
typedef struct AnimSwingDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // How hard a bone is pulled in its animated direction: 1 by default.
    float stiffness;
    // The share of its velocity that a tail loses in each step: 0.5 by default.
    float drag;
    // How far a tail stays from the colliders.
    float radius;
    // A steady pull in world space, wind included.
    float gravity[3];
} AnimSwingDef;

// One strand of spring bones.
typedef struct AnimSpringBonesDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Its joints, from the top down.
    const uint32_t *joints;
    // How many there are.
    size_t joint_count;
    // What it stays out of.
    const struct AnimColliderDef *colliders;
    // How many there are.
    size_t collider_count;
    // How it swings, or null for the defaults.
    const struct AnimSwingDef *swing;
    // The end of the last bone, in the space of the last joint. With zeros, that joint only ends the strand.
    float tip[3];
    // A joint whose movement causes no swing, as in a vehicle, or `ANIM_NO_JOINT`.
    uint32_t center;
} AnimSpringBonesDef;

// What the pole of a goal is.
typedef uint32_t AnimPole;
// There is none, so a limb keeps its animated bend plane.
#define ANIM_POLE_NONE 0
// A direction in the world.
#define ANIM_POLE_DIRECTION 1
// A point in the world.
#define ANIM_POLE_POINT 2

// What a solver reaches for or looks at, in world space.
typedef struct AnimGoalDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The point.
    float target[3];
    // What `pole` is. By default there is none.
    AnimPole pole_kind;
    // Where the elbow or the knee points, or where the up axis of an aim leans.
    float pole[3];
    // Whether `rotation` counts. Without it, the end keeps its local rotation.
    AnimBool has_rotation;
    // The world rotation of the hand or the foot.
    float rotation[4];
} AnimGoalDef;

// Where a ray has hit the ground under a foot, in world space.
typedef struct AnimGroundDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The point.
    float point[3];
    // The normal there: +Y by default.
    float normal[3];
} AnimGroundDef;

// How far along the way to a pose joints are read.
typedef uint32_t AnimStage;
// With overrides and solvers.
#define ANIM_STAGE_FINAL 0
// From the layers alone.
#define ANIM_STAGE_ANIMATED 1
// The same, and with velocities, which cost more samples.
#define ANIM_STAGE_ANIMATED_WITH_VELOCITY 2

// A joint as it is now.
typedef struct AnimJointPose {
    // Relative to its parent.
    struct AnimTransform local;
    // In the rig's own space, before the placement.
    struct AnimMatrix model;
    // In the world.
    struct AnimMatrix world;
    // Along the axes of the world, with the placement counted as still. It is zero unless it was asked for.
    float linear_velocity[3];
    // In radians a second, likewise.
    float angular_velocity[3];
} AnimJointPose;

// A transform that you hold a joint at, as for a ragdoll. The joints below it follow. It keeps its scale.
typedef struct AnimOverrideDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // The transform.
    struct AnimTransform transform;
    // Whether that is in the world. By default it is relative to the parent.
    AnimBool is_in_world;
    // Whether the joint takes the position too. A root always does. Without it, bones do not stretch.
    AnimBool with_position;
    // From 0 to 1, which is the default.
    float weight;
    // Leave it 0.
    uint32_t reserved;
    // How fast the body moves. `anim_joint_release_all` goes on from it.
    float linear_velocity[3];
    // How fast it turns, in radians a second.
    float angular_velocity[3];
} AnimOverrideDef;

// The settings of a hierarchy.
typedef struct AnimHierarchyDef {
    // The size of this struct, as its defaults have it.
    size_t size;
    // Your job system. By default all work is done on the calling thread.
    AnimParallelFor parallel_for;
    // Handed to `parallel_for`.
    void *user;
} AnimHierarchyDef;

// A tree of transforms.
typedef struct AnimHierarchyId {
    // Opaque. 0 is never valid.
    uint64_t bits;
} AnimHierarchyId;

// A node that is new, or whose world transform has changed.
typedef struct AnimNodeChange {
    // The node.
    struct AnimNodeId node;
    // Its world transform.
    struct AnimMatrix world;
} AnimNodeChange;

// What stays the same when a node gets another parent.
typedef uint32_t AnimKeep;
// Its local transform.
#define ANIM_KEEP_LOCAL 0
// Its place in the world. Its local is rewritten.
#define ANIM_KEEP_WORLD 1

// A node.
typedef struct AnimNodeInfo {
    // Its parent, or zero.
    struct AnimNodeId parent;
    // Its transform relative to that.
    struct AnimTransform local;
    // Its world transform as of the latest propagation. It is the identity for a node that was added since.
    struct AnimMatrix world;
} AnimNodeInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Gives a small number that no other live target of its animator has, to key your own arrays. It is used again after a
// removal. It is read from the id, so it can be had for a target that has gone.
AnimResult anim_target_get_index(struct AnimTargetId target, uint32_t *index);

// The same as `anim_target_get_index`, for an instance.
AnimResult anim_instance_get_index(struct AnimInstanceId instance, uint32_t *index);

// The same as `anim_target_get_index`, for a node.
AnimResult anim_node_get_index(struct AnimNodeId node, uint32_t *index);

// Gives the cause of the latest failure on this thread, in UTF-8, or "" if there has been none. The text stays until
// the next failure on this thread. Its wording may change between releases.
const char *anim_get_error_message(void);

// Gives the version of the library, which may be another than that of the header.
AnimResult anim_get_version(uint32_t *major, uint32_t *minor, uint32_t *patch);

// Writes the defaults of `AnimAnimatorDef` into `size` bytes.
AnimResult anim_animator_def_init(struct AnimAnimatorDef *def, size_t size);

// Creates an animator. `def` may be null.
AnimResult anim_animator_create(const struct AnimAnimatorDef *def, struct AnimAnimatorId *animator);

// Destroys an animator and all in it. Your values stay as they are: to restore them, call `anim_target_reset` first.
AnimResult anim_animator_destroy(struct AnimAnimatorId animator);

// Creates a snapshot, with the same job system. Every id within the animator is valid in the clone too.
AnimResult anim_animator_clone(struct AnimAnimatorId animator, struct AnimAnimatorId *clone);

// Makes an animator the same as `source`, in the memory that it has. It keeps its own id and job system. After going
// back to a snapshot, call `anim_target_resync` and drop the ids that you got since: they will be issued again.
AnimResult anim_animator_copy(struct AnimAnimatorId animator, struct AnimAnimatorId source);

// Gives the counts and the main clock.
AnimResult anim_animator_get_info(struct AnimAnimatorId animator, struct AnimAnimatorInfo *info, size_t info_size);

// Frees the memory that is not in use, that of all listed results included. It moves the palettes, so ask for their
// ranges again.
AnimResult anim_animator_shrink(struct AnimAnimatorId animator);

// Moves the clocks on by `dt` seconds, runs the state machines and gathers the events. It samples nothing:
// `anim_animator_apply` and `anim_animator_pose` do that.
AnimResult anim_animator_advance(struct AnimAnimatorId animator, double dt);

// Writes the targets whose values have changed into your memory. `rows` is an array of `rows_count` defs, one for each
// array or archetype of yours. Their order, and that of the rows in them, may change at any time.
//
// A stale id or a NaN in a row does not fail the frame. It is a fault, and spoils only that row. `report` may be null.
AnimResult anim_animator_apply(struct AnimAnimatorId animator,
                               const struct AnimRowsDef *rows,
                               size_t rows_count,
                               struct AnimReport *report,
                               size_t report_size);

// Computes the matrices and palettes of the spawned instances. `report` may be null.
AnimResult anim_animator_pose(struct AnimAnimatorId animator, struct AnimReport *report, size_t report_size);

// Lists the events of the latest advance, in the order of time.
AnimResult anim_animator_list_events(struct AnimAnimatorId animator,
                                     size_t item_size,
                                     const struct AnimEvent **events,
                                     size_t *count);

// Lists the faults of the latest apply and the latest pose.
AnimResult anim_animator_list_faults(struct AnimAnimatorId animator,
                                     size_t item_size,
                                     const struct AnimFault **faults,
                                     size_t *count);

// Creates an empty table. A save holds the names of rigs, clips and machines, and not their data. The process that
// loads makes the same assets, and adds them under the same names.
AnimResult anim_asset_table_create(struct AnimAssetTableId *table);

// Destroys a table.
AnimResult anim_asset_table_destroy(struct AnimAssetTableId table);

// Names a rig.
AnimResult anim_asset_table_add_rig(struct AnimAssetTableId table, const char *name, struct AnimRigId rig);

// Names a clip. The clips of a machine that is in the table need no names of their own.
AnimResult anim_asset_table_add_clip(struct AnimAssetTableId table, const char *name, struct AnimClipId clip);

// Names the state machine that a library calls `machine`.
AnimResult anim_asset_table_add_machine(struct AnimAssetTableId table,
                                        const char *name,
                                        struct AnimLibraryId library,
                                        const char *machine);

// Names the blend space that a library calls `space`. Only one that plays without a machine needs a name.
AnimResult anim_asset_table_add_blend_space(struct AnimAssetTableId table,
                                            const char *name,
                                            struct AnimLibraryId library,
                                            const char *space);

// Saves an animator. The bytes last as a list does. Save the values of your targets and the bits of your ids beside
// them.
AnimResult anim_animator_save(struct AnimAnimatorId animator,
                              struct AnimAssetTableId table,
                              const uint8_t **bytes,
                              size_t *count);

// Writes the defaults of `AnimLoadDef` into `size` bytes.
AnimResult anim_load_def_init(struct AnimLoadDef *def, size_t size);

// Replaces all that is in an animator by a save. It keeps its own id and job system. The ids that the saved animator
// had issued are valid in it. Ask for the ranges of palettes again, and then call `anim_target_resync`.
AnimResult anim_animator_load(struct AnimAnimatorId animator, const struct AnimLoadDef *def);

// Writes the defaults of `AnimRowsDef` into `size` bytes.
AnimResult anim_rows_def_init(struct AnimRowsDef *def, size_t size);

// Writes the defaults of `AnimOwnershipDef` into `size` bytes.
AnimResult anim_ownership_def_init(struct AnimOwnershipDef *def, size_t size);

// Makes each row a target, and writes its id into `rows->ids`. The values that it has now become its bases.
// `ownership` may be null. To register a part of an array, describe that part.
AnimResult anim_target_register(struct AnimAnimatorId animator,
                                const struct AnimRowsDef *rows,
                                const struct AnimOwnershipDef *ownership);

// Restores what is driven in each row, and then reads its bases again, under new policies and with the columns that it
// has now. Ids, layers, deltas and slots stay. `ownership` may be null.
AnimResult anim_target_register_again(struct AnimAnimatorId animator,
                                      const struct AnimRowsDef *rows,
                                      const struct AnimOwnershipDef *ownership);

// Restores what is driven in each row, forgets the target and its layers, and sets its id to zero.
AnimResult anim_target_unregister(struct AnimAnimatorId animator, const struct AnimRowsDef *rows);

// Forgets targets whose values no longer exist, and their layers.
AnimResult anim_target_forget(struct AnimAnimatorId animator, const struct AnimTargetId *targets, size_t count);

// Stops the layers of each row and restores what is driven, at once. Call it before you set the values yourself, as
// for an object that goes back into a pool.
AnimResult anim_target_stop_and_restore(struct AnimAnimatorId animator, const struct AnimRowsDef *rows);

// Gives one row a new base for one channel. It shows at the next apply, even if the channel is idle.
AnimResult anim_target_set_base(struct AnimAnimatorId animator,
                                const struct AnimRowsDef *rows,
                                size_t row,
                                const struct AnimValue *base);

// For teardown: restores the driven channels of each row and its idle Hold and Exclusive ones, and drops its deltas.
// Layers stay.
AnimResult anim_target_reset(struct AnimAnimatorId animator, const struct AnimRowsDef *rows, size_t rows_count);

// Makes the values that each row has now the bases of a set of channels. On a driven channel that includes the
// animator's part.
AnimResult anim_target_recache(struct AnimAnimatorId animator,
                               const struct AnimRowsDef *rows,
                               size_t rows_count,
                               AnimChannel channels);

// After you have shifted positions: makes each position, less the offset that was last applied, the base.
AnimResult anim_target_rebase_positions(struct AnimAnimatorId animator,
                                        const struct AnimRowsDef *rows,
                                        size_t rows_count);

// After `anim_animator_copy` or `anim_animator_load`: writes what the animator drives or holds, without taking your
// values for writes of yours, and lists every instance as changed. `restored` is the set of channels that you have put
// back yourself, or 0. With no targets, pass no rows.
AnimResult anim_target_resync(struct AnimAnimatorId animator,
                              const struct AnimRowsDef *rows,
                              size_t rows_count,
                              AnimChannel restored);

// Writes the defaults of `AnimDeltasDef` into `size` bytes.
AnimResult anim_deltas_def_init(struct AnimDeltasDef *def, size_t size);

// Hands in deltas for the next apply that gets their targets. Nothing builds up: a part that you do not hand in again
// returns to the base, and one that you hand in twice takes the later value. They need no clip and no advance.
AnimResult anim_target_set_deltas(struct AnimAnimatorId animator, const struct AnimDeltasDef *def);

// Lists the targets that have been written. Those of the latest apply come in the order of its rows.
AnimResult anim_target_list_changes(struct AnimAnimatorId animator,
                                    AnimSince since,
                                    size_t item_size,
                                    const struct AnimChange **changes,
                                    size_t *count);

// Marks the changes of all targets as read.
AnimResult anim_target_mark_changes_read(struct AnimAnimatorId animator);

// Lists the targets that the latest apply did not get. If it got all your values, these are the ones to forget.
AnimResult anim_target_list_absent(struct AnimAnimatorId animator, const struct AnimTargetId **targets, size_t *count);

// Makes a target the root of a colour group: its tints and colour layers reach each slot, from that slot's own colour.
// A slot is in one group at a time. One that is left out is restored by the next apply. Pass the root to each apply,
// even if it has no colour.
AnimResult anim_color_group_set_slots(struct AnimAnimatorId animator,
                                      struct AnimTargetId root,
                                      const struct AnimTargetId *slots,
                                      size_t count);

// Says whether what a root gets as a slot of another group reaches its own slots too.
AnimResult anim_color_group_set_nested(struct AnimAnimatorId animator, struct AnimTargetId root, AnimBool is_nested);

// Tells whether a tint or a layer will drive the colour of a root at the next apply. Its slots need collecting only
// then.
AnimResult anim_color_group_get_driven(struct AnimAnimatorId animator, struct AnimTargetId root, AnimBool *is_driven);

// Writes the defaults of `AnimPlayDef` into `size` bytes.
AnimResult anim_play_def_init(struct AnimPlayDef *def, size_t size);

// Writes the defaults of `AnimTweenDef` into `size` bytes.
AnimResult anim_tween_def_init(struct AnimTweenDef *def, size_t size);

// Plays a tween. `play` and `layer` may be null.
AnimResult anim_tween_play(struct AnimAnimatorId animator,
                           struct AnimSubject subject,
                           const struct AnimTweenDef *def,
                           const struct AnimPlayDef *play,
                           struct AnimLayerId *layer);

// Writes the defaults of `AnimSpringDef` into `size` bytes.
AnimResult anim_spring_def_init(struct AnimSpringDef *def, size_t size);

// Plays a spring. `play` and `layer` may be null.
AnimResult anim_spring_play(struct AnimAnimatorId animator,
                            struct AnimSubject subject,
                            const struct AnimSpringDef *def,
                            const struct AnimPlayDef *play,
                            struct AnimLayerId *layer);

// Writes the defaults of `AnimShakeDef` into `size` bytes.
AnimResult anim_shake_def_init(struct AnimShakeDef *def, size_t size);

// Plays a shake. `play` and `layer` may be null.
AnimResult anim_shake_play(struct AnimAnimatorId animator,
                           struct AnimSubject subject,
                           const struct AnimShakeDef *def,
                           const struct AnimPlayDef *play,
                           struct AnimLayerId *layer);

// Plays a clip, or cross-fades to it. `play` and `layer` may be null.
AnimResult anim_clip_play(struct AnimAnimatorId animator,
                          struct AnimSubject subject,
                          struct AnimClipId clip,
                          const struct AnimPlayDef *play,
                          struct AnimLayerId *layer);

// Plays a motion of a data file, of any kind: spins, waves, flipbooks and sequences too. `play` and `layer` may be
// null.
AnimResult anim_motion_play(struct AnimAnimatorId animator,
                            struct AnimSubject subject,
                            struct AnimLibraryId library,
                            const char *name,
                            const struct AnimPlayDef *play,
                            struct AnimLayerId *layer);

// Removes a layer at once, without committing.
AnimResult anim_layer_stop(struct AnimAnimatorId animator, struct AnimLayerId layer);

// Lowers the weight of a layer to 0 over some seconds, and then removes it.
AnimResult anim_layer_fade_out(struct AnimAnimatorId animator, struct AnimLayerId layer, double seconds);

// Sets the weight of a layer, 0 or more.
AnimResult anim_layer_set_weight(struct AnimAnimatorId animator, struct AnimLayerId layer, float weight);

// Sets the speed of a layer, which goes on from where it is. A negative speed plays it backward.
AnimResult anim_layer_set_speed(struct AnimAnimatorId animator, struct AnimLayerId layer, float speed);

// Stops or resumes the time of a layer. It keeps driving its channels.
AnimResult anim_layer_set_paused(struct AnimAnimatorId animator, struct AnimLayerId layer, AnimBool is_paused);

// Jumps to some seconds from the start of a layer, counted across its repeats. No marker fires.
AnimResult anim_layer_seek(struct AnimAnimatorId animator, struct AnimLayerId layer, double seconds);

// Gives the time and the weight of a layer. One that has gone away gives `ANIM_RESULT_STALE_ID`.
AnimResult anim_layer_get_info(struct AnimAnimatorId animator,
                               struct AnimLayerId layer,
                               struct AnimLayerInfo *info,
                               size_t info_size);

// Removes all layers of a subject at once. The next apply or pose restores its bases.
AnimResult anim_subject_stop_all(struct AnimAnimatorId animator, struct AnimSubject subject);

// Lists the layers of a subject, from the bottom up.
AnimResult anim_subject_list_layers(struct AnimAnimatorId animator,
                                    struct AnimSubject subject,
                                    const struct AnimLayerId **layers,
                                    size_t *count);

// Evaluates a subject less often. `n` runs from 1 to 65,535. Those that share a rate take turns, and setting the same
// rate again keeps the turn.
AnimResult anim_subject_set_update_rate(struct AnimAnimatorId animator,
                                        struct AnimSubject subject,
                                        AnimUpdateRate rate,
                                        uint32_t n);

// Writes the defaults of `AnimLayerGroupDef` into `size` bytes.
AnimResult anim_layer_group_def_init(struct AnimLayerGroupDef *def, size_t size);

// Adds a group on top of the stack of a subject. `def` may be null.
AnimResult anim_layer_group_add(struct AnimAnimatorId animator,
                                struct AnimSubject subject,
                                const struct AnimLayerGroupDef *def,
                                struct AnimLayerGroupId *group);

// Removes a group and its layers.
AnimResult anim_layer_group_remove(struct AnimAnimatorId animator, struct AnimLayerGroupId group);

// Sets the weight of a group. At 0 its layers are not sampled, while their time runs on.
AnimResult anim_layer_group_set_weight(struct AnimAnimatorId animator, struct AnimLayerGroupId group, float weight);

// Fades all layers of a group out. The group stays.
AnimResult anim_layer_group_fade_out_all(struct AnimAnimatorId animator, struct AnimLayerGroupId group, double seconds);

// Removes all layers of a group at once. The group stays.
AnimResult anim_layer_group_stop_all(struct AnimAnimatorId animator, struct AnimLayerGroupId group);

// Adds a clock at time 0 and speed 1. It follows dt and not the main clock, so a HUD can run on it while the game is
// paused. `anim_animator_get_info` gives the main clock.
AnimResult anim_clock_add(struct AnimAnimatorId animator, struct AnimClockId *clock);

// Removes a clock that nothing runs on.
AnimResult anim_clock_remove(struct AnimAnimatorId animator, struct AnimClockId clock);

// Sets how many seconds a clock gains in each second of dt, 0 or more.
AnimResult anim_clock_set_speed(struct AnimAnimatorId animator, struct AnimClockId clock, double speed);

// Stops or resumes a clock. It keeps its speed.
AnimResult anim_clock_set_paused(struct AnimAnimatorId animator, struct AnimClockId clock, AnimBool is_paused);

// Gives the seconds that a clock has gained since it was added.
AnimResult anim_clock_get_time(struct AnimAnimatorId animator, struct AnimClockId clock, double *seconds);

// Writes the defaults of `AnimSignalDef` into `size` bytes.
AnimResult anim_signal_def_init(struct AnimSignalDef *def, size_t size);

// Starts a signal.
AnimResult anim_signal_add(struct AnimAnimatorId animator,
                           const struct AnimSignalDef *def,
                           struct AnimSignalId *signal);

// Removes a signal, and stops its lamps.
AnimResult anim_signal_remove(struct AnimAnimatorId animator, struct AnimSignalId signal);

// Gives the groups that a signal has on.
AnimResult anim_signal_get_groups(struct AnimAnimatorId animator, struct AnimSignalId signal, uint64_t *groups);

// Makes a signal show these groups and not its frames. Its time runs on. Lamps follow from the next advance.
AnimResult anim_signal_force(struct AnimAnimatorId animator, struct AnimSignalId signal, uint64_t groups);

// Lets a signal that was forced show its frames again.
AnimResult anim_signal_release(struct AnimAnimatorId animator, struct AnimSignalId signal);

// Writes the defaults of `AnimLampDef` into `size` bytes.
AnimResult anim_lamp_def_init(struct AnimLampDef *def, size_t size);

// Plays a lamp. It runs on the clock of its signal, and takes no options of time. `play` and `layer` may be null.
AnimResult anim_lamp_play(struct AnimAnimatorId animator,
                          struct AnimSubject subject,
                          const struct AnimLampDef *def,
                          const struct AnimPlayDef *play,
                          struct AnimLayerId *layer);

// Writes the defaults of `AnimJointDef` into `size` bytes.
AnimResult anim_joint_def_init(struct AnimJointDef *def, size_t size);

// Writes the defaults of `AnimSkinDef` into `size` bytes.
AnimResult anim_skin_def_init(struct AnimSkinDef *def, size_t size);

// Writes the defaults of `AnimRigDef` into `size` bytes.
AnimResult anim_rig_def_init(struct AnimRigDef *def, size_t size);

// Creates a rig from arrays.
AnimResult anim_rig_create(const struct AnimRigDef *def, struct AnimRigId *rig);

// Destroys the id of a rig. Its instances live on.
AnimResult anim_rig_destroy(struct AnimRigId rig);

// Gives the size of a rig.
AnimResult anim_rig_get_info(struct AnimRigId rig, struct AnimRigInfo *info, size_t info_size);

// Describes one joint of a rig.
AnimResult anim_rig_get_joint(struct AnimRigId rig, uint32_t joint, struct AnimJointInfo *info, size_t info_size);

// Gives the first joint that has a name. If there is none, the message offers near names.
AnimResult anim_rig_find_joint(struct AnimRigId rig, const char *name, uint32_t *joint);

// Creates a mask from a weight for each joint, from 0 to 1.
AnimResult anim_mask_create(const float *weights, size_t count, struct AnimMaskId *mask);

// Creates a mask of one joint and all below it.
AnimResult anim_mask_create_subtree(struct AnimRigId rig, uint32_t joint, struct AnimMaskId *mask);

// Creates an id for a mask of a data file.
AnimResult anim_mask_create_from_library(struct AnimLibraryId library, const char *name, struct AnimMaskId *mask);

// Destroys the id of a mask. The layers that have it keep it.
AnimResult anim_mask_destroy(struct AnimMaskId mask);

// Writes the defaults of `AnimTrackDef` into `size` bytes.
AnimResult anim_track_def_init(struct AnimTrackDef *def, size_t size);

// Writes the defaults of `AnimMarkerDef` into `size` bytes.
AnimResult anim_marker_def_init(struct AnimMarkerDef *def, size_t size);

// Writes the defaults of `AnimClipDef` into `size` bytes.
AnimResult anim_clip_def_init(struct AnimClipDef *def, size_t size);

// Creates a clip from arrays.
AnimResult anim_clip_create(const struct AnimClipDef *def, struct AnimClipId *clip);

// Destroys the id of a clip. The layers that play it go on.
AnimResult anim_clip_destroy(struct AnimClipId clip);

// Gives the name and the length of a clip.
AnimResult anim_clip_get_info(struct AnimClipId clip, struct AnimClipInfo *info, size_t info_size);

// Creates a copy of a clip that has more markers and windows. It shares the keys.
AnimResult anim_clip_create_with_markers(struct AnimClipId source,
                                         const struct AnimMarkerDef *markers,
                                         size_t count,
                                         struct AnimClipId *clip);

// Creates a copy of a looping gait that has a sync marker, "left" or "right", wherever that foot comes down. The feet
// are joints. A foot that stays on the ground gets no marker, and a clip that has sync markers gets no more.
AnimResult anim_clip_create_with_foot_markers(struct AnimClipId source,
                                              uint32_t left_foot,
                                              uint32_t right_foot,
                                              struct AnimClipId *clip);

// Creates a copy of a clip for the joints of another rig that have the same names. Values are not adjusted for other
// proportions. In Rust this is `Clip::retarget`.
AnimResult anim_clip_create_for_rig(struct AnimClipId source, struct AnimRigId rig, struct AnimClipId *clip);

// Creates the clip of the changes from a reference pose, which plays as an additive layer. That pose is `reference` at
// `seconds`, over the rest pose of `rig`. One of those two ids may be zero.
AnimResult anim_clip_create_additive(struct AnimClipId source,
                                     struct AnimRigId rig,
                                     struct AnimClipId reference,
                                     double seconds,
                                     struct AnimClipId *clip);

// Writes the defaults of `AnimRootSplitDef` into `size` bytes.
AnimResult anim_root_split_def_init(struct AnimRootSplitDef *def, size_t size);

// Creates a copy of a clip that plays on the spot, and moves its subject by root motion instead.
AnimResult anim_clip_create_with_root_motion(struct AnimClipId source,
                                             const struct AnimRootSplitDef *def,
                                             struct AnimClipId *clip);

// Writes the defaults of `AnimModelDef` into `size` bytes.
AnimResult anim_model_def_init(struct AnimModelDef *def, size_t size);

// Reads the rig and the clips of a glTF file. Node `i` becomes joint `i`, skin `i` skin `i`, and animation `i` clip
// `i`. Morph weights are the floats of their node's joint. Meshes and images are not read.
AnimResult anim_model_create(const struct AnimModelDef *def, struct AnimModelId *model);

// Destroys a model. The rigs and clips that you have created from it live on.
AnimResult anim_model_destroy(struct AnimModelId model);

// Gives the counts of a model.
AnimResult anim_model_get_info(struct AnimModelId model, struct AnimModelInfo *info, size_t info_size);

// Gives the text of a warning, which lasts as long as the model.
AnimResult anim_model_get_warning(struct AnimModelId model, uint32_t index, const char **warning);

// Gives the index of the first animation that has a name. If there is none, the message offers near names.
AnimResult anim_model_find_clip(struct AnimModelId model, const char *name, uint32_t *index);

// Gives the joint whose colour is the base colour of a material. Only a material that is animated has one.
AnimResult anim_model_find_material_joint(struct AnimModelId model, uint32_t material, uint32_t *joint);

// Creates an id for the rig of a model.
AnimResult anim_rig_create_from_model(struct AnimModelId model, struct AnimRigId *rig);

// Creates an id for a clip of a model.
AnimResult anim_clip_create_from_model(struct AnimModelId model, uint32_t index, struct AnimClipId *clip);

// Writes the defaults of `AnimLibraryDef` into `size` bytes.
AnimResult anim_library_def_init(struct AnimLibraryDef *def, size_t size);

// Reads a data file, and checks every name and value in it. The message of a mistake has its line and column.
AnimResult anim_library_create(const struct AnimLibraryDef *def, struct AnimLibraryId *library);

// Destroys a library. What plays from it goes on.
AnimResult anim_library_destroy(struct AnimLibraryId library);

// Gives the bit of a signal group, for a lamp.
AnimResult anim_library_find_signal_group(struct AnimLibraryId library, const char *name, uint64_t *groups);

// Goes over from one library to a newer one while the game runs. Machines, blend spaces and clips that have the same
// name in both are replaced, and keep their states and phases.
AnimResult anim_library_reload(struct AnimAnimatorId animator, struct AnimLibraryId older, struct AnimLibraryId newer);

// Adds an instance whose joints the animator keeps. `anim_animator_pose` computes its matrices and palettes.
AnimResult anim_instance_spawn(struct AnimAnimatorId animator, struct AnimRigId rig, struct AnimInstanceId *instance);

// Adds an instance whose joints are targets of yours, one for each joint. `anim_animator_apply` writes their local
// values.
AnimResult anim_instance_bind(struct AnimAnimatorId animator,
                              struct AnimRigId rig,
                              const struct AnimTargetId *joints,
                              size_t count,
                              struct AnimInstanceId *instance);

// Removes an instance and its layers.
AnimResult anim_instance_despawn(struct AnimAnimatorId animator, struct AnimInstanceId instance);

// Places a spawned instance in the world.
AnimResult anim_instance_set_placement(struct AnimAnimatorId animator,
                                       struct AnimInstanceId instance,
                                       const struct AnimMatrix *placement);

// The same as `anim_instance_set_placement`, from a transform whose rotation is of unit length.
AnimResult anim_instance_set_transform(struct AnimAnimatorId animator,
                                       struct AnimInstanceId instance,
                                       const struct AnimTransform *transform);

// Says that an instance has jumped. It is posed at once at any update rate, shows no motion from its previous
// palettes, and takes its spring bones along.
AnimResult anim_instance_teleport(struct AnimAnimatorId animator, struct AnimInstanceId instance);

// Sets the space of the joint matrices and the palettes of an instance.
AnimResult anim_instance_set_space(struct AnimAnimatorId animator, struct AnimInstanceId instance, AnimSpace space);

// Says whether an instance keeps the palettes of the tick before, for motion vectors.
AnimResult anim_instance_keep_previous(struct AnimAnimatorId animator, struct AnimInstanceId instance, AnimBool keeps);

// Gives the placement of an instance, with any root motion that it has followed.
AnimResult anim_instance_get_placement(struct AnimAnimatorId animator,
                                       struct AnimInstanceId instance,
                                       struct AnimMatrix *placement);

// Gives a view of the matrix of each joint of an instance.
AnimResult anim_instance_get_joint_matrices(struct AnimAnimatorId animator,
                                            struct AnimInstanceId instance,
                                            const struct AnimMatrix **matrices,
                                            size_t *count);

// Gives a view of the palette of one skin: the matrix of each of its joints times the inverse bind matrix.
AnimResult anim_instance_get_palette(struct AnimAnimatorId animator,
                                     struct AnimInstanceId instance,
                                     uint32_t skin,
                                     const struct AnimMatrix **matrices,
                                     size_t *count);

// Gives a view of the palette of the tick before. It needs `anim_instance_keep_previous`.
AnimResult anim_instance_get_previous_palette(struct AnimAnimatorId animator,
                                              struct AnimInstanceId instance,
                                              uint32_t skin,
                                              const struct AnimMatrix **matrices,
                                              size_t *count);

// Gives the place of a palette among all of them, counted in matrices. It keeps that place until a shrink, a copy or a
// load.
AnimResult anim_instance_get_palette_range(struct AnimAnimatorId animator,
                                           struct AnimInstanceId instance,
                                           uint32_t skin,
                                           size_t *first,
                                           size_t *count);

// Gives the smallest box that holds every joint, grown by `padding` on each side.
AnimResult anim_instance_get_bounds(struct AnimAnimatorId animator,
                                    struct AnimInstanceId instance,
                                    float padding,
                                    struct AnimBounds *bounds);

// Gives the colour, the visibility and the floats of a joint, as of the latest pose.
AnimResult anim_instance_get_joint_attributes(struct AnimAnimatorId animator,
                                              struct AnimInstanceId instance,
                                              uint32_t joint,
                                              struct AnimJointAttributes *attributes,
                                              size_t attributes_size);

// Lists the instances whose output has changed.
AnimResult anim_instance_list_changes(struct AnimAnimatorId animator,
                                      AnimSince since,
                                      const struct AnimInstanceId **instances,
                                      size_t *count);

// Marks the changes of all instances and of their palettes as read.
AnimResult anim_instance_mark_changes_read(struct AnimAnimatorId animator);

// Gives a view of the palettes of all instances, as one buffer. Upload all of it when your own buffer is new. Entries
// that belong to no instance mean nothing.
AnimResult anim_palette_get_all(struct AnimAnimatorId animator, const struct AnimMatrix **matrices, size_t *count);

// Lists the parts of that buffer to upload. Neighbours are merged, so a crowd in motion is one part.
AnimResult anim_palette_list_changes(struct AnimAnimatorId animator,
                                     AnimSince since,
                                     size_t item_size,
                                     const struct AnimPaletteChange **changes,
                                     size_t *count);

// Writes the defaults of `AnimMachineDef` into `size` bytes.
AnimResult anim_machine_def_init(struct AnimMachineDef *def, size_t size);

// Starts a state machine of a data file. A subject may run several, which share the parameters that have the same
// name. `def` and `layer` may be null. In Rust this is `CharacterMut::start`.
AnimResult anim_machine_play(struct AnimAnimatorId animator,
                             struct AnimSubject subject,
                             struct AnimLibraryId library,
                             const char *name,
                             const struct AnimMachineDef *def,
                             struct AnimLayerId *layer);

// Starts a blend space of a data file, without a machine. `def` and `layer` may be null.
AnimResult anim_blend_space_play(struct AnimAnimatorId animator,
                                 struct AnimSubject subject,
                                 struct AnimLibraryId library,
                                 const char *name,
                                 const struct AnimMachineDef *def,
                                 struct AnimLayerId *layer);

// Gives the name of the state that a machine is in, which during a fade is the new one. It lasts as long as the
// animator.
AnimResult anim_machine_get_state(struct AnimAnimatorId animator, struct AnimLayerId machine, const char **name);

// Takes a machine to any state in the next advance, whatever its transitions say. `ANIM_TRANSITION_NONE` cuts.
AnimResult anim_machine_force(struct AnimAnimatorId animator,
                              struct AnimSubject subject,
                              struct AnimLayerId machine,
                              const char *state,
                              AnimTransition transition,
                              double seconds);

// Sets a float, an integer or a boolean of the machines of a subject. They act on it in the next advance.
AnimResult anim_parameter_set(struct AnimAnimatorId animator,
                              struct AnimSubject subject,
                              const char *name,
                              double value);

// Gives the value of a parameter. A boolean that is true and a trigger that is set give 1.
AnimResult anim_parameter_read(struct AnimAnimatorId animator,
                               struct AnimSubject subject,
                               const char *name,
                               double *value);

// Sets a trigger. If no transition fires on it, it lapses after `hold_seconds`, which may be 0.
AnimResult anim_parameter_trigger(struct AnimAnimatorId animator,
                                  struct AnimSubject subject,
                                  const char *name,
                                  double hold_seconds);

// Gives the root motion of the latest advance.
AnimResult anim_root_motion_get_step(struct AnimAnimatorId animator,
                                     struct AnimSubject subject,
                                     struct AnimRootMotion *step,
                                     size_t step_size);

// Gives the sum of all steps. Its bits do not depend on how time was split into ticks.
AnimResult anim_root_motion_get_total(struct AnimAnimatorId animator,
                                      struct AnimSubject subject,
                                      struct AnimRootMotion *total,
                                      size_t total_size);

// Moves a transform of yours by the step of the latest advance.
AnimResult anim_root_motion_move(struct AnimAnimatorId animator,
                                 struct AnimSubject subject,
                                 struct AnimTransform *transform);

// Says whether each advance moves the placement of a spawned instance by its step. If you set the placement, as for a
// collision, it goes on from there.
AnimResult anim_root_motion_follow(struct AnimAnimatorId animator, struct AnimInstanceId instance, AnimBool follows);

// Writes the defaults of `AnimTwoBonesDef` into `size` bytes.
AnimResult anim_two_bones_def_init(struct AnimTwoBonesDef *def, size_t size);

// Adds IK for an arm or a leg of a spawned instance. It runs once it has a goal.
AnimResult anim_solver_add_two_bones(struct AnimAnimatorId animator,
                                     struct AnimInstanceId instance,
                                     const struct AnimTwoBonesDef *def,
                                     struct AnimSolverId *solver);

// Writes the defaults of `AnimAimDef` into `size` bytes.
AnimResult anim_aim_def_init(struct AnimAimDef *def, size_t size);

// Adds a look-at to a spawned instance. It runs once it has a goal.
AnimResult anim_solver_add_aim(struct AnimAnimatorId animator,
                               struct AnimInstanceId instance,
                               const struct AnimAimDef *def,
                               struct AnimSolverId *solver);

// Writes the defaults of `AnimChainLimitDef` into `size` bytes.
AnimResult anim_chain_limit_def_init(struct AnimChainLimitDef *def, size_t size);

// Writes the defaults of `AnimChainDef` into `size` bytes.
AnimResult anim_chain_def_init(struct AnimChainDef *def, size_t size);

// Adds IK for a chain of any length to a spawned instance. It runs once it has a goal.
AnimResult anim_solver_add_chain(struct AnimAnimatorId animator,
                                 struct AnimInstanceId instance,
                                 const struct AnimChainDef *def,
                                 struct AnimSolverId *solver);

// Writes the defaults of `AnimFeetDef` into `size` bytes.
AnimResult anim_feet_def_init(struct AnimFeetDef *def, size_t size);

// Adds foot planting to a spawned instance. Between each advance and pose, read the ankles, cast your own rays, and
// set the grounds.
AnimResult anim_solver_add_feet(struct AnimAnimatorId animator,
                                struct AnimInstanceId instance,
                                const struct AnimFeetDef *def,
                                struct AnimSolverId *solver);

// Removes a solver of any kind.
AnimResult anim_solver_remove(struct AnimAnimatorId animator,
                              struct AnimInstanceId instance,
                              struct AnimSolverId solver);

// Writes the defaults of `AnimColliderDef` into `size` bytes.
AnimResult anim_collider_def_init(struct AnimColliderDef *def, size_t size);

// Writes the defaults of `AnimSwingDef` into `size` bytes.
AnimResult anim_swing_def_init(struct AnimSwingDef *def, size_t size);

// Writes the defaults of `AnimSpringBonesDef` into `size` bytes.
AnimResult anim_spring_bones_def_init(struct AnimSpringBonesDef *def, size_t size);

// Adds a strand of spring bones to a spawned instance.
AnimResult anim_solver_add_spring_bones(struct AnimAnimatorId animator,
                                        struct AnimInstanceId instance,
                                        const struct AnimSpringBonesDef *def,
                                        struct AnimSolverId *solver);

// Changes how one joint of a strand swings, or with `ANIM_NO_JOINT` all of them. It swings on from where it is.
AnimResult anim_solver_set_swing(struct AnimAnimatorId animator,
                                 struct AnimInstanceId instance,
                                 struct AnimSolverId solver,
                                 uint32_t joint,
                                 const struct AnimSwingDef *def);

// Makes all spring bones of an instance start at rest, as after a camera cut.
AnimResult anim_solver_reset_springs(struct AnimAnimatorId animator, struct AnimInstanceId instance);

// Writes the defaults of `AnimGoalDef` into `size` bytes.
AnimResult anim_goal_def_init(struct AnimGoalDef *def, size_t size);

// Sets the goal of two bones, an aim or a chain. It stays until you change it.
AnimResult anim_solver_set_goal(struct AnimAnimatorId animator,
                                struct AnimInstanceId instance,
                                struct AnimSolverId solver,
                                const struct AnimGoalDef *def);

// Takes the goal of a solver away, so that it does not run.
AnimResult anim_solver_clear_goal(struct AnimAnimatorId animator,
                                  struct AnimInstanceId instance,
                                  struct AnimSolverId solver);

// Moves the goal from where the animation has the end (0) to your target (1). At 0 the solver does not run.
AnimResult anim_solver_set_weight(struct AnimAnimatorId animator,
                                  struct AnimInstanceId instance,
                                  struct AnimSolverId solver,
                                  float weight);

// Gives how far the end stayed from its target at the latest pose: a distance, or radians for an aim. It is -1 if the
// solver did not run.
AnimResult anim_solver_read_miss(struct AnimAnimatorId animator,
                                 struct AnimInstanceId instance,
                                 struct AnimSolverId solver,
                                 float *miss);

// Gives where the animation has put the ankle of a leg, in world space. It evaluates the layers, which the next pose
// then reuses.
//
AnimResult anim_solver_read_ankle(struct AnimAnimatorId animator,
                                  struct AnimInstanceId instance,
                                  struct AnimSolverId feet,
                                  uint32_t leg,
                                  float position[3]);

// Writes the defaults of `AnimGroundDef` into `size` bytes.
AnimResult anim_ground_def_init(struct AnimGroundDef *def, size_t size);

// Sets the ground under one leg. It stays until you change it.
AnimResult anim_solver_set_ground(struct AnimAnimatorId animator,
                                  struct AnimInstanceId instance,
                                  struct AnimSolverId feet,
                                  uint32_t leg,
                                  const struct AnimGroundDef *def);

// Takes the ground of one leg away, so that the foot stays where the clip has it.
AnimResult anim_solver_clear_ground(struct AnimAnimatorId animator,
                                    struct AnimInstanceId instance,
                                    struct AnimSolverId feet,
                                    uint32_t leg);

// Gives the poses of some joints as a list, in the order of `joints`. It evaluates the instance once, at any update
// rate, and changes nothing. For the latest pose, `anim_instance_get_joint_matrices` costs nothing.
AnimResult anim_joint_read_poses(struct AnimAnimatorId animator,
                                 struct AnimInstanceId instance,
                                 AnimStage stage,
                                 const uint32_t *joints,
                                 size_t joint_count,
                                 size_t item_size,
                                 const struct AnimJointPose **poses,
                                 size_t *count);

// Writes the defaults of `AnimOverrideDef` into `size` bytes.
AnimResult anim_override_def_init(struct AnimOverrideDef *def, size_t size);

// Overrides the transform of a joint, until it is released.
AnimResult anim_joint_override(struct AnimAnimatorId animator,
                               struct AnimInstanceId instance,
                               uint32_t joint,
                               const struct AnimOverrideDef *def);

// Gives the transform of a joint back to the layers.
AnimResult anim_joint_release(struct AnimAnimatorId animator, struct AnimInstanceId instance, uint32_t joint);

// Gives all transforms back to the layers, by an inertial transition of some seconds.
AnimResult anim_joint_release_all(struct AnimAnimatorId animator, struct AnimInstanceId instance, double seconds);

// Holds the colour, the visibility or one float of a joint at a value, whatever the layers give.
AnimResult anim_joint_override_attribute(struct AnimAnimatorId animator,
                                         struct AnimInstanceId instance,
                                         uint32_t joint,
                                         const struct AnimValue *value);

// Gives the colour, the visibility and the floats of a joint back to the layers.
AnimResult anim_joint_release_attributes(struct AnimAnimatorId animator,
                                         struct AnimInstanceId instance,
                                         uint32_t joint);

// Replaces a rest value for one instance, such as a team colour. The layers play over it.
AnimResult anim_joint_set_base(struct AnimAnimatorId animator,
                               struct AnimInstanceId instance,
                               uint32_t joint,
                               const struct AnimValue *base);

// Writes the defaults of `AnimHierarchyDef` into `size` bytes.
AnimResult anim_hierarchy_def_init(struct AnimHierarchyDef *def, size_t size);

// Creates an empty hierarchy. `def` may be null.
AnimResult anim_hierarchy_create(const struct AnimHierarchyDef *def, struct AnimHierarchyId *hierarchy);

// Destroys a hierarchy and its nodes.
AnimResult anim_hierarchy_destroy(struct AnimHierarchyId hierarchy);

// Creates a snapshot, with the same job system. The ids of the nodes are valid in the clone too.
AnimResult anim_hierarchy_clone(struct AnimHierarchyId hierarchy, struct AnimHierarchyId *clone);

// Makes a hierarchy the same as `source`. It keeps its own id and job system. The next propagation lists every node,
// so that your copies catch up.
AnimResult anim_hierarchy_copy(struct AnimHierarchyId hierarchy, struct AnimHierarchyId source);

// Computes the world transforms below all that has been edited.
AnimResult anim_hierarchy_propagate(struct AnimHierarchyId hierarchy);

// Lists the nodes that have changed.
AnimResult anim_hierarchy_list_changes(struct AnimHierarchyId hierarchy,
                                       AnimSince since,
                                       size_t item_size,
                                       const struct AnimNodeChange **changes,
                                       size_t *count);

// Marks the changes of all nodes as read.
AnimResult anim_hierarchy_mark_changes_read(struct AnimHierarchyId hierarchy);

// Lists the nodes whose world transform is too large for a float. Each keeps its last good one.
AnimResult anim_hierarchy_list_faults(struct AnimHierarchyId hierarchy, const struct AnimNodeId **nodes, size_t *count);

// Adds a node below `parent`, or with a zero id as a root.
AnimResult anim_node_add(struct AnimHierarchyId hierarchy,
                         const struct AnimTransform *local,
                         struct AnimNodeId parent,
                         struct AnimNodeId *node);

// Removes a node. Its children become roots, and keep their locals.
AnimResult anim_node_remove(struct AnimHierarchyId hierarchy, struct AnimNodeId node);

// Removes a node and all below it.
AnimResult anim_node_remove_subtree(struct AnimHierarchyId hierarchy, struct AnimNodeId node);

// Gives a node another parent, or with a zero id none.
AnimResult anim_node_set_parent(struct AnimHierarchyId hierarchy,
                                struct AnimNodeId node,
                                struct AnimNodeId parent,
                                AnimKeep keep);

// Sets the transform of a node relative to its parent.
AnimResult anim_node_set_local(struct AnimHierarchyId hierarchy,
                               struct AnimNodeId node,
                               const struct AnimTransform *local);

// Sets the locals of many nodes from your memory, which it only reads. Here `rows->ids` holds an `AnimNodeId` for each
// row. Of position, rotation and scale, a column that is null stays as it is. The other columns are ignored.
AnimResult anim_node_set_locals(struct AnimHierarchyId hierarchy, const struct AnimRowsDef *rows);

// Puts a matrix between a node and its parent, so that its world transform is `parent * offset * local`. With the
// matrix of a joint there, a sword follows a hand. It goes when the node gets another parent.
AnimResult anim_node_set_offset(struct AnimHierarchyId hierarchy,
                                struct AnimNodeId node,
                                const struct AnimMatrix *offset);

// Takes the offset of a node away.
AnimResult anim_node_clear_offset(struct AnimHierarchyId hierarchy, struct AnimNodeId node);

// Gives the parent and the transforms of a node.
AnimResult anim_node_get_info(struct AnimHierarchyId hierarchy,
                              struct AnimNodeId node,
                              struct AnimNodeInfo *info,
                              size_t info_size);

// Lists the children of a node.
AnimResult anim_node_list_children(struct AnimHierarchyId hierarchy,
                                   struct AnimNodeId node,
                                   const struct AnimNodeId **children,
                                   size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus


// Each of these lines defines a function such as `AnimTweenDef anim_default_tween_def(void)`, which gives the defaults.
// It is compiled into your program, so it knows the size that your program has for the struct.
#define ANIM_DEFAULTS(Type, name)                  \
    static inline Type anim_default_##name(void) { \
        Type def;                                  \
        anim_##name##_init(&def, sizeof def);      \
        return def;                                \
    }
ANIM_DEFAULTS(AnimAimDef, aim_def)
ANIM_DEFAULTS(AnimAnimatorDef, animator_def)
ANIM_DEFAULTS(AnimChainDef, chain_def)
ANIM_DEFAULTS(AnimChainLimitDef, chain_limit_def)
ANIM_DEFAULTS(AnimClipDef, clip_def)
ANIM_DEFAULTS(AnimColliderDef, collider_def)
ANIM_DEFAULTS(AnimDeltasDef, deltas_def)
ANIM_DEFAULTS(AnimFeetDef, feet_def)
ANIM_DEFAULTS(AnimGoalDef, goal_def)
ANIM_DEFAULTS(AnimGroundDef, ground_def)
ANIM_DEFAULTS(AnimHierarchyDef, hierarchy_def)
ANIM_DEFAULTS(AnimJointDef, joint_def)
ANIM_DEFAULTS(AnimLampDef, lamp_def)
ANIM_DEFAULTS(AnimLayerGroupDef, layer_group_def)
ANIM_DEFAULTS(AnimLibraryDef, library_def)
ANIM_DEFAULTS(AnimLoadDef, load_def)
ANIM_DEFAULTS(AnimMachineDef, machine_def)
ANIM_DEFAULTS(AnimMarkerDef, marker_def)
ANIM_DEFAULTS(AnimModelDef, model_def)
ANIM_DEFAULTS(AnimOverrideDef, override_def)
ANIM_DEFAULTS(AnimOwnershipDef, ownership_def)
ANIM_DEFAULTS(AnimPlayDef, play_def)
ANIM_DEFAULTS(AnimRigDef, rig_def)
ANIM_DEFAULTS(AnimRootSplitDef, root_split_def)
ANIM_DEFAULTS(AnimRowsDef, rows_def)
ANIM_DEFAULTS(AnimShakeDef, shake_def)
ANIM_DEFAULTS(AnimSignalDef, signal_def)
ANIM_DEFAULTS(AnimSkinDef, skin_def)
ANIM_DEFAULTS(AnimSpringBonesDef, spring_bones_def)
ANIM_DEFAULTS(AnimSpringDef, spring_def)
ANIM_DEFAULTS(AnimSwingDef, swing_def)
ANIM_DEFAULTS(AnimTrackDef, track_def)
ANIM_DEFAULTS(AnimTweenDef, tween_def)
ANIM_DEFAULTS(AnimTwoBonesDef, two_bones_def)
#undef ANIM_DEFAULTS

// A target as a subject.
static inline AnimSubject anim_target_subject(AnimTargetId target) {
    AnimSubject subject = {target, {0}};
    return subject;
}

// An instance as a subject.
static inline AnimSubject anim_instance_subject(AnimInstanceId instance) {
    AnimSubject subject = {{0}, instance};
    return subject;
}

// A column of values that lie `stride` bytes apart.
static inline AnimColumn anim_column(void *data, size_t stride) {
    AnimColumn column = {data, stride};
    return column;
}

// The same, for values that are only read.
static inline AnimConstColumn anim_const_column(const void *data, size_t stride) {
    AnimConstColumn column = {data, stride};
    return column;
}

#endif // ANIM_H
