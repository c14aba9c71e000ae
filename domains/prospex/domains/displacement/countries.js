// Each kind has a shape of its own, so colour is not needed. They are the threshold view's shapes.
const MARKS = {caught: "M1 1h8v8h-8z", missed: "M1.5 1.5l7 7m0 -7l-7 7", false_alarm: "M2 2h6v6h-6z"};
const mark = (kind) => el("svg.mark", {viewBox: "0 0 10 10", "aria-hidden": "true"}, kind in MARKS && el("path", {d: MARKS[kind]}));

function chart({title, keys, years}) {
  const bar = ([text, parts]) => el("div.column", el("span", text),
    parts.toReversed().map(([kind, height]) => height > 0 && el(`i.${kind}`, {style: {"--height": height}})));
  return [
    el("h3", title),
    el("ul.plain.row.keys", Object.entries(keys).map(([kind, name]) => el("li", el(`i.${kind}`), name))),
    el("div.years", years.map(({year, bars, label}) =>
      el("div.year", {role: "img", "aria-label": label, title: label}, el("div.pair", bars.map(bar)), el("span", year))))];
}

// The roles are spelt out, as a table that is laid out as a grid may lose them.
function grid({words, years}, lines) {
  const cell = (shown) => {
    if (!shown) return el("td", {role: "cell"}, el("span.spoken", words.no_match));
    const [kind, said, happened, text] = shown;
    return el(`td.${kind}`, {role: "cell", title: text}, el("span.spoken", text),
      el("div", {"aria-hidden": "true"}, mark(kind), el("b", said), el("span", happened)));
  };
  return el("table", {role: "table", "aria-label": words.heading, style: {"--years": years.length}},
    el("thead", {role: "rowgroup"}, el("tr", {role: "row"},
      [words.country, ...years].map((text) => el("th", {role: "columnheader", scope: "col"}, text)))),
    el("tbody", {role: "rowgroup"}, lines.map(([country, cells]) =>
      el("tr", {role: "row"}, el("th", {role: "rowheader", scope: "row"}, country), cells.map(cell)))));
}

function save({file, content}) {
  const link = el("a", {download: file, href: URL.createObjectURL(new Blob([content]))});
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export function render({model}) {
  const fixed = JSON.parse(model.fixed), {words} = fixed;
  const search = el("input", {type: "search", placeholder: words.search_example, oninput: () => model.send_msg(["search", search.value])});
  const order = el("select", {onchange: () => sendControl(model, ["order", order.value])}, fixed.orders.map(([value, text]) => el("option", {value}, text)));
  const download = el("button.button", {onclick: () => model.send_msg(["download"])}, words.download);
  const more = el("button.button.more", {onclick: () => model.send_msg(["more"])});
  const group = el("p.soft"), summary = el("p.summary", {role: "status"}), body = el("div.stack");

  function draw(state) {
    if (!search.matches(":focus")) search.value = state.search; // an answer may lag behind the typing
    order.value = state.order;
    setText(group, state.group);
    setText(summary, state.summary);
    setText(more, state.more ?? "");
    more.hidden = !state.more;
    body.hidden = download.hidden = !state.lines;
    if (!state.lines) return;
    body.replaceChildren(el("p.soft", {hidden: !state.rule}, state.rule), ...chart(state.chart),
      el("p.soft", words.cells),
      el("ul.plain.row.keys", Object.keys(MARKS).map((kind) => el("li", el(`span.${kind}`, mark(kind)), words[kind]))),
      grid(fixed, state.lines));
  }
  follow(model, draw);
  model.on("msg:custom", (message) => save(JSON.parse(message)));

  return el("section.card.stack", el("div", el("h2", words.heading), group),
    el("div.row.controls", el("label", el("span.soft", words.search), search), el("label", el("span.soft", words.order), order), download),
    summary, body, more);
}
