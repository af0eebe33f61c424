@group(0) @binding(0) var<uniform> view_projection: mat4x4<f32>;
// `Animator::palettes`, byte for byte. The three rows of a GlobalTransform become the three columns
// of a mat3x4, so the point goes on the left of the product.
@group(0) @binding(1) var<storage, read> palettes: array<mat3x4<f32>>;
@group(1) @binding(0) var base_color: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;

const TO_SUN = vec3(0.48, 0.8, 0.36);
const SHADOW = vec4(0.13, 0.24, 0.24, 1.0);

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec3<f32>,
    @location(4) joints: vec4<u32>,
    @location(5) weights: vec4<f32>,
    // For each copy: the start of its `Animator::palette_range`.
    @location(6) palette: u32,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec3<f32>,
}

fn skin(vertex: Vertex) -> mat3x4<f32> {
    let at = vertex.joints + vertex.palette;
    return palettes[at.x] * vertex.weights.x + palettes[at.y] * vertex.weights.y
        + palettes[at.z] * vertex.weights.z + palettes[at.w] * vertex.weights.w;
}

@vertex
fn body_vertex(vertex: Vertex) -> Fragment {
    let matrix = skin(vertex);
    let world = vec4(vertex.position, 1.0) * matrix;
    let normal = vec4(vertex.normal, 0.0) * matrix;
    return Fragment(view_projection * vec4(world, 1.0), world, normal, vertex.uv, vertex.color);
}

@fragment
fn body_fragment(fragment: Fragment) -> @location(0) vec4<f32> {
    let facet = cross(dpdy(fragment.world), dpdx(fragment.world));
    let normal = normalize(select(fragment.normal, facet, all(fragment.normal == vec3(0.0))));
    let sky = mix(vec3(0.22, 0.24, 0.26), vec3(0.42, 0.46, 0.56), 0.5 + 0.5 * normal.y);
    let light = sky + vec3(0.8, 0.72, 0.58) * max(dot(normal, TO_SUN), 0.0);
    return vec4(textureSample(base_color, base_sampler, fragment.uv).rgb * fragment.color * light, 1.0);
}

// A shadow is the mesh once more, pressed onto the ground along the sun's rays.
@vertex
fn shadow_vertex(vertex: Vertex) -> @builtin(position) vec4<f32> {
    let world = vec4(vertex.position, 1.0) * skin(vertex);
    return view_projection * vec4(world - TO_SUN * (world.y / TO_SUN.y), 1.0);
}

@fragment
fn shadow_fragment() -> @location(0) vec4<f32> {
    return SHADOW;
}
