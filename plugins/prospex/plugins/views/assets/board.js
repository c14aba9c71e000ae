const MOST_COLUMNS = 6; // as in the style sheet
const DIRECTIONS = {"+": ["up", "▲"], "−": ["down", "▼"]};

function drawMove(node, move) {
  const [direction, arrow] = DIRECTIONS[move.match(/[+−]/)] ?? ["still", ""];
  setText(node, arrow ? `${arrow} ${move}` : move);
  if (!node.classList.contains(direction)) node.className = `move ${direction}`;
}

function makeValue(model, words, card, {label, notes, overall, tip, exclude}, state, extend) {
  const send = (action) => model.send_msg([action, card.name, state]);
  const value = {text: el("span.share"), move: el("span.move"), bar: el("span.bar")};
  value.button = el("button.value", {
      "aria-pressed": "false",
      title: tip,
      onclick: (event) => event.shiftKey && extend(state) || send(event.ctrlKey || event.metaKey ? "toggle" : "choose"),
    },
    el("span.label", label, notes.flatMap((note) => [" ", el("span.soft", note)])), " ", value.text, " ", value.move,
    el("span.track", value.bar, el("span.tick", {style: {"inset-inline-start": share(overall)}})));
  value.or = el("button.not.or", {hidden: true, onclick: () => send("toggle")});
  value.not = el("button.not", {"aria-label": exclude, title: words.exclude_tip, onclick: () => send("exclude")}, words.exclude);
  value.node = el("li", value.button, value.or, value.not);
  return value;
}

// The two ends of a span. Most cards are never chosen, so it is made when it is first needed.
function makeSpan(model, words, card) {
  const choose = () => sendControl(model, ["span", card.name, ...ends.map((end) => Number(end.value))]);
  const ends = card.ends.map((label) => el("select", {"aria-label": label, onchange: choose},
    card.ordered.map((state) => el("option", {value: state, label: card.states[state].label}))));
  return {ends, node: el("div.span", el("label", words.span_from, ends[0]), el("label", words.span_to, ends[1]))};
}

function makeCard(model, words, fixed, number) {
  const card = {...fixed, chosen: "", inOrder: []};
  function extend(state) {
    const from = card.inOrder.at(state < card.inOrder[0] ? -1 : 0), isSpan = from !== undefined && card.ordered.includes(state);
    if (isSpan) model.send_msg(["span", card.name, from, state]);
    return isSpan;
  }
  card.values = card.states.map((value, state) => makeValue(model, words, card, value, state, extend));
  card.best = el("span.best", {hidden: true});
  card.error = el("p.caution", {role: "alert", hidden: true});
  card.input = el("input", {type: "text", placeholder: card.typed?.hint, "aria-label": card.typed?.label});
  const form = card.typed && el("form", {onsubmit(event) {
    event.preventDefault();
    if (card.input.value.trim()) model.send_msg(["type", card.name, card.input.value]);
  }}, card.input, el("button.button", words.submit));
  card.hint = el("p.soft", {hidden: true}, words.instead);
  card.unseen = el("p.soft.unseen", {hidden: true});
  card.among = el("div", card.unseen, el("ul.plain", card.values.map((value) => value.node)), card.hint);
  card.exact = el("p.exact", {hidden: true});
  card.lines = card.states.length + 2 + Boolean(form); // the title and the margins take two
  card.node = el("div.card", {role: "group", "aria-labelledby": `card${number}`, style: {"--lines": card.lines}},
    el("div.title", el("h3", {id: `card${number}`}, card.label, card.unit && [" ", el("span.soft", card.unit)]), card.best),
    card.exact, card.among, form, card.error);
  return card;
}

// For each number of columns, a card goes under the shortest. It stays there when another grows.
function arrange(cards) {
  for (let count = 2; count <= MOST_COLUMNS; count++) {
    const heights = Array(count).fill(0);
    for (const card of cards) {
      const column = heights.indexOf(Math.min(...heights));
      heights[column] += card.lines;
      card.node.style.setProperty(`--of-${count}`, column + 1);
    }
  }
}

