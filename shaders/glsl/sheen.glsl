/* The sheen and haze that lie over water, when one looks down at it by `depth`. Premultiplied. */
vec4 sheen_and_haze(float depth, vec3 sheen, vec3 haze)
{
  float slant = (1.0 - smoothstep(0.0, CLEAR_DEPTH, depth)) * MOST_SHEEN;
  return mix(vec4(sheen, 1.0) * slant, vec4(haze, 1.0), exp(-depth / HAZE_DEPTH));
}
