/* The water of shaders/water.py, which supplies its constants. `source` is the mirrored town. */

float foam(float nearness)
{
  float phase = fract(nearness * RINGS - given.seconds.x / RING_SECONDS);
  float ring = 1.0 - smoothstep(RING_WIDTH / 3.0, RING_WIDTH, abs(phase - 0.5));
  return ring * smoothstep(0.02, 1.0, nearness) * RING_STRENGTH + nearness * nearness * SHALLOWS;
}

void main()
{
  vec3 place = local / given.edge_length.x;
  float depth = abs(normalize(given.eye.xyz - local * given.eye.w).z);
  vec3 own = given.color.rgb * DEEPEN;
  vec4 sheen = sheen_and_haze(depth, given.sheen.rgb, given.haze.rgb);
  vec3 color = own * given.ambient.rgb * (1.0 - sheen.a) + sheen.rgb;

  float swell = sin(place.y * 2.6 + place.x * 1.7 + given.seconds.x) * 0.0006;
  vec2 uv = clip.xy / clip.w * 0.5 + 0.5 + vec2(swell, 0.0);
  vec2 blur = vec2(0.4, 0.6) / vec2(textureSize(source, 0));
  vec4 mirrored = 0.5 * (textureLod(source, uv + blur, 0.0) + textureLod(source, uv - blur, 0.0));
  float share = mix(LEVEL_REFLECTION, STEEP_REFLECTION, smoothstep(0.0, 0.6, depth)) * 1.4;
  vec3 tint = mix(own, vec3(1.0), MIRROR_TINT) * given.ambient.rgb;
  color = color * (1.0 - mirrored.a * share) + mirrored.rgb * tint * share;

  color = mix(color, given.ambient.rgb, foam(max(place.z, 0.0) / FOAM_RIM));
  /* By day some of Blender's own water shows through, with its shadows. */
  result = vec4(color, 1.0) * (1.0 - 0.45 * given.ambient.g * (1.0 - sheen.a));
  vec4 backdrop = vec4(given.deep.rgb * (1.0 - sheen.a) + sheen.rgb, 1.0);
  result = mix(result, backdrop, smoothstep(0.0, 1.0, -place.z / FOAM_RIM));
}
