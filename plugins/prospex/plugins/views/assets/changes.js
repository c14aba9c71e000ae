// "If this were changed": a card's values, and the changes that are tried together.
function makeChanged(model, card) {
  const note = el("p.soft");
  const values = card.states.map(({ifChanged}, state) => {
    const [text, move, likely] = [el("span.share"), el("span.move"), el("span.likely.soft")];
    const [bar, tick] = [el("span.bar"), el("span.tick")], track = el("span.track", bar, tick);
    const button = el("button.value.tried", {onclick: () => model.send_msg(["change", card.name, state])},
      el("span.label", ifChanged), " ", text, " ", move, track, likely);
    return {text, move, likely, bar, tick, track, button, node: el("li", button)};
  });
  return {note, values, node: el("div", note, el("ul.plain", values.map((value) => value.node)))};
}

function drawChanged(card, found, pressed) {
  const {note, values} = card, now = JSON.stringify([found, pressed]);
  if (card.drawn === now) return; // trying a change alters no figure on a card
  card.drawn = now;
  setText(note, found.note ?? "");
  note.hidden = !found.note;
  values.forEach((value, state) => {
    const figures = found.values[state];
    value.node.hidden = !figures;
    value.button.setAttribute("aria-pressed", state === pressed);
    value.track.hidden = value.likely.hidden = !figures?.figure;
    setText(value.text, figures?.figure?.[0] ?? "");
    drawMove(value.move, figures?.move ?? "");
    if (!figures?.figure) return;
    setText(value.likely, figures.figure[1]);
    value.bar.style.width = share(figures.bar);
    value.tick.style.insetInlineStart = share(found.before);
  });
}

function makeJoint(model, words) {
  const result = el("p", {role: "status"}), chips = el("div.row");
  const node = el("section.joint.stack", {"aria-label": words.changes, tabindex: "-1"}, result, chips);
  const stop = (...names) => () => {
    node.focus({preventScroll: true}); // the button is about to go
    model.send_msg(["unchange", ...names]);
  };
  return {node, draw(state) {
    node.hidden = !state.changing || !state.cards.length;
    if (node.hidden) return;
    setText(result, state.joint);
    node.classList.toggle("trying", state.chips.length > 0);
    chips.hidden = !state.chips.length;
    chips.replaceChildren(el("button.button", {onclick: stop()}, words.clear_changes), ...state.chips.map((chip) =>
      el("button.button", {"aria-label": chip.remove, onclick: stop(chip.name)}, chip.text, " ×")));
  }};
}
