const RANKED_IN_SIGHT = 8;

export function render({model}) {
  const fixed = JSON.parse(model.fixed), {words} = fixed;
  const send = (...message) => model.send_msg(message);
  const explore = (text, {action, evidence}) => el("button.link", {"aria-label": action, onclick: () => send("explore", evidence)}, text);
  const key = (kind) => el("span", el(`i.${kind}`), words[kind]);
  const ranking = el("section.card.stack"), notes = el("div.stack"), pairs = el("section.card.stack"), groups = el("section.card.stack");
  const chooser = el("select", {onchange: () => sendControl(model, ["choose", chooser.value])});
  const choosing = el("label.row", el("span.soft", words.another), chooser);
  const quiz = makeQuiz(model, fixed.quiz);
  let page = null;
  const showChart = makeCharts(model);
  const slots = Array.from({length: fixed.charts}, () => {
    const slot = {title: el("h3"), text: el("p"), chart: el("div.curves", {role: "img"}), foot: el("div.foot")};
    slot.node = el("li.stack", {tabindex: "-1"}, slot.title, slot.text, slot.chart, slot.foot);
    return slot;
  });

  function goTo(name) {
    const open = slots.find((slot) => slot.name === name), {node} = open ?? slots.at(-1);
    if (!open) send("choose", name);
    node.scrollIntoView({block: "center"});
    node.focus({preventScroll: true});
  }

  function drawRanking(state) {
    const kinds = state.hasWhatIfs ? ["changed", "among"] : ["among"];
    const row = (found) => el("li", el("button.link", {onclick: () => goTo(found.name)}, found.label), kinds.map((kind) =>
      el(`span.size.${kind}`, el("span.spoken", words[kind]), el("span.length", {style: {"--length": found[kind][0]}}), found[kind][1])));
    const list = (rows) => el("ul.plain.ranking", rows.map(row)), rest = state.ranking.slice(RANKED_IN_SIGHT);
    ranking.replaceChildren(...[
      el("h2", words.ranking), el("p", el("b", state.verdict)),
      !state.hasWhatIfs && el("p.caution", words.no_what_ifs),
      el("p.soft", state.figure, " ", state.typical),
      el("div.row.soft.keys", kinds.map(key)),
      list(state.ranking.slice(0, RANKED_IN_SIGHT)),
      rest.length > 0 && el("details", el("summary", words.all_features), list(rest)),
    ].filter(Boolean));
    notes.replaceChildren(el("p.soft", state.hasWhatIfs && words.curves_note, " ", words.chart_note), el("div.row.soft.keys", kinds.map(key)));
  }

  function drawCard(slot, card) {
    slot.name = card.name;
    slot.title.replaceChildren(card.label, el("span.soft", card.unit && ` ${card.unit}`));
    setText(slot.text, card.text);
    slot.chart.setAttribute("aria-label", card.chart);
    slot.foot.replaceChildren(el("details", el("summary", words.as_table), figures(card.tableTitle, card.table)), explore(card.explore, card));
    showChart(slot.chart, page, card.name);
  }

  function drawGroups(state) {
    const group = (found) => el("li",
      el("div", el("h3", found.title), el("p", found.size), el("p.soft", found.basis)),
      el("div.stack", bars(found.bars), found.truth && el("p.soft", found.truth), explore(words.explore, found)));
    groups.replaceChildren(el("h2", words.groups), el("p.soft", state.groups.length ? words.groups_note : words.one_group),
      state.groups.length ? el("ol.plain.segments", state.groups.map(group)) : "");
  }

  function drawPairs(state) {
    const pair = (found) => el("li.stack", el("h3", found.title), el("p", found.text), explore(words.explore, found));
    pairs.hidden = !state.hasWhatIfs;
    pairs.replaceChildren(el("h2", words.pairs),
      state.pairs.length ? el("ul.plain.tiles", state.pairs.map(pair)) : el("p.soft", words.no_pairs));
  }

  follow(model, (state) => {
    const isNew = state.page !== page;
    page = state.page;
    if (isNew) {
      drawRanking(state);
      drawPairs(state);
      drawGroups(state);
      quiz.reset();
      chooser.replaceChildren(...state.others.map(([value, text]) => el("option", {value}, text)));
      if (state.others.length > 1) slots.at(-1).title.before(choosing);
      slots.at(-1).title.classList.toggle("spoken", state.others.length > 1);
    }
    state.cards.forEach((card, at) => (isNew || slots[at].name !== card.name) && drawCard(slots[at], card));
    chooser.value = slots.at(-1).name;
  });

  return el("div.stack.how", ranking,
    el("section.card.stack", el("h2", words.curves), notes, el("ul.plain.tiles", slots.map((slot) => slot.node))),
    pairs, groups, quiz.root);
}
