// Marks as SVG path attributes. Positions are in pixels; `unit` is the text size over 14 px.

const tenth = (value) => Math.round(value * 10) / 10;

export function pathLook(mark, unit, color) {
  const width = mark.width * unit;
  return {
    fill: mark.fill ? color(mark.color) : "none",
    "fill-opacity": mark.fill,
    stroke: width ? color(mark.color) : "none",
    "stroke-width": width,
    "stroke-opacity": mark.opacity,
    "stroke-dasharray": mark.dash.map((length) => length * width).join(" ") || "none",
  };
}

export function dotsLook(mark, unit, color) {
  return {
    fill: mark.hollow ? "none" : color(mark.color),
    stroke: color(mark.hollow ? mark.color : "paper"),
    "stroke-width": (mark.hollow ? 1.7 : mark.opacity < 1 ? 0 : 0.8) * unit,
    "fill-opacity": mark.opacity,
    "stroke-opacity": mark.opacity,
  };
}

export function pathOutline({ px, py, columns, closed, arrow }, unit) {
  let d = "";
  for (let i = 0; i < px.length; i++) {
    d += `${i % columns ? "L" : "M"}${tenth(px[i])} ${tenth(py[i])}`;
    if ((i + 1) % columns) continue;
    if (closed) d += "Z";
    if (arrow) d += arrowHead(px[i], py[i], px[i] - px[i - 1], py[i] - py[i - 1], unit);
  }
  return d;
}

function arrowHead(x, y, dx, dy, unit) {
  const length = Math.min(8 * unit, Math.hypot(dx, dy));
  const barb = (turn) => {
    const angle = Math.atan2(dy, dx) + turn;
    return `${x - length * Math.cos(angle)} ${y - length * Math.sin(angle)}`;
  };
  return `M${barb(0.45)}L${x} ${y}L${barb(-0.45)}`;
}

export function marker(shape, x, y, radius) {
  if (shape.length) {
    return `M${shape.map(([a, b]) => `${tenth(x + a * radius)} ${tenth(y - b * radius)}`).join("L")}Z`;
  }
  const r = tenth(radius);
  return `M${tenth(x - r)} ${tenth(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

export function dotsOutline({ px, py, size, shape, shown }, unit) {
  let d = "";
  for (const i of shown) d += marker(shape, px[i], py[i], size[i] * unit);
  return d;
}
