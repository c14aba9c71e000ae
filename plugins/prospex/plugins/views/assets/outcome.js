function drawBar(bar, range, [value, low, high]) {
  bar.style.width = share(value);
  range.style.insetInlineStart = share(low);
  range.style.width = share(high - low);
}

// The histogram is one shape, whose colour changes at the threshold.
function makeSpread() {
  const shape = el("div.shape"), label = el("span"), ends = [el("span"), el("span")], note = el("p.soft");
  const chart = el("div.spread", {role: "img"}, el("div.marker", label), el("div.plot", shape), el("div.ends", ends));
  const node = el("div.detail", chart, note);
  return {node, draw(spread) {
    node.hidden = !spread;
    if (!spread) return;
    const corners = spread.steps.flatMap(([start, height], at) =>
      [start, spread.steps[at + 1]?.[0] ?? 1].map((edge) => `${share(edge)} ${share(1 - height)}`));
    shape.style.clipPath = `polygon(0 100%, ${corners}, 100% 100%)`;
    chart.style.setProperty("--at", share(spread.at));
    chart.classList.toggle("beyond", spread.beyond);
    chart.setAttribute("aria-label", spread.spoken);
    setText(label, spread.threshold);
    ends.forEach((end, index) => setText(end, spread.ends[index]));
    setText(note, spread.note);
  }};
}

function makeRow(model, {label, tips, asks}, state) {
  const ask = (side) => ({title: tips[side + 1], onclick: () => model.send_msg(["who", asks[side]])});
  const row = {
    radio: el("input", {type: "radio", name: "focus", "aria-label": tips[0], title: tips[0],
      onchange: () => sendControl(model, ["follow", state])}),
    text: el("b"), truthText: el("button.link.soft", ask(1)), spoken: el("span.spoken"),
    bar: el("span.bar"), range: el("span.range"), tick: el("span.tick"),
    truth: el("span.bar.truth"), truthRange: el("span.range"), truthSpoken: el("span.spoken"),
  };
  row.track = el("span.track", row.bar, row.range, row.tick);
  row.truthTrack = el("span.track.thin", row.truth, row.truthRange);
  row.node = el("div.state", row.radio, el("button.link.name", ask(0), label), row.text, row.spoken,
    row.truthText, row.truthSpoken, row.track, row.truthTrack);
  return row;
}

function drawRow(row, values) {
  for (const part of ["text", "spoken", "truthText", "truthSpoken"]) setText(row[part], values[part] ?? "");
  row.node.title = values.tip ?? "";
  row.track.hidden = !values.model;
  row.truthTrack.hidden = row.truthText.hidden = !values.truth;
  if (values.model) {
    drawBar(row.bar, row.range, values.model);
    row.tick.style.insetInlineStart = share(values.overall);
  }
  if (values.truth) drawBar(row.truth, row.truthRange, values.truth);
}

