// Shows a shared buffer, a vertex a pixel, so that the host can check what GL sees in it.
uniform samplerBuffer vertices;
out vec4 color;

void main() { color = texelFetch(vertices, int(gl_FragCoord.x)); }
