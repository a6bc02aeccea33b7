// Stonewright's sky: a gradient with haze, the sun or the moon, stars and clouds.
shader_type sky;

uniform vec3 zenith : source_color;
uniform vec3 horizon : source_color;
uniform vec3 haze : source_color;
uniform vec3 sheen : source_color;
uniform vec3 deep : source_color;
uniform vec3 ambient : source_color;
uniform vec3 cloud : source_color;
uniform vec3 cloud_shade : source_color;
uniform vec3 sun_color : source_color;
uniform float sun_strength;
uniform float night : hint_range(0.0, 1.0);
uniform float cloud_blur : hint_range(0.01, 0.5);
// The light from the left, the right and above, times the opacity, which is the alpha.
uniform sampler2D clouds : hint_default_transparent, filter_linear;
uniform bool has_image;
uniform sampler2D image : source_color, filter_linear, repeat_disable;

// The Compatibility renderer gives and takes colors in sRGB.
vec3 linear(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
#else
	return color;
#endif
}

vec3 for_renderer(vec3 light) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
#else
	return light;
#endif
}

vec3 gradient(float height) {
	return mix(linear(horizon), linear(zenith), smoothstep($GRADIENT_FOOT, $ZENITH_HEIGHT, height));
}

float stars(vec3 view) {
	vec3 place = view * $STARS_ACROSS;
	vec3 cell = floor(place);
	vec3 random = fract(sin(cell * 12.9 + cell.yzx * 78.2 + cell.zxy * 37.7) * 4375.85);
	float away = distance(place, cell + 0.1 + random * 0.8) / (fract(random.x * 91.0) * 0.07 + 0.025);
	return (1.0 - smoothstep(0.3, 1.0, away)) * smoothstep(0.6, 1.0, night);
}

vec3 with_clouds(vec3 behind, vec3 view, vec3 sun) {
	vec2 place = vec2(atan(-view.z, view.x) / TAU + 0.5, clamp(view.y, 0.01, 0.99));
	vec4 texel = textureLod(clouds, place, 0.0);
	vec3 light = texel.rgb / max(texel.a, 0.01);
	float side = dot(sun, normalize(cross(view, vec3(0.0, 1.0, 0.0001)))) * $SIDE_LIGHT;
	float lit = mix(light.b, side > 0.0 ? light.g : light.r, abs(side));
	vec3 color = mix(linear(cloud_shade), linear(cloud), smoothstep($SHADED, $SUNLIT, lit));
	return mix(behind, color, smoothstep(0.5 - cloud_blur, 0.5 + cloud_blur, texel.a));
}

vec3 above(vec3 view, vec3 sun) {
	vec3 color = gradient(view.y);
	if (has_image) {
		float across = abs(mod(atan(view.x, -view.z) * 2.0 / PI + 1.5, 2.0) - 1.0);
		vec2 place = vec2(across, asin(view.y) * 2.0 / PI);
		color = linear(textureLod(image, place, 0.0).rgb) * linear(ambient);
	}
	float nearness = max(dot(view, sun), 0.0);
	float disc = smoothstep($DISC_RIM, $DISC_CORE, nearness) * $DISC_STRENGTH;
	float glow = pow(nearness, $GLOW_POWER) * $GLOW_STRENGTH;
	color += linear(sun_color) * sun_strength * (disc + glow) + stars(view);
	return mix(linear(haze), with_clouds(color, view, sun), smoothstep(0.0, $HAZE_HEIGHT, view.y));
}

vec3 below(float depth) {
	vec3 sea = mix(linear(sheen), linear(deep), 0.5 + 0.5 * smoothstep(0.0, $CLEAR_DEPTH, depth));
	return mix(sea, linear(haze), exp(-depth / $HAZE_DEPTH));
}

void sky() {
	vec3 sun = LIGHT0_ENABLED ? LIGHT0_DIRECTION : vec3(0.0, -1.0, 0.0);
	COLOR = for_renderer(EYEDIR.y > 0.0 ? above(EYEDIR, sun) : below(-EYEDIR.y));
}
