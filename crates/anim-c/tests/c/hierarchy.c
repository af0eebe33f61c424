// The hierarchy.
#include "check.h"

static const AnimNodeId NO_NODE = {0};
static AnimHierarchyId tree;
// Each is the parent of the next, and they lie 1, 10 and 100 along X from their parents.
static AnimNodeId cart, wheel, bolt;

static void plant(void) {
    OK(anim_hierarchy_create(NULL, &tree));
    OK(anim_node_add(tree, &AT(1, 0, 0), NO_NODE, &cart));
    OK(anim_node_add(tree, &AT(10, 0, 0), cart, &wheel));
    OK(anim_node_add(tree, &AT(100, 0, 0), wheel, &bolt));
}

static AnimNodeInfo info_of(AnimNodeId node) {
    AnimNodeInfo info;
    OK(anim_hierarchy_propagate(tree));
    OK(anim_node_get_info(tree, node, &info, sizeof info));
    return info;
}

static float x_of(AnimNodeId node) {
    return info_of(node).world.rows[0][3];
}

static void nodes_are_linked_and_removed(void) {
    plant();
    GIVES(NULL_POINTER, anim_hierarchy_create(NULL, NULL));
    GIVES(NULL_POINTER, anim_node_add(tree, NULL, cart, &bolt));
    GIVES(NULL_POINTER, anim_node_add(tree, &AT(0, 0, 0), cart, NULL));
    GIVES(INVALID, anim_node_set_parent(tree, cart, bolt, ANIM_KEEP_LOCAL));
    GIVES(BAD_ENUM, anim_node_set_parent(tree, bolt, cart, 2));
    EXPECT(x_of(bolt) == 111 && info_of(bolt).parent.bits == wheel.bits && info_of(cart).parent.bits == 0);
    OK(anim_node_set_parent(tree, bolt, cart, ANIM_KEEP_WORLD));
    EXPECT(x_of(bolt) == 111 && info_of(bolt).local.position[0] == 110);
    const AnimNodeId *children;
    size_t count;
    OK(anim_node_list_children(tree, cart, &children, &count));
    EXPECT(count == 2 && children[0].bits + children[1].bits == wheel.bits + bolt.bits);
    OK(anim_node_set_parent(tree, bolt, wheel, ANIM_KEEP_LOCAL));
    OK(anim_node_remove(tree, cart));
    NEAR(x_of(bolt), 120);
    OK(anim_node_remove_subtree(tree, wheel));
    GIVES(STALE_ID, anim_node_set_local(tree, bolt, &AT(0, 0, 0)));
    OK(anim_hierarchy_destroy(tree));
}

static void an_offset_lies_between_a_node_and_its_parent(void) {
    plant();
    OK(anim_node_set_offset(tree, wheel, &(AnimMatrix){{{2, 0, 0, 5}, {0, 1, 0, 0}, {0, 0, 1, 0}}}));
    NEAR(x_of(bolt), 1 + 5 + 2 * 110);
    OK(anim_node_clear_offset(tree, wheel));
    NEAR(x_of(bolt), 111);
    OK(anim_hierarchy_destroy(tree));
}

static void locals_come_from_rows_all_or_none(void) {
    plant();
    AnimNodeId nodes[] = {cart, NO_NODE, {bolt.bits + 1}};
    AnimRowsDef locals = rows;
    locals.ids = anim_column(nodes, sizeof *nodes);
    props[0].position[0] = 2, props[0].scale[0] = 3, props[2].position[0] = 200;
    GIVES(STALE_ID, anim_node_set_locals(tree, &locals));
    nodes[2] = bolt, props[2].rotation[3] = 0;
    GIVES(OUT_OF_RANGE, anim_node_set_locals(tree, &locals));
    SAYS("row 2: ");
    NEAR(x_of(bolt), 111);
    props[2].rotation[3] = 1;
    OK(anim_node_set_locals(tree, &locals));
    NEAR(x_of(bolt), 2 + 3 * 210);
    locals.scale.data = NULL, props[0].scale[0] = 1, props[0].position[0] = 4;
    OK(anim_node_set_locals(tree, &locals));
    NEAR(x_of(bolt), 4 + 3 * 210);
    OK(anim_hierarchy_destroy(tree));
}

static void changes_are_listed_and_a_copy_lists_all(void) {
    plant();
    const AnimNodeChange *changes;
    size_t count;
    AnimHierarchyId snapshot;
    OK(anim_hierarchy_propagate(tree));
    OK(anim_hierarchy_clone(tree, &snapshot));
    OK(anim_node_set_local(tree, bolt, &AT(200, 0, 0)));
    OK(anim_hierarchy_propagate(tree));
    OK(anim_hierarchy_list_changes(tree, ANIM_SINCE_LATEST, sizeof *changes, &changes, &count));
    EXPECT(count == 1 && changes->node.bits == bolt.bits && changes->world.rows[0][3] == 211);
    uint32_t index;
    OK(anim_node_get_index(changes->node, &index));
    GIVES(STALE_ID, anim_node_get_index(NO_NODE, &index));
    EXPECT(index == 2);
    OK(anim_hierarchy_list_changes(tree, ANIM_SINCE_MARK, sizeof *changes, &changes, &count));
    EXPECT(count == 3);
    OK(anim_hierarchy_mark_changes_read(tree));
    OK(anim_hierarchy_list_changes(tree, ANIM_SINCE_MARK, sizeof *changes, &changes, &count));
    EXPECT(count == 0);

    OK(anim_hierarchy_copy(tree, snapshot));
    OK(anim_hierarchy_destroy(snapshot));
    OK(anim_hierarchy_propagate(tree));
    OK(anim_hierarchy_list_changes(tree, ANIM_SINCE_LATEST, sizeof *changes, &changes, &count));
    EXPECT(count == 3 && changes[2].world.rows[0][3] == 111);
    OK(anim_hierarchy_destroy(tree));
}

static void a_world_transform_that_overflows_is_a_fault(void) {
    plant();
    OK(anim_node_set_local(tree, wheel, &AT(3e38f, 0, 0)));
    OK(anim_node_set_local(tree, bolt, &AT(3e38f, 0, 0)));
    OK(anim_hierarchy_propagate(tree));
    const AnimNodeId *nodes;
    size_t count;
    OK(anim_hierarchy_list_faults(tree, &nodes, &count));
    EXPECT(count == 1 && nodes->bits == bolt.bits);
    OK(anim_hierarchy_destroy(tree));
}

void test_hierarchy(void) {
    RUN(nodes_are_linked_and_removed);
    RUN(an_offset_lies_between_a_node_and_its_parent);
    RUN(locals_come_from_rows_all_or_none);
    RUN(changes_are_listed_and_a_copy_lists_all);
    RUN(a_world_transform_that_overflows_is_a_fault);
}
