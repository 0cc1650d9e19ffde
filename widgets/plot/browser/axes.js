// A panel's frame: the plot area, its scales between data and pixels, and its ticks and titles.

export function scale({ low, high, log }, start, end) {
  const warp = log ? (value) => Math.log(Math.max(value, 1e-40)) : (value) => value;
  const origin = warp(low);
  const slope = (end - start) / (warp(high) - origin);
  const toPixel = (value) => Math.min(Math.max(start + (warp(value) - origin) * slope, -1e5), 1e5);
  toPixel.invert = (pixel) => {
    const warped = origin + (pixel - start) / slope;
    return Math.min(Math.max(log ? Math.exp(warped) : warped, low), high);
  };
  toPixel.between = (a, b, share) => (log ? a ** (1 - share) * b ** share : a + (b - a) * share);
  return toPixel;
}

// `gutter` is the room left of the area. It is the same for a whole column, so that panels align.
export function plotArea(panel, box, size, gutter) {
  const top = 0.55 * size;
  const right = 0.9 * size;
  const bottom = (panel.x.title ? 2.75 : 0.55) * size;
  let width = Math.max(box.width - gutter - right, 1);
  let height = Math.max(box.height - top - bottom, 1);
  if (panel.square) width = height = Math.min(width, height);
  const left = gutter + (box.width - gutter - right - width) / 2;
  return {
    left: Math.round(left),
    top: Math.round(top),
    width: Math.round(width),
    height: Math.round(height),
  };
}

export function axesDrawing(panel, { width, height }, x, y, size, gutter, measure) {
  const widths = panel.x.ticks.map(([, text]) => measure(text));
  // Any number can be left out, but a name cannot be guessed, so names may stand closer.
  const named = panel.x.ticks.some(([, text]) => /^\p{L}/u.test(text));
  const pairs = widths.slice(1).map((width, i) => (width + widths[i]) / 2);
  const room = named ? Math.max(0, ...pairs) + 0.15 * size : Math.max(0, ...widths) + 0.6 * size;
  const xTicks = thinned(panel.x.ticks, x, room);
  const yTicks = thinned(panel.y.ticks, y, 1.35 * size);
  const crisp = (pixel) => Math.round(pixel) + 0.5;
  const raised = (pixel) => Math.min(pixel, height - 0.25 * size); // clear of the x axis's first
  const words = (text, x, y, anchor, transform = "") => ({ text, x, y, "text-anchor": anchor, transform });
  const texts = [
    ...xTicks.map(([value, text]) => words(text, x(value), height + 0.85 * size, "middle")),
    ...yTicks.map(([value, text]) => words(text, -0.45 * size, raised(y(value)), "end")),
    words(panel.x.title, width / 2, height + 2.05 * size, "middle"),
    words(panel.y.title, -height / 2, 0.7 * size - gutter, "middle", "rotate(-90)"),
  ];
  const grid = [
    ...xTicks.map(([value]) => `M${crisp(x(value))} 0V${height}`),
    ...yTicks.map(([value]) => `M0 ${crisp(y(value))}H${width}`),
  ];
  const [upright, level] = [panel.y, panel.x].map((axis) => axis.title || axis.ticks.length);
  const spine = `${upright ? `M0.5 0V${height}` : ""}${level ? `M0 ${height + 0.5}H${width}` : ""}`;
  return { texts: texts.filter(({ text }) => text), grid: grid.join(""), spine };
}

// Every nth tick, with n just large enough for their labels; 0 (or 1, on a log axis) stays.
function thinned(ticks, toPixel, room) {
  const gaps = ticks.slice(1).map(([value], i) => Math.abs(toPixel(value) - toPixel(ticks[i][0])));
  const stride = Math.max(Math.ceil(room / Math.min(...gaps)), 1);
  const kept = Math.max(ticks.findIndex(([value]) => value === 0 || value === 1), 0);
  return ticks.filter((_, i) => (i - kept) % stride === 0);
}