function drawChoice(model, words, card, selected, isNegated) {
  card.node.classList.toggle("chosen", selected.length > 0);
  card.hint.hidden = !selected.length;
  card.values.forEach((value, state) => {
    const isChosen = selected.includes(state), isOut = isNegated && !isChosen, own = card.states[state];
    value.button.setAttribute("aria-pressed", isChosen);
    value.node.classList.toggle("out", isOut);
    value.not.title = isOut ? words.excluded_tip : words.exclude_tip;
    // Where values are ruled out, "not" already adds and removes them.
    value.or.hidden = !selected.length || isNegated;
    value.node.classList.toggle("addable", !value.or.hidden && !isChosen);
    value.or.ariaLabel = isChosen ? own.drop : own.add;
    value.or.title = isChosen ? own.drop : words.add_tip;
    setText(value.or, isChosen ? "×" : words.add);
  });
  card.inOrder = selected.filter((state) => card.ordered.includes(state));
  const isSpan = selected.length > 0 && card.inOrder.at(-1) - card.inOrder[0] + 1 === selected.length;
  if (isSpan && !card.span) card.hint.before((card.span = makeSpan(model, words, card)).node);
  if (card.span) card.span.node.hidden = !isSpan;
  if (isSpan) [card.span.ends[0].value, card.span.ends[1].value] = [selected[0], selected.at(-1)];
}

function drawAmong(model, words, card, state, selected = []) {
  const isNegated = state.negated.includes(card.name), chosen = `${selected}${isNegated ? "!" : ""}`;
  if (card.chosen !== chosen) drawChoice(model, words, card, selected, isNegated);
  card.chosen = chosen;
  const unseen = state.unseen.find(([name]) => name === card.name)?.[1] ?? "";
  setText(card.unseen, unseen);
  card.unseen.hidden = !unseen;
}

function drawFigures(card, state, selected = []) {
  card.values.forEach((value, index) => {
    const place = card.start + index, isAll = selected.length === 1 && selected[0] === index;
    // What clearing it would do reads as the opposite of what it means; its chip says that.
    const now = {text: state.texts[place], move: state.moves?.[place], bar: state.bars[place], isMute: isAll || !state.moves};
    const {drawn} = value; // a board has hundreds, and asking the page what it shows is slow
    if (now.text !== drawn?.text) setText(value.text, now.text);
    if (state.moves && now.move !== drawn?.move) drawMove(value.move, now.move);
    if (now.isMute !== drawn?.isMute) value.move.style.visibility = now.isMute ? "hidden" : "";
    if (now.bar !== drawn?.bar) value.bar.style.width = share(now.bar);
    value.drawn = now;
  });
}

