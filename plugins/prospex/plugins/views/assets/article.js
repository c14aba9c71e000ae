// Draws a page of sections. Each has a title and any of: controls, alarms, subjects, text, cautions, findings,
// a table, dots, a note, a calibration chart, a matrix, charts, items and groups.
// A folded one shows only its title at first, and one that was just asked for is brought into sight.

// Each cell asks who its cases are.
function matrix(model, title, {headers, rows}) {
  const cell = ({text, label, asks, shade, right}) => el(right ? "button.cell.right" : "button.cell",
    {"aria-label": label, style: {"--shade": shade}, onclick: () => model.send_msg(["who", asks])}, text);
  return el("div.matrix", table(title, headers, rows.map(([label, ...cells]) => [label, ...cells.map(cell)])));
}

function panel([title, reference, dots]) {
  const axis = (places, note) => el(places ? "span.axis.drawn" : "span.axis",
    places && {style: Object.fromEntries(["--at", "--low", "--high"].map((name, i) => [name, share(places[i])]))},
    el("span.spoken", note));
  return el("div", el("h3.soft", title),
    el("div.bars.dots", reference !== null && {style: {"--reference": share(reference)}},
      dots.map(([label, places, figure, likely, style, note]) => el("div", {class: `line ${style}`},
        el("span", label), axis(places, note), el("b", figure), el("span.soft", likely)))));
}

function control(model, [key, label, chosen, options]) {
  return el("label.row", el("span.soft", label),
    el("select", {name: key, onchange: (event) => sendControl(model, ["choose", key, event.target.value])},
      options.map(([value, text]) => el("option", {value, selected: value === chosen}, text))));
}

function bringIntoSight(node) {
  requestAnimationFrame(() => { // once the other views have taken their room
    const {top} = node.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 3) node.scrollIntoView();
  });
}

export function render({model}) {
  const fixed = JSON.parse(model.fixed), root = el("div.stack.article");
  const group = (found) => el("li.group.stack",
    el("h3", found.title), el("p.soft", found.text), bars(found.bars),
    el("button.button", {
      "aria-label": found.action,
      onclick: () => model.send_msg(["explore", found.evidence, found.gap ?? null]),
    }, fixed.explore));
  const parts = (section) => [
    section.controls && el("div.row.controls", section.controls.map((own) => control(model, own))),
    (section.alarms ?? []).map((text) => el("p.alarm", "⚠ ", text)),
    section.subjects && el("dl.subjects", section.subjects.map(([name, sentences]) =>
      el("div", el("dt", name), el("dd", sentences.map((text) => el("p", text)))))),
    (section.text ?? []).map((text) => el("p", text)),
    (section.cautions ?? []).map((text) => el("p.caution", "⚠ ", text)),
    section.findings?.length > 0 && el("ul.items", section.findings.map((text) => el("li", text))),
    section.table && figures(section.title, section.table),
    section.dots && el("div.panels", section.dots.map(panel)),
    section.note && el("p.soft", section.note),
    section.calibration && calibration(section.calibration),
    section.matrix && matrix(model, section.title, section.matrix),
    (section.charts ?? []).map(([title, rows]) => el("div.chart", el("h3.soft", title), bars(rows))),
    section.items?.length > 0 && el("ul.items", section.items.map((text) => el("li", text))),
    section.groups?.length > 0 && el("ul.plain.groups", section.groups.map(group))].flat();
  const unfolded = new Set();
  const remember = (title) => (event) => event.target.open ? unfolded.add(title) : unfolded.delete(title);
  const draw = (section) => section.folded
    ? el("details.card", {open: unfolded.has(section.title), ontoggle: remember(section.title)},
      el("summary", el("h2", section.title)), el("div.stack", parts(section)))
    : el("section.card.stack", el("h2", section.title), parts(section));
  let drawn = [], question;
  follow(model, (sections) => {
    const texts = sections.map((section) => JSON.stringify(section));
    const focused = root.querySelector("select:focus")?.name;
    // A section that has not changed keeps its nodes, and so its focus and what is unfolded.
    sections.forEach((section, at) => {
      if (at >= drawn.length) root.append(draw(section));
      else if (texts[at] !== drawn[at]) root.children[at].replaceWith(draw(section));
    });
    while (root.children.length > sections.length) root.lastChild.remove();
    if (focused) root.querySelector(`select[name=${focused}]`)?.focus();
    drawn = texts;
    const asked = sections.findIndex((section) => section.asked);
    if (asked >= 0 && sections[asked].title !== question) bringIntoSight(root.children[asked]);
    question = sections[asked]?.title;
  });
  return root;
}
