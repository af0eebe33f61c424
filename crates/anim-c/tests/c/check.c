#include "check.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Seen {
    char name[64];
    bool has_succeeded, has_failed;
} Seen;

static Seen seen[512];

// The entry for the function whose name the text starts with.
static Seen *entry(const char *text) {
    size_t length = strcspn(text, "(");
    EXPECT(length < sizeof seen->name);
    for (Seen *at = seen;; at++) {
        EXPECT(at < seen + COUNT(seen));
        if (!at->name[0]) {
            memcpy(at->name, text, length);
        }
        if (strlen(at->name) == length && memcmp(at->name, text, length) == 0) {
            return at;
        }
    }
}

void expect(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
        exit(1);
    }
}

void gives(AnimResult wanted, AnimResult result, const char *call, const char *file, int line) {
    if (result != wanted) {
        fprintf(stderr, "%s:%d: %s gave %u and not %u. The latest message: %s\n", file, line, call, (unsigned)result,
                (unsigned)wanted, anim_get_error_message());
        exit(1);
    }
    if (result == ANIM_RESULT_OK) {
        entry(call)->has_succeeded = true;
    } else {
        expect(anim_get_error_message()[0] != 0, "a message", file, line);
        entry(call)->has_failed = true;
    }
}

bool takes_anim_or_tree(const char *call) {
    const char *first = strchr(call, '(') + 1;
    return strcspn(first, ",)") == 4 && (memcmp(first, "anim", 4) == 0 || memcmp(first, "tree", 4) == 0);
}

void expect_all_were_called(const char *header) {
    FILE *file = fopen(header, "r");
    EXPECT(file != NULL);
    size_t functions = 0, missed = 0;
    char line[256], name[64];
    // Only anim_get_error_message returns no code, and every failure above calls it.
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "AnimResult %63[a-z0-9_]", name) == 1) {
            const Seen *function = entry(name);
            functions++;
            if (!function->has_succeeded || !function->has_failed) {
                fprintf(stderr, "%s has never %s\n", name, function->has_succeeded ? "failed" : "succeeded");
                missed++;
            }
        }
    }
    fclose(file);
    EXPECT(missed == 0);
    // The test has called nothing that the loop above did not find.
    EXPECT(functions > 0 && seen[functions].name[0] == 0);
    printf("All %zu functions have both succeeded and failed.\n", functions);
}
