export function render({model}) {
  const fixed = JSON.parse(model.fixed), {words} = fixed;
  const show = () => sendControl(model, ["show", fitted.checked, Number(slider.value)]);
  const slider = el("input", {type: "range", min: 0, max: 0.6, step: 0.05, onchange: show});
  const fitted = el("input", {type: "checkbox", role: "switch", onchange: show});
  const title = el("h2"), text = el("div.stack.words"), folded = el("p.soft", {role: "status"});
  const nodes = el("ul.plain.nodes"), tables = el("div.stack");

  // A strip takes only a pointer, so the same choice is offered as controls.
  const values = el("select");
  const features = el("select", {onchange: listValues}, fixed.features.map((feature) => el("option", feature.label)));
  function listValues() {
    values.replaceChildren(...fixed.features[features.selectedIndex].states.map((state) => el("option", state)));
  }
  listValues();
  const choose = (name, state) => model.send_msg(["choose", name, state]);

  const node = ({node: [label, colour, caption, pieces, dashed], ...row}) => el(dashed ? "li.node.dashed" : "li.node", {style: {"--colour": colour}},
    el("div.row", el("b", label), !pieces.length && el("span.soft", caption)),
    el("div.pieces", row.values.map(([text, part, figure, isChosen], state) => el("button.piece", {
      title: pieces[state][2], "aria-current": String(isChosen), style: {"--part": share(part)}, onclick: () => choose(row.name, state),
    }, el("span", text), " ", el("span.soft", figure)))),
    row.lean
      ? el("div.lean.soft", el("span.track", el("span.bar", {style: {width: share(row.lean)}})), row.note)
      : el("p.soft", row.note),
    el("p.soft", row.links));

  let drawn = "", chart = null, latest = null;
  const figure = el("div", {onclick({clientX, clientY}) {
    const {x, y} = figure.getBoundingClientRect();
    if (chart) model.send_msg(["tap", latest.plan, clientX - x, clientY - y]);
  }});
  function fillIn(document) {
    chart = document;
    for (const [name, columns] of Object.entries(latest.layers)) chart.get_model_by_name(name).data = columns;
  }
  const showChart = makeCharts(model, fillIn);

  follow(model, ({rows, layers, ...state}) => {
    if (state.plan !== latest?.plan) chart = null;
    latest = {layers, plan: state.plan};
    showChart(figure, state.plan);
    if (chart) fillIn(chart);
    const buttons = () => [...nodes.querySelectorAll("button")], focused = buttons().findIndex((own) => own.matches(":focus"));
    nodes.replaceChildren(...rows.map(node));
    buttons()[focused]?.focus({preventScroll: true});
    // The rest does not follow the selection, and keeps its focus.
    if (drawn === JSON.stringify(state)) return;
    drawn = JSON.stringify(state);
    [figure.style.width, figure.style.height] = state.size.map((length) => `${length}px`);
    slider.value = state.weakest;
    fitted.checked = state.fitted;
    setText(title, state.title);
    setText(folded, state.folded.join(" "));
    const [first, ...others] = state.text;
    text.replaceChildren(el("p", first, " ", el("b", words.not_causes)), ...others.map((line) => el("p.soft", line)),
      ...state.cautions.map((line) => el("p.caution", "⚠ ", line)));
    tables.replaceChildren(...state.tables.filter(([, , lines]) => lines.length).map(([label, headers, lines, cut]) =>
      el("div", el("h3", label), table(label, headers, lines), el("p.soft", cut))));
  });

  return el("div.card.stack.network",
    el("div.row.head", title, el("label.row", fitted, words.show_fitted)),
    text,
    el("p.soft.legend", words.key),
    el("div.figure", {tabindex: "0", role: "group", "aria-label": words.drawing}, figure),
    nodes,
    folded,
    el("div.row.soft.legend", fixed.themes.map(([theme, colour]) => el("span", el("i", {style: {background: colour}}), theme))),
    el("label.row", words.hide_weak, slider),
    el("p.soft.legend", words.strips),
    el("div.row.chooser", el("label.row", words.feature, features), el("label.row", words.value, values),
      el("button.button", {onclick: () => choose(fixed.features[features.selectedIndex].name, values.selectedIndex)}, words.toggle)),
    el("details", el("summary", words.as_table), tables));
}
