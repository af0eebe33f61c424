// The checks of the C test, and the world that each test starts from.
#ifndef CHECK_H
#define CHECK_H

#include <anim.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define NEAR(a, b) EXPECT(fabs((double)(a) - (double)(b)) < 1e-4)
#define SAYS(text) EXPECT(strstr(anim_get_error_message(), text) != NULL)

// The call returns this code.
#define GIVES(code, call) gives(ANIM_RESULT_##code, call, #call, __FILE__, __LINE__)

// The call fails with this code, and the animator saves to the same bytes as before.
#define FAILS(code, call) FAILS_AFTER(false, ANIM_RESULT_##code, call)

// The same once both have ticked, for a call that marks its instance as due for a pose before it fails.
#define FAILS_BUT_WAKES(code, call) FAILS_AFTER(true, ANIM_RESULT_##code, call)

#define FAILS_AFTER(a_tick, result, call)                                       \
    do {                                                                        \
        uint64_t before = fingerprint(a_tick);                                  \
        gives(result, call, #call, __FILE__, __LINE__);                         \
        expect(fingerprint(a_tick) == before, "no change", __FILE__, __LINE__); \
    } while (0)

// The call succeeds. One on `anim` or `tree` is first made with the id of a destroyed one, and must refuse that.
#define OK(call)                                                          \
    do {                                                                  \
        if (takes_anim_or_tree(#call)) {                                  \
            AnimAnimatorId anim = destroyed_anim;                         \
            AnimHierarchyId tree = destroyed_tree;                        \
            (void)anim, (void)tree;                                       \
            gives(ANIM_RESULT_STALE_ID, call, #call, __FILE__, __LINE__); \
        }                                                                 \
        gives(ANIM_RESULT_OK, call, #call, __FILE__, __LINE__);           \
    } while (0)

// Runs a test in a new world.
#define RUN(test) (set_up(), test(), tear_down())

void expect(bool holds, const char *text, const char *file, int line);
void gives(AnimResult wanted, AnimResult result, const char *call, const char *file, int line);
bool takes_anim_or_tree(const char *call);
// Fails unless every function of this header has been seen to succeed and to fail.
void expect_all_were_called(const char *header);

#define NOT_UTF8_TEXT "caf\xe9"
#define POSITION(x, y, z) ((AnimValue){ANIM_CHANNEL_POSITION, {x, y, z}, 0})
#define AT(x, y, z) ((AnimTransform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}})

typedef struct Prop {
    AnimTargetId id;
    float position[3], rotation[4], scale[3], color[4], floats[2];
    bool is_visible;
} Prop;

enum { HIPS, THIGH, KNEE, ANKLE, HEAD, HAIR, JOINT_COUNT };

// `anim` has three registered props at the origin, and `hero`, who is an instance of `rig`.
extern AnimAnimatorId anim, destroyed_anim;
extern AnimHierarchyId destroyed_tree;
extern Prop props[3];
extern AnimRowsDef rows;
extern AnimInstanceId hero;
extern AnimRigId rig;
// Over a second, `walk` takes the hips 2 along Z, and `nod` the head 1 along X. `idle` holds the hips at rest.
extern AnimClipId idle, walk, nod;
extern AnimLibraryId library;
// It names all of those, and must name any other asset that `anim` uses during a FAILS.
extern AnimAssetTableId table;
extern const char DATA[];

void set_up(void);
void tear_down(void);
uint64_t fingerprint(bool after_a_tick);
Prop plain_prop(void);
AnimRowsDef rows_of(Prop *first, size_t count);
AnimLibraryDef library_def(const char *text);
AnimSubject prop(size_t index);
AnimSubject the_hero(void);
// Advances, applies `rows` and poses.
void tick(double dt);
// One coordinate of a joint of the hero, in the world.
float joint_at(uint32_t joint, int axis);
// Adds an offset of 4 along X to a prop, over a second.
AnimLayerId slide(size_t index, const AnimPlayDef *play);

void test_boundary(void);
void test_threads(void);
void test_targets(void);
void test_playback(void);
void test_assets(void);
void test_characters(void);
void test_solvers(void);
void test_snapshots(void);
void test_hierarchy(void);

#endif
