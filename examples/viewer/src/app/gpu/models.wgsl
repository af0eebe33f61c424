struct Frame {
    view_projection: mat4x4<f32>,
    sun_view_projection: mat4x4<f32>,
    to_sun: vec3<f32>,
    // The side of a texel of the shadow map, in the world.
    shadow_texel: f32,
    focus: vec3<f32>,
    ground_radius: f32,
    background: vec4<f32>,
}

struct Part {
    color: vec4<f32>,
    // How many floats each copy has in `attributes`. The next three are places among those, or NONE.
    attribute_floats: u32,
    visibility: u32,
    animated_color: u32,
    morph_weights: u32,
    morph_targets: u32,
    first_delta: u32,
    first_vertex: u32,
    alpha_cutoff: f32,
    is_blended: u32,
    is_unlit: u32,
    is_one_sided: u32,
    is_ground: u32,
}

const NONE = 0xffffffffu;

@group(0) @binding(0) var<uniform> frame: Frame;
// `Animator::palettes`, byte for byte. The three rows of a GlobalTransform become the three columns
// of a mat3x4, so the point goes on the left of the product.
@group(0) @binding(1) var<storage, read> palettes: array<mat3x4<f32>>;
@group(1) @binding(0) var<uniform> part: Part;
@group(1) @binding(1) var<storage, read> attributes: array<f32>;
// A position and a normal for each vertex and morph target.
@group(1) @binding(2) var<storage, read> deltas: array<f32>;
@group(1) @binding(3) var base_color: texture_2d<f32>;
@group(1) @binding(4) var base_sampler: sampler;
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

struct Vertex {
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) copy: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec4<f32>,
    @location(4) joints: vec4<u32>,
    @location(5) more_joints: vec4<u32>,
    @location(6) weights: vec4<f32>,
    @location(7) more_weights: vec4<f32>,
    // For each copy: the start of its `Animator::palette_range`.
    @location(8) palette: u32,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec4<f32>,
    // -1 under a matrix that mirrors, which swaps the front and the back of a face. Otherwise 1.
    @location(4) @interpolate(flat) handedness: f32,
}

fn attribute_at(vertex: Vertex, place: u32) -> f32 {
    return attributes[vertex.copy * part.attribute_floats + place];
}

fn delta_at(at: u32) -> vec3<f32> {
    return vec3(deltas[at], deltas[at + 1u], deltas[at + 2u]);
}

fn blend(at: vec4<u32>, weights: vec4<f32>) -> mat3x4<f32> {
    return palettes[at.x] * weights.x + palettes[at.y] * weights.y
        + palettes[at.z] * weights.z + palettes[at.w] * weights.w;
}

// Morphs and skins a vertex, and projects it.
fn placed(vertex: Vertex, view_projection: mat4x4<f32>) -> Fragment {
    var position = vertex.position;
    var normal = vertex.normal;
    let first_delta = part.first_delta + (vertex.index - part.first_vertex) * part.morph_targets;
    for (var morph = 0u; morph < part.morph_targets; morph++) {
        let weight = attribute_at(vertex, part.morph_weights + morph);
        position += weight * delta_at(6u * (first_delta + morph));
        normal += weight * delta_at(6u * (first_delta + morph) + 3u);
    }

    var matrix = blend(vertex.joints + vertex.palette, vertex.weights);
    if vertex.more_weights.x > 0.0 {
        matrix += blend(vertex.more_joints + vertex.palette, vertex.more_weights);
    }
    let world = vec4(position, 1.0) * matrix;
    // The cofactors keep a normal upright under an uneven scale.
    let rows = mat3x3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
    normal *= mat3x3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let handedness = select(1.0, -1.0, determinant(rows) < 0.0);
    normal *= handedness / max(length(normal), 1e-30);

    var clip = view_projection * vec4(world, 1.0);
    if part.visibility != NONE && attribute_at(vertex, part.visibility) == 0.0 {
        clip = vec4(0.0, 0.0, -1.0, 1.0);
    }
    return Fragment(clip, world, normal, vertex.uv, vertex.color, handedness);
}

@vertex
fn shadow_vertex(vertex: Vertex) -> @builtin(position) vec4<f32> {
    return placed(vertex, frame.sun_view_projection).clip;
}

@vertex
fn body_vertex(vertex: Vertex) -> Fragment {
    var fragment = placed(vertex, frame.view_projection);
    var color = part.color;
    if part.animated_color != NONE {
        for (var channel = 0u; channel < 4u; channel++) {
            color[channel] = attribute_at(vertex, part.animated_color + channel);
        }
    }
    fragment.color *= color;
    return fragment;
}

// From 0 in a shadow to 1 in the sun. Shadows fade out at the edge of the map.
fn sunlight(world: vec3<f32>, normal: vec3<f32>) -> f32 {
    // Looking the depth up a little off the surface keeps the surface from shading itself.
    let point = world + (2.0 * normal + frame.to_sun) * frame.shadow_texel;
    let seen = (frame.sun_view_projection * vec4(point, 1.0)).xyz;
    let uv = vec2(0.5, -0.5) * seen.xy + 0.5;
    let texel = 1.0 / vec2<f32>(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = vec2(f32(corner % 2u), f32(corner / 2u)) - 0.5;
        lit += 0.25 * textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset * texel, seen.z);
    }
    return mix(lit, 1.0, smoothstep(0.85, 1.0, max(abs(seen.x), abs(seen.y))));
}

@fragment
fn body_fragment(fragment: Fragment, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4<f32> {
    let is_front = is_anticlockwise == (fragment.handedness > 0.0);
    // The normal of the face, on the side that the camera sees.
    let facet = cross(dpdy(fragment.world), dpdx(fragment.world));
    let given = select(-fragment.normal, fragment.normal, is_front);
    let normal = normalize(select(given, facet, all(given == vec3(0.0))));

    let albedo = textureSample(base_color, base_sampler, fragment.uv) * fragment.color;
    if albedo.a < part.alpha_cutoff || (part.is_one_sided != 0u && !is_front) {
        discard;
    }
    let sky = mix(vec3(0.24, 0.25, 0.27), vec3(0.36, 0.42, 0.55), 0.5 + 0.5 * normal.y);
    let sun = vec3(0.98, 0.88, 0.7) * max(dot(normal, frame.to_sun), 0.0) * sunlight(fragment.world, normal);
    var color = albedo.rgb * select(sky + sun, vec3(1.0), part.is_unlit != 0u);
    if part.is_ground != 0u {
        let reach = distance(fragment.world.xz, frame.focus.xz) / frame.ground_radius;
        color = mix(color, frame.background.rgb, smoothstep(0.4, 1.0, reach));
    }
    return vec4(color, select(1.0, albedo.a, part.is_blended != 0u));
}
