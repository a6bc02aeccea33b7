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

const vec3 SHEEN = vec3(0.28, 0.44, 0.45);
const vec2 BLUR = vec2(0.004, 0.008); // of the screen
const float HAZE_DEPTH = 0.045; // as in the sky

// The Compatibility renderer gives and takes colors in sRGB, and has another range of depths.
// SKY_TINT is the sky's light that water mirrors beyond what Godot's smoothest surface does.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define GAMMA 2.2
#define SKY_TINT vec3(0.018, 0.026, 0.055)
#define DEPTH_AT(uv) (textureLod(depths, uv, 0.0).r * 2.0 - 1.0)
#else
#define GAMMA 1.0
#define SKY_TINT vec3(0.008, 0.024, 0.052)
#define DEPTH_AT(uv) textureLod(depths, uv, 0.0).r
#endif
#define IS_SOLID(uv) (textureLod(depths, uv, 0.0).r > 0.0)

vec3 solid_at(vec2 uv, mat4 unproject) {
	vec4 place = unproject * vec4(uv * 2.0 - 1.0, DEPTH_AT(uv), 1.0);
	return place.xyz / place.w;
}

// The screen round a point, blurred. The alpha falls to 0 towards the sky and the screen's edge.
vec4 blurred(vec2 uv) {
	vec4 sum = vec4(0.0);
	for (float tap = 0.5; tap < 8.0; tap++) {
		vec2 near = uv + vec2(cos(tap * 2.4), sin(tap * 2.4)) * sqrt(tap / 8.0) * BLUR;
		sum += vec4(textureLod(screen, near, 0.0).rgb, 1.0) * float(IS_SOLID(near));
	}
	float margin = min(min(uv.x, 1.0 - uv.x) + 0.08, min(uv.y, 1.0 - uv.y));
	float cover = smoothstep(3.0, 8.0, sum.a) * smoothstep(0.0, 0.1, margin);
	return vec4(sum.rgb / max(sum.a, 1.0), cover);
}

vec2 on_screen(vec3 place, mat4 project) {
	vec4 clip = project * vec4(place, 1.0);
	return clip.xy / clip.w * 0.5 + 0.5;
}

// What a ray meets on the screen. No step goes far past the solid that was last seen behind it.
vec4 mirrored(vec3 start, vec3 ray, mat4 project, mat4 unproject) {
	float reach = 0.3 - start.z * 0.02;
	for (int turn = 0; turn < mirror_steps && ray.z < 0.0; turn++) {
		vec2 uv = on_screen(start + ray * reach, project);
		float solid = (solid_at(uv, unproject).z - start.z) / ray.z;
		if (solid < reach && solid > reach * 0.7 - 1.0) {
			return blurred(uv);
		}
		reach = solid < reach ? reach * 1.6 : min(reach * 1.6, solid * 1.03 + 0.1);
	}
	return vec4(0.0);
}

// The sky at the horizon, wherever the screen shows it. The alpha is 0 if it shows none.
vec4 horizon(vec3 up, mat4 project) {
	vec3 ahead = normalize(up * up.z - vec3(0.0, 0.0, 1.0));
	float height = on_screen(ahead + up * 0.006, project).y;
	vec4 sum = vec4(0.0);
	for (float across = 0.04; across < 1.0 && abs(height - 0.5) < 0.5; across += 0.08) {
		vec2 uv = vec2(across, height);
		sum += vec4(textureLod(screen, uv, 0.0).rgb, 1.0) * float(!IS_SOLID(uv));
	}
	return vec4(sum.rgb / max(sum.a, 1.0), min(sum.a, 1.0));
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
	float steepness = abs(dot(VIEW, NORMAL));
	vec3 tilt = mat3(VIEW_MATRIX) * vec3(swell.x, 0.0, swell.y) * ripple_strength;
	tilt *= min(steepness * 2.0, 1.0); // Far water is level, so that it mirrors the horizon.
	vec3 ray = reflect(-VIEW, normalize(NORMAL + tilt * 0.3));
	NORMAL = normalize(NORMAL + tilt);

	vec3 bed = solid_at(SCREEN_UV, INV_PROJECTION_MATRIX);
	// Antialiasing mixes depths along an outline, which would look like a shore.
	for (float side = -1.5; side < 2.0; side += 3.0) {
		vec3 beside = solid_at(SCREEN_UV + side / VIEWPORT_SIZE, INV_PROJECTION_MATRIX);
		bed = beside.z < bed.z * 1.3 ? beside : bed;
	}
	float depth = abs(place.y - (INV_VIEW_MATRIX * vec4(bed, 1.0)).y);
	float nearness = clamp(1.0 - max(depth, distance(bed, VERTEX) * 0.05) / shore_depth, 0.0, 1.0);
	float phase = fract(nearness * 2.0 - TIME / 3.0 + swell.x);
	float ring = (1.0 - smoothstep(0.03, 0.09, abs(phase - 0.5))) * nearness * 0.6;
	float foam = max(ring, smoothstep(0.88, 0.93, nearness + swell.y * 0.2));

	float slant = 1.0 - smoothstep(0.0, 0.64, dot(VIEW, NORMAL));
	vec3 body = pow(color, vec3(GAMMA));
	body = mix(body, sqrt(body) * vec3(0.7, 1.0, 0.85), nearness * nearness * 0.4);
	body = mix(body * 0.68 + SKY_TINT, SHEEN, slant * 0.3);
	vec4 image = mirrored(VERTEX, ray, PROJECTION_MATRIX, INV_PROJECTION_MATRIX);
	float share = mix(0.22, 0.5, slant) * image.a * (1.0 - foam);
	// Godot adds the sky's reflection, of which a level view gets 8 times SPECULAR squared.
	float gloss = 0.45 * (1.0 - image.a);
	float matte = max(1.0 - share - gloss * pow(1.0 - steepness, 5.0), 0.0);
	vec3 light = pow(image.rgb, vec3(GAMMA)) * mix(body, vec3(1.0), 0.6) * share;
	vec4 sky = steepness < 0.25 ? horizon(VIEW_MATRIX[1].xyz, PROJECTION_MATRIX) : vec4(0.0);
	float haze = exp(-steepness / HAZE_DEPTH) * sky.a * (1.0 - image.a);
	light = mix(light, pow(sky.rgb, vec3(GAMMA)), haze);
	ALBEDO = pow(mix(body, vec3(0.9, 1.0, 0.98), foam) * matte * (1.0 - haze), vec3(1.0 / GAMMA));
	EMISSION = pow(light, vec3(1.0 / GAMMA));
	ALPHA = smoothstep(0.0, 1.0, opacity);
	ROUGHNESS = 0.08 + foam * 0.8;
	SPECULAR = sqrt(gloss * (1.0 - haze) / 8.0);
}
