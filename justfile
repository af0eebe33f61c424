# Lists the recipes.
default:
    @just --list

# Runs every test, and the examples in the manual.
test:
    cargo test --workspace

# Checks the formatting and runs clippy on all code.
lint:
    bash scripts/lint

# Runs the criterion suite, or the benchmarks that match a filter.
bench *filter:
    cargo bench --bench stress -- {{ filter }}

# Compares with the plain baselines in a second or two a scenario. --cold empties the caches before each tick.
ratios *scenarios:
    cargo bench --bench ratios -- {{ scenarios }}

# Compares with Bevy and bevy_tweening too, and writes target/peers.tsv.
peers *scenarios:
    bash benches/peers/run {{ scenarios }}

# Builds the API reference.
doc:
    cargo doc --no-deps -p anim-core -p anim-batch -p anim-hecs -p anim-gltf -p anim-data

# Runs the city, which draws target/city.gif.
demo:
    cargo run --release --example city

# Checks the golden hash without AVX2 and on aarch64, and that core builds for wasm32.
cross:
    bash scripts/cross

# Rewrites the listing of the public API.
api:
    python3 scripts/public_api.py

# Rewrites the C header.
c-header:
    bash scripts/c-header

# Checks the C library, its example and its page of the manual. It needs CMake, pkg-config and valgrind.
check-c:
    bash scripts/check-c

# Runs all that CI does.
ci:
    bash .ci/run
