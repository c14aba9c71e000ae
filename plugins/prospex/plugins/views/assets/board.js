const DIRECTIONS = {"+": ["up", "▲"], "−": ["down", "▼"]};

function drawMove(node, move) {
  const [direction, arrow] = DIRECTIONS[move[0]] ?? ["still", ""];
  setText(node, arrow ? `${arrow} ${move}` : "0");
  node.className = `move ${direction}`;
}

function makeValue(model, card, label, state) {
  const value = {text: el("span.share"), move: el("span.move"), bar: el("span.bar")};
  value.button = el("button.value", {
      "aria-pressed": "false",
      title: `${card.overallText[state]} of everyone`,
      onclick: () => model.send_msg(["toggle", card.name, state]),
    },
    el("span.label", label, card.ranges[state] && el("span.soft", ` ${card.ranges[state]}`), card.rare.includes(state) && el("span.soft", card.rareText)), " ", value.text, " ", value.move,
    el("span.track", value.bar, el("span.tick", {style: {left: share(card.overall[state])}})));
  value.node = el("li", value.button, el("button.not", {
    "aria-label": `Not ${label}`,
    title: "Anything but this",
    onclick: () => model.send_msg(["exclude", card.name, state]),
  }, "not"));
  return value;
}

function makeCard(model, card, number) {
  const values = card.states.map((label, state) => makeValue(model, card, label, state));
  const best = el("span.best", {hidden: true}, "★ Ask next");
  const error = el("p.caution", {role: "alert", hidden: true});
  const input = el("input", {
    type: "text",
    placeholder: `Type a ${card.typed}`,
    "aria-label": `${card.label}: type a ${card.typed}`,
  });
  const form = card.typed && el("form", {onsubmit(event) {
    event.preventDefault();
    if (input.value.trim()) model.send_msg(["type", card.name, input.value]);
  }}, input, el("button.button", "Set"));
  const among = el("div", el("ul.plain", values.map((value) => value.node)), form, error);
  const changed = el("div", {hidden: true});
  const node = el("div.card", {role: "group", "aria-labelledby": `card${number}`},
    el("div.title", el("h3", {id: `card${number}`}, card.label, card.unit && el("span.soft", ` ${card.unit}`)), best),
    among, changed);
  const words = [card.label, card.name, ...card.states].join("\n").toLowerCase();
  return {...card, values, best, error, input, among, changed, node, words};
}

function drawAmong(card, state, selected) {
  card.node.classList.toggle("chosen", selected !== undefined);
  card.values.forEach((value, index) => {
    const place = card.start + index, pressed = String(selected?.includes(index) ?? false);
    if (value.button.ariaPressed !== pressed) value.button.setAttribute("aria-pressed", pressed);
    setText(value.text, state.texts[place]);
    drawMove(value.move, state.moves[place]);
    // What clearing it would do reads as the opposite of what it means; its chip says that.
    value.move.style.visibility = pressed === "true" ? "hidden" : "";
    value.bar.style.width = share(state.bars[place]);
  });
}

function drawChanged(card, found) {
  const rows = found?.values.flatMap((value, index) => {
    if (!value) return [];
    const move = el("span");
    drawMove(move, value.move);
    return el("li.value", el("span.label", `if ${card.states[index]}`), " ", el("span.share", value.text), " ", move,
      el("span.track", el("span.bar", {style: {width: share(value.bar)}}),
        el("span.tick", {style: {left: share(found.before)}})));
  });
  card.changed.replaceChildren(rows ? el("ul.plain", rows) : el("p.soft", "The model was not run with this changed."));
}

export function render({model}) {
  const fixed = JSON.parse(model.fixed);
  let count = 0;
  const themes = fixed.themes.map((theme) => {
    const cards = theme.cards.map((card) => makeCard(model, {...card, rareText: fixed.rareText}, count++));
    const node = el("section.theme", {style: {"--theme": theme.colour}},
      el("h2", theme.title), el("div.cards", cards.map((card) => card.node)));
    return {cards, node, words: theme.title.toLowerCase()};
  });
  const cards = themes.flatMap((theme) => theme.cards);

  const nothing = el("p", {hidden: true, role: "status"}, "Nothing here has that name.");
  const search = el("input", {type: "search", placeholder: "Search", "aria-label": "Search the features", oninput() {
    const wanted = search.value.trim().toLowerCase();
    for (const theme of themes) {
      for (const card of theme.cards) card.node.hidden = !`${theme.words}\n${card.words}`.includes(wanted);
      theme.node.hidden = theme.cards.every((card) => card.node.hidden);
    }
    nothing.hidden = themes.some((theme) => !theme.node.hidden);
  }});
  const modes = [false, true].map((changing) =>
    el("input", {type: "radio", name: "mode", onchange: () => model.send_msg(["mode", changing])}));
  const next = el("p.next");
  let listed = null, longest = 3;
  const jump = (name) => {
    const card = cards.find((card) => card.name === name);
    return el("button", {onclick() {
      search.value = "";
      search.dispatchEvent(new Event("input"));
      card.node.scrollIntoView({block: "center"});
      card.values[0].button.focus({preventScroll: true});
    }}, card.label);
  };
  const legend = el("p.legend"), list = el("div", themes.map((theme) => theme.node), nothing);
  const root = el("div.stack.board",
    el("div.row.tools",
      el("fieldset.modes", el("legend.spoken", "The question"),
        el("label", modes[0], "Among cases like this"), el("label", modes[1], "If this were changed")),
      search),
    legend, next, list);

  model.on("msg:custom", (reply) => {
    const {feature, error} = JSON.parse(reply), card = cards.find((card) => card.name === feature);
    card.error.hidden = !error;
    setText(card.error, error);
    if (!error) card.input.value = "";
  });

  follow(model, (state) => {
    root.classList.toggle("changing", state.changing);
    modes[Number(state.changing)].checked = true;
    list.hidden = Boolean(state.reason);
    setText(legend, state.reason || (state.changing
      ? `The real model was run again on the ${fixed.noun} you chose, with one value changed and all else ` +
        `kept. Each bar is ${state.subject} after that change. ${state.summary} This is how the model ` +
        "reacts, not what would happen in life."
      : `Bars show how common each value is among the ${fixed.noun} you chose; the tick marks everyone. ` +
        `▲ and ▼ show how a click would move ${state.subject}${state.unit}; “not” rules a value out.`));
    longest = Math.max(longest, ...(state.moves ?? []).map((move) => move.length));
    root.style.setProperty("--move", `${22 + 8 * longest}px`);
    next.hidden = state.changing;
    if (listed !== JSON.stringify(state.best)) next.replaceChildren(...(state.best?.length
      ? ["★ Most useful to know next:", ...state.best.map(jump)] : ["No other feature would tell much more."]));
    listed = JSON.stringify(state.best);
    const found = new Map(state.changing ? state.cards : state.selected);
    for (const card of cards) {
      card.among.hidden = state.changing;
      card.changed.hidden = !state.changing;
      card.best.hidden = !state.best?.includes(card.name);
      if (state.changing) drawChanged(card, found.get(card.name));
      else drawAmong(card, state, found.get(card.name));
    }
  });
  return root;
}
