uniform float line_pixels;
noperspective in float pixels_across;
out vec4 color;

void main() { color = vec4(0.72, 0.78, 0.86, 0.6 * clamp(0.6 * line_pixels + 0.5 - abs(pixels_across), 0.0, 1.0)); }
