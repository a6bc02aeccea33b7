// A disc that faces the viewer, at the near side of a ball in view space.
void main() {
  spot = corner;
  life = age;
  gl_Position = projection * vec4(ball.xyz + ball.w * vec3(corner, 0.5), 1.0);
}
