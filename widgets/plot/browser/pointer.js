// Mouse, pen and touch on a panel, reported as gestures in data coordinates.

import { clamp, ink, set, sync } from "./dom.js";
import { readings } from "./hover.js";

const DOUBLE_TAP_MS = 450;

// What can be picked up in a panel: its interactive points, and each draggable rule.
export function handles({ marks }) {
  return marks.flatMap((mark) => {
    if (mark.kind === "Dots" && (mark.click || mark.drag || mark.remove)) {
      return mark.shown.map((index) => ({ mark, index, px: mark.px[index], py: mark.py[index] }));
    }
    if (mark.kind !== "Path" || !mark.drag) return [];
    const middle = mark.px.length >> 1;
    const level = mark.py[0] === mark.py.at(-1);
    return [{ mark, index: 0, px: mark.px[middle], py: mark.py[middle], rule: level ? "ns" : "ew" }];
  });
}

export const gesture = (view, kind, target, { px, py, index = -1 }, more = {}) => ({
  type: "gesture",
  kind,
  target,
  index,
  x: view.x.invert(px),
  y: view.y.invert(py),
  ...more,
});

export function listenToPointer(view, tooltip, send) {
  const { body } = view;
  let press = null;
  let lastTap = {};

  const locate = ({ clientX, clientY }) => {
    const { left, top } = view.plot.getBoundingClientRect();
    const [px, py] = [clientX - left, clientY - top];
    return { px, py, inside: px >= 0 && px <= view.area.width && py >= 0 && py <= view.area.height };
  };

  const nearest = ({ px, py }, touch) => {
    let best = null;
    let reach = (touch ? 22 : 13) * view.unit;
    for (const handle of handles(view)) {
      const [dx, dy] = [Math.abs(handle.px - px), Math.abs(handle.py - py)];
      // A point on a rule is picked before the rule.
      const distance = handle.rule ? (handle.rule === "ns" ? dy : dx) + 7 : Math.hypot(dx, dy);
      if (distance <= reach) [best, reach] = [handle, distance];
    }
    return best;
  };

  const drag = (at, done) => {
    const { handle, from, target, id } = press;
    // The handle keeps its offset from the pointer, so it does not jump when picked up.
    const to = handle
      ? { px: handle.px + at.px - from.px, py: handle.py + at.py - from.py, index: handle.index }
      : at;
    send(gesture(view, "drag", target, to, { id, done }));
  };

  const tap = ({ handle, from }, time) => {
    if (!handle || handle.rule) {
      if (view.panel.click && from.inside) send(gesture(view, "click", view.panel.click, from));
      return;
    }
    const { click, remove } = handle.mark;
    const id = `${remove} ${handle.index}`;
    const again = lastTap.id === id && time - lastTap.time < DOUBLE_TAP_MS;
    lastTap = again ? {} : { id, time };
    if (click) send(gesture(view, "click", click, handle));
    else if (again && remove) send(gesture(view, "remove", remove, handle));
  };

  const hover = (at, event) => {
    const handle = nearest(at);
    const { click, drag } = view.panel;
    const background = !at.inside ? "" : click ? "crosshair" : drag ? "ew-resize" : "";
    const grip = handle?.rule ? `${handle.rule}-resize` : handle?.mark.drag ? "grab" : "pointer";
    body.style.cursor = handle ? grip : background;
    const rows = at.inside && event.pointerType !== "touch" ? readings(view, at.px, at.py) : [];
    tooltip.hidden = !rows.length;
    if (!rows.length) return;
    sync(tooltip, "div", rows, (row, [color, text]) => set(row, { text, style: `--ink:${ink(color)}` }));
    const room = tooltip.parentNode.getBoundingClientRect();
    const [x, y] = [event.clientX - room.left, event.clientY - room.top];
    const left = x + 18 + tooltip.offsetWidth < room.width ? x + 18 : x - 18 - tooltip.offsetWidth;
    const top = clamp(y + 14, 0, room.height - tooltip.offsetHeight);
    tooltip.style.translate = `${Math.max(left, 0)}px ${top}px`;
  };

  body.addEventListener("pointerdown", (event) => {
    if (event.button || press) return;
    const from = locate(event);
    const handle = nearest(from, event.pointerType === "touch");
    const target = handle ? handle.mark.drag : from.inside && view.panel.drag;
    press = { from, handle, target, id: event.timeStamp, pointer: event.pointerId, moving: false };
    body.setPointerCapture(event.pointerId);
    tooltip.hidden = true;
    press.moving = Boolean(!handle && target && !view.panel.click);
    if (press.moving) drag(from, false);
  });

  body.addEventListener("pointermove", (event) => {
    const at = locate(event);
    if (!press) return hover(at, event);
    if (event.pointerId !== press.pointer) return;
    press.moving ||= Math.hypot(at.px - press.from.px, at.py - press.from.py) > 3;
    press.at = at;
    if (press.moving && press.target) drag(at, false);
  });

  for (const type of ["pointerup", "pointercancel"]) {
    body.addEventListener(type, (event) => {
      if (event.pointerId !== press?.pointer) return;
      if (press.moving && press.target) drag(press.at ?? press.from, true);
      else if (type === "pointerup" && !(press.moving && press.handle)) tap(press, event.timeStamp);
      press = null;
    });
  }

  body.addEventListener("pointerleave", () => (tooltip.hidden = true));
  // A finger on a handle drags it; anywhere else it may scroll the page.
  const holdPage = (event) => press?.handle && event.preventDefault();
  body.addEventListener("touchstart", holdPage, { passive: false });
}
