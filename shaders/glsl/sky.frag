/* The sky of shaders/sky.py, which supplies its constants, with premultiplied alpha. */

vec3 cloud_color(vec3 view, vec3 light)
{
  vec3 right = normalize(vec3(view.y, -view.x, 0.0) + 1e-6);
  float side = dot(given.sun.xyz, right) * SIDE_LIGHT;
  float lit = mix(light.b, side > 0.0 ? light.g : light.r, abs(side));
  /* Henyey and Greenstein's phase function: most light goes on the way it came. */
  float g = FORWARD_SCATTER;
  float phase = (1.0 - g * g) * pow(1.0 + g * g - 2.0 * g * dot(view, given.sun.xyz), -1.5);
  vec3 lining = given.sunlight.rgb * phase * lit * SILVER_LINING;
  return mix(given.cloud_shade.rgb, given.cloud.rgb, smoothstep(SHADED, SUNLIT, lit)) + lining;
}

/* One star in each cell of a lattice, of which the sky cuts a few. */
float stars(vec3 view)
{
  vec3 cell = floor(view * STARS_ACROSS);
  vec3 random = fract(sin(vec3(dot(cell, vec3(12.9, 78.2, 37.7))) + vec3(0.0, 1.0, 2.0)) * 437.5);
  float apart = distance(view * STARS_ACROSS, cell + random * 0.8 + 0.1);
  return (1.0 - smoothstep(0.02, 0.08, apart)) * smoothstep(0.6, 1.0, given.night.x);
}

vec3 clear_sky(vec3 view)
{
  float nearness = max(dot(view, given.sun.xyz), 1e-4);
  float sun = smoothstep(DISC_RIM, DISC_CORE, nearness) * DISC_STRENGTH +
              pow(nearness, GLOW_POWER) * GLOW_STRENGTH;
  float rise = smoothstep(GRADIENT_FOOT, ZENITH_HEIGHT, view.z);
  return mix(given.horizon.rgb, given.zenith.rgb, rise) + given.sunlight.rgb * sun + stars(view);
}

void main()
{
  vec3 view = normalize(given.corner.xyz + given.across.xyz * uv.x + given.upward.xyz * uv.y);
  vec4 seen = textureLod(source, uv, 0.0);
  float blur = mix(CRISPEST_EDGE, 0.5, given.softness.x);
  float cover = smoothstep(0.5 - blur, 0.5 + blur, seen.a);
  vec3 sky = mix(clear_sky(view), cloud_color(view, seen.rgb / max(seen.a, 0.01)), cover);

  float from_edge = abs(seen.a - 0.5) / max(fwidth(seen.a), 1e-4);
  sky = mix(sky, sky * given.ink.rgb, given.ink.a * max(1.0 - from_edge, 0.0));
  sky = mix(given.haze.rgb, min(sky, 1.0), smoothstep(0.0, HAZE_HEIGHT, view.z));
  result = view.z > 0.0 ? vec4(sky, 1.0) : sheen_and_haze(-view.z, given.sheen.rgb, given.haze.rgb);
}
