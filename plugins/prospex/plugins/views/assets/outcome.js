export function render({model}) {
  const fixed = JSON.parse(model.fixed);
  const figure = el("strong.figure"), caption = el("span");
  const facts = ["Likely range", "Truth for these", "Model overall"].map((title) => {
    const value = el("dd");
    return {value, node: el("div", el("dt.soft", title), value)};
  });
  const sentence = el("p.sentence"), matching = el("p.soft"), warnings = el("div.stack");
  const cases = el("details.detail", el("summary", `List the matching ${fixed.noun}`), el("p.soft"));
  const radio = (state) =>
    el("input", {type: "radio", name: "focus", onchange: () => model.send_msg(["follow", state])});

  const rows = fixed.states.map((label, state) => {
    const parts = {
      radio: radio(state), text: el("b"), truthText: el("span.soft"), spoken: el("span.spoken"),
      bar: el("span.bar"), range: el("span.range"), tick: el("span.tick"), truth: el("span.bar.truth"),
    };
    parts.truthTrack = el("span.track.thin", parts.truth);
    parts.node = el("label.state", parts.radio, el("span.name", label), parts.text, parts.spoken,
      parts.truthText, el("span.track", parts.bar, parts.range, parts.tick), parts.truthTrack);
    return parts;
  });
  const average = radio(fixed.average);
  const truthKey = el("span", el("i.key.truth"), "truth");
  const more = el("button.button", {"aria-expanded": "false", onclick() {
    more.setAttribute("aria-expanded", region.classList.toggle("open"));
    more.textContent = region.classList.contains("open") ? "Less" : "More";
  }}, "More");
  // On a phone the list of choices, with its Undo, is far up the page.
  const back = el("button.button", {onclick: () => model.send_msg(["undo"])}, "Back");

  const region = el("section.card.stack", {"aria-label": "Outcome"},
    el("div.head", el("h2.soft", fixed.label), el("p", figure, " ", caption), el("div.row.more", back, more)),
    el("dl.facts", facts.map((fact) => fact.node)),
    el("div.stack.said", {"aria-live": "polite"}, sentence, warnings),
    matching,
    el("fieldset.detail",
      el("legend.spoken", "The prediction to follow"),
      rows.map((row) => row.node),
      fixed.average !== null && el("label.state", average, el("span.name", "the average"))),
    el("p.soft.row.keys.detail",
      el("span", el("i.key"), "model"), el("span", el("i.key.range"), "90% range"),
      el("span", el("i.key.tick"), "everyone"), truthKey),
    cases,
    fixed.caveat && el("p.soft.detail", fixed.caveat));

  const cautions = (texts) => texts.map((text) => el("p.caution", "⚠ ", text));

  follow(model, (state) => {
    setText(figure, state.model);
    setText(caption, state.of);
    back.setAttribute("aria-disabled", !state.undo);
    [state.range, state.truth, state.overall].forEach((text, index) => {
      facts[index].node.hidden = text === null;
      setText(facts[index].value, text ?? "");
    });
    setText(sentence, state.sentence);
    setText(matching, state.matching);
    warnings.replaceChildren(...cautions(state.warnings));
    warnings.hidden = !state.warnings.length;
    average.checked = state.focus === fixed.average;
    truthKey.hidden = state.truth === null;
    state.rows.forEach((values, index) => {
      const row = rows[index];
      row.radio.checked = state.focus === index;
      setText(row.text, values.text);
      setText(row.spoken, `, likely ${values.range}, `);
      setText(row.truthText, values.truthText === null ? "" : `truth ${values.truthText}`);
      row.node.title = `Likely range: ${values.range}`;
      row.bar.style.width = share(values.model);
      row.range.style.left = share(values.low);
      row.range.style.width = share(values.high - values.low);
      row.tick.style.left = share(values.overall);
      row.truthTrack.hidden = values.truth === null;
      row.truth.style.width = share(values.truth ?? 0);
    });
    const {names = [], count = 0} = state.cases ?? {};
    cases.hidden = !count;
    setText(cases.lastChild, names.join(" · ") + (count > names.length ? ` and ${count - names.length} more` : ""));
  });
  return region;
}
