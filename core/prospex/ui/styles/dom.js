const SVG_TAGS = new Set(["svg", "path", "circle"]);

// el("p.soft", {title: "x"}, "text", child). Strings become text nodes, never markup.
function el(tag, ...parts) {
  const [name, ...classes] = tag.split(".");
  const node = SVG_TAGS.has(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  node.classList.add(...classes);
  for (const part of parts.flat()) {
    if (part === null || part === undefined || part === false) continue;
    if (part instanceof Node || typeof part !== "object") node.append(part);
    else for (const [key, value] of Object.entries(part)) {
      if (key.startsWith("on")) node[key] = value;
      else if (key === "style") for (const rule of Object.entries(value)) node.style.setProperty(...rule);
      else if (value !== false && value !== null) node.setAttribute(key, value === true ? "" : value);
    }
  }
  return node;
}

const share = (value) => `${100 * value}%`;

// Writing the same text again, or a new text node, would make the browser lay out more than it must.
function setText(node, text) {
  const only = node.firstChild;
  if (only?.nodeType !== Node.TEXT_NODE || only.nextSibling || !text) node.textContent = text;
  else if (only.data !== text) only.data = text;
}

// A table that scrolls, by keyboard too, where it does not fit.
function table(label, headers, rows) {
  return el("div.wide", {tabindex: "0", role: "group", "aria-label": label}, el("table",
    el("thead", el("tr", headers.map((header) => el("th", {scope: "col"}, header)))),
    el("tbody", rows.map(([first, ...rest]) =>
      el("tr", el("th", {scope: "row"}, first), rest.map((cell) => el("td", cell)))))));
}

// What a first visit does not need starts folded. The browser remembers what its reader has opened.
function memory(name) {
  const key = `prospex-open-${name}`;
  const use = (action) => {
    try {
      return action(localStorage);
    } catch { // a browser may refuse all storage
      return false;
    }
  };
  return {
    isOpen: use((storage) => storage.getItem(key) === "true"),
    keep: (isOpen) => use((storage) => storage.setItem(key, isOpen)),
  };
}

function fold(name, summary, ...parts) {
  const {isOpen, keep} = memory(name);
  const node = el("details", {open: isOpen}, el("summary", {onclick: () => { keep(!node.open); }}, summary), ...parts);
  return node;
}

const controlsSent = new WeakMap();

// As `model.send_msg`, for a control that shows its new value at once, such as a radio button. Until
// Python has handled it `follow` draws nothing, as an earlier answer would put the old value back.
function sendControl(model, message) {
  controlsSent.set(model, Math.max(controlsSent.get(model) ?? 0, model.handled) + 1);
  model.send_msg({number: controlsSent.get(model), message});
}

// Draws now and after every change, with the state that Python worked out.
function follow(model, draw) {
  const redraw = () => controlsSent.get(model) > model.handled || draw(JSON.parse(model.state));
  model.on(["state", "handled"], redraw);
  redraw();
}
