// The light starts at the viewer and goes round behind, so the lit part thins to a crescent.
void main() {
  float rim = dot(spot, spot);
  vec3 normal = vec3(spot, sqrt(max(1.0 - rim, 0.0)));
  float angle = 3.14159 * life * life;
  float light = dot(normal, vec3(-0.6 * sin(angle), 0.8 * sin(angle), cos(angle)));
  if (rim > 1.0 || light < 0.0) {
    discard;
  }
  float shine = smoothstep(0.42, 0.5, light + 0.45 * normal.y);
  result = vec4(mix(vec3(0.55, 0.56, 0.68), vec3(1.0, 0.97, 0.9), shine), 1.0);
}
