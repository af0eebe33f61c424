struct Overlay {
    view_projection: mat4x4<f32>,
    // In pixels.
    size: vec2<f32>,
    // The pixels for each texel of the panel.
    zoom: f32,
}

@group(0) @binding(0) var<uniform> overlay: Overlay;
@group(0) @binding(1) var panel: texture_2d<f32>;

// The corners of a square from 0 to 1, in the order of a triangle strip.
fn corner(index: u32) -> vec2<f32> {
    return vec2(f32(index % 2u), f32(index / 2u));
}

struct Bone {
    @builtin(position) clip: vec4<f32>,
    // In pixels: along and across the bone from its start.
    @location(0) at: vec2<f32>,
    @location(1) @interpolate(flat) span: f32,
}

// In pixels, before the zoom.
const JOINT_RADIUS = 2.6;
const BONE_RADIUS = 1.0;

@vertex
fn bone_vertex(@builtin(vertex_index) index: u32, @location(0) start: vec3<f32>, @location(1) end: vec3<f32>) -> Bone {
    let near = overlay.view_projection * vec4(start, 1.0);
    let far = overlay.view_projection * vec4(end, 1.0);
    let pixels = 0.5 * overlay.size / overlay.zoom;
    let origin = near.xy / near.w * pixels;
    let line = far.xy / far.w * pixels - origin;
    let span = length(line);
    let along = select(vec2(1.0, 0.0), line / span, span > 0.001);
    let at = corner(index) * vec2(span, 0.0) + (2.0 * corner(index) - 1.0) * (JOINT_RADIUS + 1.0);
    let place = origin + at.x * along + at.y * vec2(-along.y, along.x);
    // A bone behind the camera is clipped.
    return Bone(vec4(place / pixels, select(-1.0, 0.0, min(near.w, far.w) > 0.0), 1.0), at, span);
}

// A line with a dot at each end.
@fragment
fn bone_fragment(bone: Bone) -> @location(0) vec4<f32> {
    let to_joint = min(length(bone.at), distance(bone.at, vec2(bone.span, 0.0))) - JOINT_RADIUS;
    let to_line = distance(bone.at, vec2(clamp(bone.at.x, 0.0, bone.span), 0.0)) - BONE_RADIUS;
    let color = select(vec3(1.0), vec3(1.0, 0.84, 0.16), to_joint < 0.0);
    return vec4(color, saturate(0.5 - min(to_joint, to_line) * overlay.zoom));
}

const PANEL_MARGIN = 8.0;

@vertex
fn panel_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    let pixel = (PANEL_MARGIN + corner(index) * vec2<f32>(textureDimensions(panel))) * overlay.zoom;
    return vec4(vec2(2.0, -2.0) * (pixel / overlay.size - 0.5), 0.0, 1.0);
}

@fragment
fn panel_fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    return textureLoad(panel, vec2<i32>(pixel.xy / overlay.zoom - PANEL_MARGIN), 0);
}
