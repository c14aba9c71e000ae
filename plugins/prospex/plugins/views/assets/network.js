export function render({model}) {
  const fixed = JSON.parse(model.fixed);
  const slider = el("input", {
    type: "range", min: 0, max: 0.6, step: 0.05,
    onchange: () => model.send_msg(["weakest", Number(slider.value)]),
  });
  const shown = el("span.soft", {role: "status"}), arcs = el("div");
  const hidden = el("p.soft", "The box with no strip is not in the data. It sorts cases into kinds that look " +
    "alike and that the model treats alike, and so links the features to the prediction. The faint arrows, " +
    "short ones too, come from it.");

  // The drawing takes only a pointer, so the same choice is offered as controls.
  const values = el("select");
  const features = el("select", {onchange: listValues}, fixed.features.map((feature) => el("option", feature.label)));
  function listValues() {
    values.replaceChildren(...fixed.features[features.selectedIndex].states.map((state) => el("option", state)));
  }
  listValues();
  const toggle = () => model.send_msg(["toggle", fixed.features[features.selectedIndex].name, values.selectedIndex]);

  follow(model, (state) => {
    slider.value = state.weakest;
    hidden.hidden = !state.hidden;
    setText(shown, `${state.arcs.length} of ${state.total} arrows shown`);
    arcs.replaceChildren(table(["From", "To", "Strength, 0 to 1"], state.arcs));
  });

  // On a narrow screen the drawing scrolls, and its top is in the middle.
  const figure = el("div.figure", {tabindex: "0", role: "group", "aria-label": "Drawing of the network"},
    el("div", model.get_child("figure")));
  new ResizeObserver(() => figure.scrollTo((figure.scrollWidth - figure.clientWidth) / 2, 0)).observe(figure.firstChild);

  return el("div.card.stack",
    el("h2", "How the features hang together"),
    el("p", el("b", "Arrows are not causes."), " They only show which things tell you about each other; a thicker " +
      "one tells more. Each strip shows a feature's values now. Click a piece of it to choose that value."),
    hidden,
    el("div.row", el("label.row", "Hide weak arrows", slider), shown),
    el("div.row.soft", fixed.themes.map(([title, colour]) => el("span", el("i", {style: {background: colour}}), title))),
    figure,
    el("div.row", el("label.row", "Feature", features), el("label.row", "Value", values),
      el("button.button", {onclick: toggle}, "Choose or clear")),
    el("details", el("summary", "The arrows as a table"), arcs));
}
