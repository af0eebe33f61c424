// Calls every function of the header, with good and with bad input. scripts/check-c runs it under valgrind.
//
// test PATH_OF_THE_HEADER
#include "check.h"

int main(int argc, char **argv) {
    EXPECT(argc == 2 && anim_get_error_message()[0] == 0);
    test_boundary();
    test_threads();
    test_targets();
    test_playback();
    test_assets();
    test_characters();
    test_solvers();
    test_snapshots();
    test_hierarchy();
    expect_all_were_called(argv[1]);
    return 0;
}
