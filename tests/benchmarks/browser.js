// The page's side of `browser.py`. Each time runs from an input event to the end of the first frame
// that holds its result.
window.timed = (() => {
  const frame = () => new Promise(requestAnimationFrame);

  function* within(root, selector) {
    yield* root.querySelectorAll(selector);
    for (const node of root.querySelectorAll("*")) if (node.shadowRoot) yield* within(node.shadowRoot, selector);
  }
  const first = (root, selector) => within(root, selector).next().value;

  async function until(act, holds, limit) {
    const start = performance.now();
    act();
    while (!holds()) {
      if (performance.now() - start > limit) return null;
      await frame();
    }
    await new Promise((done) => setTimeout(done));
    return performance.now() - start;
  }

  // A click, or else an entry. One in a form is sent, as by Enter.
  function use(control, value) {
    if (value === null) return control.click();
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(control, value);
    control.dispatchEvent(new Event("input", {bubbles: true}));
    if (control.getRootNode() !== document) control.form?.requestSubmit();
  }

  function change([control, figure, value]) {
    const before = figure.textContent;
    return until(() => use(control, value), () => figure.textContent !== before, 5000);
  }

  // A new place in every frame. Gives the wait after the last, and the share of frames that moved.
  async function drag([slider, figure, places, last]) {
    let moved = 0;
    for (const place of places.slice(0, -1)) {
      const before = figure.textContent;
      use(slider, place);
      await frame();
      moved += figure.textContent !== before;
    }
    return [await until(() => use(slider, places.at(-1)), () => figure.textContent === last, 5000), moved / (places.length - 1)];
  }

  const holds = (box, node) => node && (node === box || holds(box, node.parentNode ?? node.host));
  const isPlotted = (box) => [...Bokeh.index.all_views()].some((view) => view.canvas_view && view.has_finished() && holds(box, view.el));

  // Until its text is there, and every chart in the window is drawn.
  function open([button, selector]) {
    const isDrawn = () => {
      const panel = button.ariaCurrent === "page" && button.getRootNode().querySelector("main > div:not(.top, [hidden])");
      if (!panel || !first(panel, selector)) return false;
      return [...within(panel, "div.curves, div.figure")].filter((box) => box.getBoundingClientRect().top < innerHeight).every(isPlotted);
    };
    return until(() => button.click(), isDrawn, 60000);
  }

  // From a scroll that brings a chart to the top of the window.
  function scroll(box) {
    const boxes = [...box.getRootNode().querySelectorAll("div.curves")];
    const inSight = (own) => own.getBoundingClientRect().top < innerHeight;
    return until(() => box.scrollIntoView(), () => boxes.filter(inSight).every(isPlotted), 60000);
  }

  // Until the file is handed to the browser.
  function download(button) {
    const {createObjectURL} = URL;
    let isMade = false;
    URL.createObjectURL = (file) => {
      [isMade, URL.createObjectURL] = [true, createObjectURL];
      return createObjectURL(file);
    };
    return until(() => button.click(), () => isMade, 60000);
  }

  return {has: (selector) => Boolean(first(document, selector)), change, drag, open, scroll, download};
})();
