/* A town's mesh, on its way from the town's own space to the screen. */

void main()
{
  local = place;
  texel = paint;
  clip = given.x_axis * place.x + given.y_axis * place.y + given.z_axis * place.z + given.origin;
  gl_Position = clip;
}
