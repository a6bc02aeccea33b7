/* The ray march of geometry/clouds/march.py, which explains it and supplies its constants. */

#define BASE given.layer.x
#define DROOP given.layer.y
#define CLEARING given.layer.z
#define FAR given.layer.w
#define EDGE given.medium.x
#define STRIDE given.medium.y
#define EXTINCTION given.medium.z

/* How deep a point lies in a cloud; in clear air, minus the distance to one. */
float cloud_depth(vec3 point)
{
  float spread = dot(point.xy, point.xy);
  float height = point.z + spread * DROOP + FLOOR - BASE;
  float inside = clamp(height, 0.0, THICKNESS);
  float shrunk = max(CLEARING - sqrt(spread), 0.0) * CLEARING_SLOPE;
  vec3 voxel = vec3(fract(point.xy / TILE) * TILE, inside) * VOXELS_PER_UNIT + 0.5;
  vec3 voxels = vec3(TILE, TILE, THICKNESS) * VOXELS_PER_UNIT + 1.0;
  return textureLod(volume, voxel / voxels, 0.0).r - shrunk - abs(height - inside);
}

/* The share of a sun's light that reaches a point, by Beer's law. */
float sunlight(vec3 point, vec3 sun)
{
  float crossed = 0.0;
  float stride = SUN_STEP;
  for (int i = 0; i < int(SUN_STEPS); i++) {
    float depth = cloud_depth(point + sun * (2.0 * stride - SUN_STEP));
    crossed += clamp((depth + SUN_STEP) * SUN_RAMP, 0.0, 1.0) * stride;
    stride *= 2.0;
  }
  return exp(-SUN_EXTINCTION * crossed);
}

/* How far a ray goes before it is this high in the volume. */
float distance_to_height(float up, float flatness, float height)
{
  float climb = max(BASE - FLOOR + height, 1e-4);
  return 2.0 * climb / (up + sqrt(up * up + 4.0 * DROOP * climb * flatness * flatness));
}

vec4 march(vec3 ray)
{
  float flatness = max(length(ray.xy), 1e-4);
  vec3 right = vec3(ray.y, -ray.x, 0.0) / flatness;
  vec3 up = vec3(0.0, 0.0, 1.0);
  vec3 left_sun = normalize(up * SUN_RISE - right - ray * SUN_LEAN);
  vec3 right_sun = normalize(up * SUN_RISE + right - ray * SUN_LEAN);
  vec3 top_sun = normalize(up - ray * SUN_LEAN);

  float at = max(distance_to_height(ray.z, flatness, 0.0), (CLEARING - CLEARING_RIM) / flatness);
  float end = min(distance_to_height(ray.z, flatness, THICKNESS), FAR);
  vec4 seen = vec4(0.0);
  for (int i = 0; i < int(MOST_STEPS) && at < end && seen.a < 1.0 - OPAQUE; i++) {
    vec3 point = ray * at;
    float depth = cloud_depth(point);
    if (depth > -EDGE) {
      float density = min(depth / EDGE + 1.0, 1.0);
      float absorbed = (1.0 - seen.a) * (1.0 - exp(-density * EXTINCTION * STRIDE));
      vec3 light = vec3(
          sunlight(point, left_sun), sunlight(point, right_sun), sunlight(point, top_sun));
      light = mix(light, vec3(DISTANT_LIGHT), at * at / (FAR * FAR));
      seen += vec4(light, 1.0) * absorbed;
    }
    at += max(-depth - EDGE, 0.0) + STRIDE;
  }
  return seen / max(seen.a, 1.0 - OPAQUE);
}

vec3 panorama_ray()
{
  float around = (uv.x - 0.5) * radians(360.0);
  return vec3(vec2(cos(around), sin(around)) * sqrt(1.0 - uv.y * uv.y), uv.y);
}

void main()
{
  vec3 view = given.corner.xyz + given.across.xyz * uv.x + given.upward.xyz * uv.y;
  vec3 ray = given.is_panorama.x > 0.5 ? panorama_ray() : normalize(view);
  result = vec4(0.0);
  if (ray.z > 0.0) {
    result = march(ray);
  }
}