export function render({model}) {
  const fixed = JSON.parse(model.fixed), {words} = fixed;
  let count = 0;
  const themes = fixed.themes.map((theme) => {
    const cards = theme.cards.map((card) => makeCard(model, words, card, count++));
    const node = el("section.theme", {style: {"--theme": theme.colour}},
      el("h2", theme.title), el("div.cards", cards.map((card) => card.node)));
    arrange(cards);
    return {cards, node};
  });
  const cards = themes.flatMap((theme) => theme.cards);

  const nothing = el("p", {hidden: true, role: "status"}, words.no_match);
  const search = el("input", {type: "search", placeholder: words.search, "aria-label": words.search_label,
    oninput: () => model.send_msg(["search", search.value])});
  function showOnly(names) {
    for (const card of cards) card.node.hidden = !names.includes(card.name);
    for (const theme of themes) {
      const shown = theme.cards.filter((card) => !card.node.hidden);
      theme.node.hidden = !shown.length;
      arrange(shown);
    }
    nothing.hidden = names.length > 0;
  }
  const modes = [false, true].map((changing) =>
    el("input", {type: "radio", name: "mode", onchange: () => sendControl(model, ["mode", changing])}));
  const next = el("p.next");
  let listed = null, longestMove = "";
  const jump = (name) => {
    const card = cards.find((card) => card.name === name);
    return el("button", {onclick() {
      search.value = "";
      showOnly(cards.map((own) => own.name));
      card.node.scrollIntoView({block: "center"});
      card.values[0].button.focus({preventScroll: true});
    }}, card.label);
  };
  const joint = makeJoint(model, words);
  const legend = el("p.legend"), key = el("details.key", el("summary.soft", words.how_to_read), legend);
  const isWide = matchMedia("(min-width: 861px)").matches;
  const list = el("div", themes.map((theme) => theme.node), nothing);
  const shareRuler = el("span.share", {"data-text": fixed.widestShares.join("\n")}), moveRuler = el("span.move");
  const rulers = el("div.rulers", {"aria-hidden": "true"}, shareRuler, moveRuler);
  const root = el("div.stack.board",
    el("div.row.tools",
      el("fieldset.modes", el("legend.spoken", words.question),
        el("label", modes[0], words.among), el("label", modes[1], words.changed)),
      search),
    key, next, joint.node, list, rulers);
  // Figures sit in boxes of a fixed size, which must be as wide as the widest is in this font.
  const measure = new ResizeObserver(() => {
    if (!shareRuler.offsetWidth) return; // the tab is hidden
    root.style.setProperty("--share", `${shareRuler.offsetWidth + 1}px`);
    root.style.setProperty("--move", `${moveRuler.offsetWidth + 1}px`);
  });
  measure.observe(shareRuler);
  measure.observe(moveRuler);

  model.on("msg:custom", (message) => {
    const reply = JSON.parse(message);
    if (reply.query === search.value) showOnly(reply.found);
    if (reply.taken) cards.find((card) => card.name === reply.taken).input.value = "";
  });

  // One link, which ends whichever card the keyboard is in.
  const toPin = () => dispatchEvent(new Event("prospex-to-pin"));
  const skip = el("button.button.to-pin", {onclick: toPin}, words.to_pin);
  list.addEventListener("focusin", ({target}) => target !== skip && target.closest(".card")?.append(skip));
  list.addEventListener("keydown", ({key}) => key === "Escape" && toPin());

  // The figures of cards outside the window wait until those inside it have been painted.
  const outside = new Set(), waiting = new Map();
  const watcher = new IntersectionObserver((entries) => entries.forEach(({target, isIntersecting}) =>
    outside[isIntersecting || !root.offsetWidth ? "delete" : "add"](target)));
  for (const card of cards) watcher.observe(card.node);
  function drawWaiting() {
    waiting.forEach((given, card) => drawFigures(card, ...given));
    waiting.clear();
  }

  follow(model, (state) => {
    waiting.clear();
    requestAnimationFrame(() => setTimeout(drawWaiting));
    root.classList.toggle("changing", state.changing);
    modes[Number(state.changing)].checked = true;
    list.hidden = state.changing && !state.cards.length;
    setText(legend, state.legend);
    // A phone folds the usual legend. Any other says that the cards now mean something else.
    const isPlain = isWide || state.changing || !state.moves;
    if (key.firstChild.hidden !== isPlain) key.open = key.firstChild.hidden = isPlain;
    const longest = (state.moves ?? []).reduce((a, b) => b.length > a.length ? b : a, "+00");
    if (longest.length > longestMove.length) {
      longestMove = longest;
      moveRuler.dataset.text = `▲ +${"0".repeat(longest.length - 1)}`;
    }
    next.hidden = !state.best;
    const best = JSON.stringify([state.bestTitle, state.best]);
    if (state.best && listed !== best) next.replaceChildren(state.bestTitle, ...state.best.map(jump));
    listed = best;
    const found = new Map(state.changing ? state.cards : state.selected);
    const numbers = new Map(state.changing ? state.chips.map((chip) => [chip.name, chip.pressed === null && chip.text]) : state.numbers);
    joint.draw(state);
    for (const card of cards) {
      card.among.hidden = state.changing;
      if (state.changing && !card.changed) card.among.after((card.changed = makeChanged(model, card)).node);
      if (!state.changing && card.changed) {
        card.changed.node.remove();
        card.changed = null;
      }
      const label = state.changing ? card.typed?.changeLabel : card.typed?.label;
      if (label && card.input.ariaLabel !== label) card.input.ariaLabel = label;
      const fault = state.fault?.[0] === card.name ? state.fault[1] : "";
      if (!fault && !card.error.hidden && !card.input.matches(":focus")) card.input.value = "";
      setText(card.error, fault);
      card.error.hidden = !fault;
      card.exact.hidden = !numbers.get(card.name);
      if (!card.exact.hidden) setText(card.exact, numbers.get(card.name));
      card.best.hidden = !state.best?.includes(card.name);
      if (!card.best.hidden) setText(card.best, state.badge);
      if (!state.changing) {
        drawAmong(model, words, card, state, found.get(card.name));
        if (outside.has(card.node)) waiting.set(card, [state, found.get(card.name)]);
        else drawFigures(card, state, found.get(card.name));
      } else if (found.size) drawChanged(card.changed, found.get(card.name), state.chips.find((chip) => chip.name === card.name)?.pressed);
      const added = state.changing ? [card.exact] : [card.exact, card.hint, card.span?.node];
      card.node.style.setProperty("--lines", card.lines + added.filter((node) => node && !node.hidden).length);
    }
  });
  return root;
}
