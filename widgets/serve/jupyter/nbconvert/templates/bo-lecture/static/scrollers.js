// A formula or table that is too wide scrolls sideways, and so must be reachable by keyboard.
(() => {
  const WIDE = '.jp-MarkdownOutput :is(table, pre, mjx-container[display="true"])';
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  // Formulas are typeset some time after the page has loaded.
  const kinds = ["table", "mjx-container"].map((tag) => document.getElementsByTagName(tag));
  let known = 0;
  setInterval(() => {
    const count = kinds[0].length + kinds[1].length;
    if (count !== known) lecture.findAll(WIDE).forEach((each) => sizes.observe(each));
    known = count;
  }, 250);
})();
