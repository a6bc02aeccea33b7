/* The debug view: one pass, pixel for pixel. Red, green and blue are the three suns' light. */

void main()
{
  vec2 size = vec2(textureSize(source, 0));
  vec4 seen = texelFetch(source, ivec2(min(uv * size, size - 1.0)), 0);
  result = vec4(seen.rgb * 0.9 + seen.a * 0.1, 1.0);
}
