// "Test yourself". Python sends every case with its answer, so a guess never leaves the browser.
function makeQuiz(model, words) {
  const body = el("div.stack");
  const root = el("section.card.stack", el("h2", words.title), el("p", words.introduction), body);
  const reset = () => body.replaceChildren(el("div", el("button.button", {onclick: () => model.send_msg(["quiz"])}, words.start)));

  function ask(quiz, number, close) {
    const found = quiz.cases[number], shown = el("b"), result = el("div.stack", {tabindex: "-1"});
    const slider = el("input", {type: "range", min: 0, max: quiz.guesses.length - 1, "aria-label": words.guess, oninput() {
      setText(shown, quiz.guesses[slider.value]);
      slider.setAttribute("aria-valuetext", shown.textContent);
    }});
    slider.value = quiz.start;
    slider.oninput();
    const mark = el("span.mark", {hidden: true, style: {"inset-inline-start": share(found.place)}});
    const show = el("div", el("button.button", {onclick() {
      const [isClose, verdict] = found.verdicts[slider.value], last = number + 1 === quiz.cases.length;
      slider.disabled = show.hidden = true;
      mark.hidden = false;
      result.append(
        el("p", el("b", verdict), " ", found.answer, " ", el("span.soft", found.basis)),
        el("p", found.why),
        table(words.facts, [words.fact, words.alone, words.given_others], found.adds),
        el("p.soft", found.note),
        last ? el("p", el("b", quiz.scores[close + isClose])) : "",
        el("div.row",
          el("button.button", {onclick: () => last ? ask(quiz, 0, 0) : ask(quiz, number + 1, close + isClose)},
            last ? words.again : words.next),
          el("button.link", {onclick: () => model.send_msg(["explore", found.evidence])}, words.explore)));
      result.focus();
    }}, words.show));
    const title = el("h3", {tabindex: "-1"}, found.title);
    body.replaceChildren(title, el("p", quiz.question), el("ul.plain.row.facts", found.facts.map((fact) => el("li", fact))),
      el("p.soft", quiz.overall),
      el("div.guess", el("p.row", el("span", words.guess), shown), slider, el("div.marks", mark),
        el("div.ends.soft", el("span", quiz.guesses[0]), el("span", quiz.guesses.at(-1)))),
      show, result);
    title.focus();
  }

  model.on("msg:custom", (reply) => {
    const quiz = JSON.parse(reply);
    if (!quiz.cases) return; // it is a chart
    if (quiz.cases.length) ask(quiz, 0, 0);
    else body.replaceChildren(el("p", {role: "status"}, words.no_cases));
  });
  return {root, reset};
}
