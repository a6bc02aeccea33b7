/* The mirrored copy of a town: palette colors, a little darker away from the sun. */

void main()
{
  vec3 normal = normalize(cross(dFdx(local), dFdy(local)));
  normal *= sign(dot(normal, given.eye.xyz - local * given.eye.w));
  vec3 color = texelFetch(source, ivec2(fract(texel) * vec2(textureSize(source, 0))), 0).rgb;
  if (local.z < 0.0) {
    discard;
  }
  result = vec4(color * (0.8 + 0.2 * dot(normal, normalize(vec3(-0.5, -0.6, 0.6)))), 1.0);
}
