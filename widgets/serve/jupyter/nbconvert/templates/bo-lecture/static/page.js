// The dashboard's page: light or dark, and reading or presenting.
// Presenting shows one demo at a time. `?present` turns it on, and `#name` picks the demo.
(() => {
  const { body } = document;
  const find = (selector) => document.querySelector(selector);
  const demos = () => [...document.querySelectorAll(".demo")];
  const nameOf = (demo) => [...demo.classList].find((name) => name.startsWith("demo-")).slice(5);
  const presenting = () => body.classList.contains("presenting");
  const cellOf = (demo) => demo.closest("[cell-index]");
  const acts = [...document.querySelectorAll(".page-act")];
  const STEPS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
  let wanted = location.hash.slice(1);
  let current = null;

  function setTheme(dark) {
    body.dataset.jpThemeLight = String(!dark);
    find(".page-theme").textContent = dark ? "Light" : "Dark";
  }

  function show(demo) {
    if (current) cellOf(current).classList.remove("current");
    current = demo;
    cellOf(demo).classList.add("current");
    demo.focus({ preventScroll: true });
    find(".page-place").textContent = `demo ${demos().indexOf(demo) + 1} of ${demos().length}`;
  }

  function go(demo) {
    wanted = nameOf(demo);
    history.replaceState(null, "", `?present#${wanted}`);
    show(demo);
  }

  // Demos reach the page one by one, so this runs until the wanted one has come.
  function settle() {
    const all = demos();
    const demo = all.find((each) => nameOf(each) === wanted) ?? all.at(wanted === "last" ? -1 : 0);
    if (presenting() && demo) show(demo);
  }

  function openAct(by) {
    const act = acts[acts.findIndex((link) => link.hasAttribute("aria-current")) + by];
    if (act) location.href = `${act.pathname}?present${by < 0 ? "#last" : ""}`;
  }

  function setPresenting(on) {
    if (on && location.pathname.endsWith("/index.ipynb")) return openAct(1);
    const inView = demos().find((demo) => demo.getBoundingClientRect().bottom > innerHeight / 3);
    body.classList.toggle("presenting", on);
    find(".page-mode").textContent = on ? "Read" : "Present";
    acts.forEach((link) => (link.search = on ? "?present" : ""));
    if (on && demos().length) go(inView ?? demos().at(-1));
    if (on) return;
    history.replaceState(null, "", location.pathname);
    current?.scrollIntoView({ block: "center" });
  }

  const step = (by) => current?.dispatchEvent(new CustomEvent("demo-step", { detail: by }));

  document.addEventListener("demo-leave", ({ target, detail: by }) => {
    if (!presenting()) return;
    // Quick presses can overrun a demo that has already been left.
    if (target !== current) return step(by);
    const next = demos()[demos().indexOf(current) + by];
    if (next) go(next);
    else openAct(by);
  });
  document.addEventListener("demo-ready", ({ target }) => {
    if (presenting() && target === current) target.focus({ preventScroll: true });
  });

  // Keys pressed inside a demo are the demo's, and do not get this far.
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input:not([type=checkbox]), select, textarea")) return;
    if (event.key === "p" || (event.key === "Escape" && presenting())) setPresenting(!presenting());
    else if (presenting() && STEPS[event.key] && !event.target.closest("[role=slider]")) {
      event.preventDefault();
      step(STEPS[event.key]);
    }
  });

  let known = 0;
  const everyDemo = document.getElementsByClassName("demo");
  new MutationObserver(() => {
    if (everyDemo.length !== known) settle();
    known = everyDemo.length;
  }).observe(body, { childList: true, subtree: true });
  addEventListener("hashchange", () => ((wanted = location.hash.slice(1)), settle()));

  find(".page-mode").onclick = () => setPresenting(!presenting());
  find(".page-theme").onclick = () => {
    const dark = body.dataset.jpThemeLight === "true";
    localStorage.setItem("bo-lecture-theme", dark ? "dark" : "light");
    setTheme(dark);
  };

  // On leaving, Voilà's page asks the server to end its kernel. The server refuses without this
  // cookie, which standalone Voilà never sets.
  if (!/\b_xsrf=/.test(document.cookie)) {
    document.cookie = `_xsrf=${crypto.randomUUID().replaceAll("-", "")}; path=/; samesite=lax`;
  }
  // A page that the Back button restores has lost its kernel.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  const query = new URLSearchParams(location.search);
  const theme = query.get("theme") ?? localStorage.getItem("bo-lecture-theme");
  setTheme(theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  if (query.has("present")) setPresenting(true);
})();