export function render({model}) {
  const fixed = JSON.parse(model.fixed), {words} = fixed;
  const figure = el("strong.figure"), caption = el("span");
  const facts = [words.likely_range, words.truth_here, words.model_overall].map((title) => {
    const value = el("dd");
    return {value, node: el("div", el("dt.soft", title), value)};
  });
  const factList = el("dl.facts", facts.map((fact) => fact.node));
  const truthRange = facts[1].node.appendChild(el("dd.soft"));
  const findings = [0, 1, 2].map(() => el("p.finding.detail")), spread = makeSpread();
  const sentence = el("p.sentence"), matching = el("p.soft"), warnings = el("div.stack");
  const cases = el("details.detail", el("summary", fixed.listCases), el("p.soft"));
  const radio = (name, ...message) => el("input", {type: "radio", name, onchange: () => sendControl(model, message)});

  const metrics = [true, false].map((risk) => ({radio: radio("metric", "risk", risk), label: el("span")}));
  const metricChoice = el("div.row.metrics.detail", {role: "radiogroup", "aria-label": words.follow_metric},
    el("span.soft", words.follow_metric), metrics.map((metric) => el("label", metric.radio, metric.label)));
  const rows = fixed.states.map((row, state) => makeRow(model, row, state));
  const summaries = fixed.summaries.map(([focus, label]) => ({focus, label, radio: radio("focus", "follow", focus)}));
  const modelKey = el("span"), truthKey = el("span", el("i.key.truth"), words.key_truth);
  const each = el("details.detail.each", el("summary", words.each_outcome),
    el("fieldset",
      el("legend.spoken", words.follow),
      rows.map((row) => row.node),
      summaries.map((summary) => el("label.state", summary.radio, el("span.name", summary.label)))),
    el("p.soft.row.keys",
      el("span", el("i.key"), modelKey), el("span", el("i.key.range"), words.key_range),
      el("span", el("i.key.tick"), words.key_everyone), truthKey, el("span", words.who_hint)));
  // A phone's open sheet covers the page, so only a wide screen remembers it.
  const remembered = matchMedia("(min-width: 861px)").matches ? memory("outcome") : null;
  const unfold = (isOpen) => more.setAttribute("aria-expanded", region.classList.toggle("open", isOpen));
  const more = el("button.button.unfolds", {onclick() {
    unfold(!region.classList.contains("open"));
    remembered?.keep(region.classList.contains("open"));
  }}, words.more);
  // On a phone the list of choices, with its Undo, is far up the page.
  const back = el("button.button.undo", {onclick: () => model.send_msg(["undo"])}, words.back);

  const said = el("div.said", {"aria-live": "polite"}, sentence, findings.flatMap((node) => [" ", node]), warnings);
  const region = el("section.card.stack", {"aria-label": words.title},
    el("div.head", el("h2.soft", fixed.label), el("p", figure, " ", caption), el("div.row.more", back, more)),
    factList,
    said, spread.node, matching, metricChoice, each, cases,
    fixed.caveat && el("p.soft.caveat", fixed.caveat));
  unfold(Boolean(remembered?.isOpen));

  const cautions = (texts) => texts.map((text) => el("p.caution", "⚠ ", text));
  let folded = null;

  follow(model, (state) => {
    setText(figure, state.model);
    setText(caption, state.caption);
    back.setAttribute("aria-disabled", !state.undo);
    factList.hidden = !state.range;
    factList.classList.toggle("detail", !state.chosen);
    region.classList.toggle("with-facts", state.chosen && !factList.hidden);
    [state.range, state.truth?.text, state.overall].forEach((text, index) => {
      facts[index].node.hidden = !text;
      setText(facts[index].value, text ?? "");
    });
    setText(truthRange, state.truth?.range ?? "");
    findings.forEach((node, index) => {
      node.hidden = !state.findings[index];
      setText(node, state.findings[index] ?? "");
    });
    setText(sentence, state.sentence);
    spread.draw(state.spread);
    setText(matching, state.matching);
    warnings.replaceChildren(...cautions(state.warnings));
    warnings.hidden = !state.warnings.length;
    metricChoice.hidden = !state.metrics.length;
    state.metrics.forEach(([label, followed], index) => {
      setText(metrics[index].label, label);
      metrics[index].radio.checked = followed;
    });
    // Beside the spread, two classes say nothing new.
    if (folded !== Boolean(state.spread)) {
      folded = Boolean(state.spread);
      each.open = each.firstChild.hidden = !folded;
    }
    for (const summary of summaries) summary.radio.checked = state.focus === summary.focus;
    setText(modelKey, state.key);
    truthKey.hidden = !state.rows[0].truth;
    state.rows.forEach((values, index) => {
      rows[index].radio.checked = state.focus === index;
      drawRow(rows[index], values);
    });
    cases.hidden = !state.cases;
    setText(cases.lastChild, state.cases);
  });
  return region;
}
