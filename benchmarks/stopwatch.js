// Records each input as the page receives it, and the end of each rendered frame in which
// `picture` changed. It treats every stack alike: it watches the DOM, and waits for images to load.
(picture, attribute) => {
  window.stopwatch?.stop();
  const inputs = [];
  const frames = [];
  const note = () => inputs.push(performance.now());
  const kinds = ["keydown", "pointermove", "pointerup"];
  kinds.forEach((kind) => addEventListener(kind, note, true));

  // A change resizes a probe. Its observer runs in the frame that renders the change, and a
  // message posted from there arrives once that frame is painted.
  const probe = document.body.appendChild(document.createElement("div"));
  probe.style = "position:fixed;top:0;width:1px;height:1px;contain:strict;visibility:hidden";
  let rendered = 1;
  const changed = () => (probe.style.width = `${3 - rendered}px`);
  const afterPaint = new MessageChannel();
  afterPaint.port1.onmessage = () => frames.push(performance.now());
  new ResizeObserver(([{ contentRect }]) => {
    rendered = contentRect.width;
    const loaded = [...picture.querySelectorAll("img")].every((image) => image.complete);
    if (loaded) afterPaint.port2.postMessage(0);
  }).observe(probe);
  const changes = new MutationObserver(changed);
  const everything = { subtree: true, attributes: true, childList: true };
  changes.observe(picture, attribute ? { attributeFilter: [attribute] } : everything);
  picture.addEventListener("load", changed, true);

  window.stopwatch = {
    stop() {
      changes.disconnect();
      kinds.forEach((kind) => removeEventListener(kind, note, true));
    },
    // One move a frame, as Chromium delivers a real mouse's. Playwright's own come more slowly.
    async swing(x, y, reach, duration) {
      const target = document.elementFromPoint(x, y);
      const began = performance.now();
      for (let moves = 1; performance.now() - began < duration; moves++) {
        await new Promise(requestAnimationFrame);
        const clientX = x + reach * (Math.abs(((moves + 30) % 40) - 20) / 10 - 1);
        const move = { clientX, clientY: y, buttons: 1, pointerId: 1, bubbles: true };
        target.dispatchEvent(new PointerEvent("pointermove", move));
        target.dispatchEvent(new MouseEvent("mousemove", move));
      }
    },
    // All since the last call, once frames have come and then stayed away for `quiet` ms.
    async collect(quiet, patience) {
      const began = performance.now();
      const busy = () =>
        performance.now() - began < patience &&
        (!frames.length || performance.now() - frames.at(-1) < quiet);
      while (busy()) await new Promise((resume) => setTimeout(resume, 15));
      return [inputs.splice(0), frames.splice(0)];
    },
    // The same for one input to a demo. Long work gets a moment and is then stopped, so that its
    // frames are not taken for the answer to the next input.
    async answer(quiet) {
      const seen = await this.collect(0, 3000);
      const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
      const buttons = picture.closest(".demo").querySelectorAll("button");
      const stop = () => [...buttons].find((b) => b.textContent === "Stop" && b.checkVisibility());
      await pause(quiet);
      for (let waited = 0; stop(); waited += 50) {
        if (waited === 300) stop().click();
        await pause(50);
      }
      await this.collect(0, 0);
      return seen;
    },
  };
}
