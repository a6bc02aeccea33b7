/* One triangle that covers the target, just in front of the far plane. */

void main()
{
  uv = place;
  gl_Position = vec4(place * 2.0 - 1.0, 0.9999998, 1.0);
}
