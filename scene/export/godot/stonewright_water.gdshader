// Calm water: drifting ripples, pale shallows, rings that roll in, and a mirror image of the shore.
// Stonewright writes this file again at every export.
shader_type spatial;
render_mode depth_draw_always;

uniform vec3 color : source_color;
uniform sampler2D ripples : hint_normal, filter_linear_mipmap;
uniform float ripple_size = 14.0;
uniform float ripple_strength : hint_range(0.0, 2.0) = 0.25;
uniform float shore_depth = 0.9;
uniform vec2 rim; // the heights between which a pool fades in from the backdrop
uniform int mirror_steps : hint_range(0, 64) = 20;
uniform sampler2D depths : hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D screen : hint_screen_texture, filter_linear, repeat_disable;

// The water mirrors more of the sky than Godot's smoothest plain surface does.
const vec3 SKY_TINT = vec3(0.004, 0.016, 0.04);
const vec3 SHEEN = vec3(0.28, 0.44, 0.45);

// The Compatibility renderer gives and takes colors in sRGB, and has another range of depths.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define GAMMA 2.2
#define DEPTH_AT(uv) (textureLod(depths, uv, 0.0).r * 2.0 - 1.0)
#else
#define GAMMA 1.0
#define DEPTH_AT(uv) textureLod(depths, uv, 0.0).r
#endif

vec3 solid_at(vec2 uv, mat4 unproject) {
	vec4 place = unproject * vec4(uv * 2.0 - 1.0, DEPTH_AT(uv), 1.0);
	return place.xyz / place.w;
}

// What a ray meets on the screen. The alpha is 0 where it meets nothing.
vec4 mirrored(vec3 start, vec3 ray, mat4 project, mat4 unproject) {
	float near = 0.0;
	float far = 0.3 - start.z * 0.01;
	vec4 found = vec4(0.0);
	bool is_between = false;
	for (int turn = 0; turn < mirror_steps; turn++) {
		float reach = is_between ? (near + far) / 2.0 : far;
		vec3 place = start + ray * reach;
		vec4 clip = project * vec4(place, 1.0);
		vec2 uv = clip.xy / clip.w * 0.5 + 0.5;
		float margin = min(min(uv.x, 1.0 - uv.x) + 0.04, min(uv.y, 1.0 - uv.y));
		float behind = solid_at(uv, unproject).z - place.z;
		if (behind > 0.0 && behind < 1.0 + reach * 0.6 && margin > 0.0 && clip.w > 0.0) {
			is_between = true;
			far = reach;
			found = vec4(textureLod(screen, uv, 0.0).rgb, smoothstep(0.0, 0.08, margin));
		} else {
			near = reach;
			far = is_between ? far : far * 1.5;
		}
	}
	return found;
}

varying float opacity;

void vertex() {
	opacity = rim.y - rim.x > 0.001 ? (VERTEX.y - rim.x) / (rim.y - rim.x) : 1.0;
}

void fragment() {
	vec3 place = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec2 flat_place = place.xz / ripple_size;
	vec2 swell = texture(ripples, flat_place + TIME * vec2(0.02, 0.01)).rg - 0.5;
	swell += texture(ripples, flat_place.yx * 0.63 - TIME * vec2(0.01, 0.015)).gr - 0.5;
	NORMAL = normalize(NORMAL + mat3(VIEW_MATRIX) * vec3(swell.x, 0.0, swell.y) * ripple_strength);

	vec3 bed = solid_at(SCREEN_UV, INV_PROJECTION_MATRIX);
	float depth = place.y - (INV_VIEW_MATRIX * vec4(bed, 1.0)).y;
	float nearness = clamp(1.0 - max(depth, distance(bed, VERTEX) * 0.05) / shore_depth, 0.0, 1.0);
	float phase = fract(nearness * 2.0 - TIME / 3.0 + swell.x);
	float ring = (1.0 - smoothstep(0.03, 0.09, abs(phase - 0.5))) * nearness * 0.6;
	float foam = max(ring, smoothstep(0.88, 0.93, nearness + swell.y * 0.2));

	float slant = 1.0 - smoothstep(0.0, 0.64, dot(VIEW, NORMAL));
	vec3 body = pow(color, vec3(GAMMA));
	body = mix(body, sqrt(body) * vec3(0.7, 1.0, 0.85), nearness * nearness * 0.4);
	body = mix(body * 0.68 + SKY_TINT, SHEEN, slant * 0.3);
	vec4 image = mirrored(VERTEX, reflect(-VIEW, NORMAL), PROJECTION_MATRIX, INV_PROJECTION_MATRIX);
	float share = mix(0.22, 0.55, slant) * image.a * (1.0 - foam);
	vec3 tint = mix(body, vec3(1.0), 0.6);
	ALBEDO = pow(mix(body, vec3(0.9, 1.0, 0.98), foam) * (1.0 - share), vec3(1.0 / GAMMA));
	EMISSION = pow(pow(image.rgb, vec3(GAMMA)) * tint * share, vec3(1.0 / GAMMA));
	ALPHA = smoothstep(0.0, 1.0, opacity);
	ROUGHNESS = 0.08 + foam * 0.8;
	SPECULAR = 0.4 * (1.0 - image.a);
}
