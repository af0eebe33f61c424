// The header as C++17 uses it, with a lambda for the job system.
#include <anim.h>

#include <array>
#include <future>
#include <iostream>
#include <stdexcept>
#include <type_traits>
#include <vector>

static_assert(!std::is_convertible_v<AnimTargetId, AnimInstanceId> && !std::is_convertible_v<AnimRigId, AnimClipId>);
static_assert(std::is_trivially_copyable_v<AnimEvent> && sizeof(AnimMatrix) == 48);

static void check(AnimResult result) {
    if (result != ANIM_RESULT_OK) {
        throw std::runtime_error(anim_get_error_message());
    }
}

struct Particle {
    AnimTargetId id{};
    std::array<float, 3> position{};
};

int main() {
    size_t batches = 0;
    auto settings = anim_default_animator_def();
    settings.user = &batches;
    settings.parallel_for = [](void *user, size_t count, AnimJob job, void *context) noexcept {
        ++*static_cast<size_t *>(user);
        std::vector<std::future<void>> running;
        for (size_t index = 0; index < count; index++) {
            running.push_back(std::async(std::launch::async, job, context, index));
        }
    };
    AnimAnimatorId anim{};
    check(anim_animator_create(&settings, &anim));

    std::vector<Particle> particles(20000);
    auto rows = anim_default_rows_def();
    rows.count = particles.size();
    rows.ids = anim_column(&particles[0].id, sizeof(Particle));
    rows.position = anim_column(particles[0].position.data(), sizeof(Particle));
    check(anim_target_register(anim, &rows, nullptr));

    auto rise = anim_default_tween_def();
    rise.to = {ANIM_CHANNEL_POSITION, {0, 8, 0}, 0};
    rise.seconds = 2;
    auto play = anim_default_play_def();
    play.flags = ANIM_PLAY_FLAG_LOOPING | ANIM_PLAY_FLAG_PING_PONG;
    for (const auto &particle : particles) {
        check(anim_tween_play(anim, anim_target_subject(particle.id), &rise, &play, nullptr));
    }
    check(anim_animator_advance(anim, 2.5));
    check(anim_animator_apply(anim, &rows, 1, nullptr, 0));
    check(anim_animator_destroy(anim));

    std::cout << "C++: " << batches << " batch of jobs has lifted the last particle to " << particles.back().position[1]
              << '\n';
    return batches > 0 && particles.back().position[1] == 6 ? 0 : 1;
}
