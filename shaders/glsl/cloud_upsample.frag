/* Blurs a little while it enlarges: four filtered taps, each half a source pixel off. */

void main()
{
  vec2 shift = given.pixel.xy * 0.5;
  vec2 crosswise = vec2(shift.x, -shift.y);
  result = 0.25 * (textureLod(source, uv + shift, 0.0) + textureLod(source, uv - shift, 0.0) +
                   textureLod(source, uv + crosswise, 0.0) +
                   textureLod(source, uv - crosswise, 0.0));
}
