// What would be slow as SVG: heat maps and dense scatters.

export function paintRaster(canvas, { values, columns, crisp, limits: [low, high], light, dark }) {
  const table = document.body.dataset.jpThemeLight === "false" ? dark : light;
  const rows = values.length / columns;
  if (canvas.width !== columns || canvas.height !== rows) {
    Object.assign(canvas, { width: columns, height: rows });
  }
  canvas.style.imageRendering = crisp ? "pixelated" : "auto";
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  const perValue = table.length / (high - low);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const level = Math.floor((values[row * columns + column] - low) * perValue);
      const color = table[Math.min(Math.max(level, 0), table.length - 1)];
      pixels[(rows - 1 - row) * columns + column] = 0xff000000 | color;
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// Round markers only. Each is stamped from one sprite, which is far quicker than filling arcs.
export function paintScatter(canvas, marks, { width, height }, unit) {
  const ratio = devicePixelRatio;
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  const style = getComputedStyle(canvas);
  for (const { px, py, size, shown, color, hollow, opacity } of marks) {
    const stamp = sprite(style.getPropertyValue(`--bo-${color}`), hollow);
    context.globalAlpha = opacity;
    for (const i of shown) {
      const r = size[i] * unit;
      context.drawImage(stamp, px[i] - r, py[i] - r, 2 * r, 2 * r);
    }
  }
}

const sprites = new Map();

function sprite(color, hollow) {
  const key = color + hollow;
  if (!sprites.has(key)) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 24, height: 24 });
    const context = canvas.getContext("2d");
    Object.assign(context, { fillStyle: color, strokeStyle: color, lineWidth: 5 });
    context.arc(12, 12, hollow ? 9 : 11.5, 0, 2 * Math.PI);
    context[hollow ? "stroke" : "fill"]();
    sprites.set(key, canvas);
  }
  return sprites.get(key);
}
