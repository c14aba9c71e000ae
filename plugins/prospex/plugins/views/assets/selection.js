export function render({model}) {
  const fixed = JSON.parse(model.fixed);
  const button = (label, ...message) => el("button.button", {onclick: () => model.send_msg(message)}, label);
  const [undo, redo, reset] = [button("Undo", "undo"), button("Redo", "redo"), button("Reset", "reset")];
  const pin = el("button.button"), chips = el("ul.plain.chips"), hint = el("p.soft");
  const title = el("h2", {tabindex: "-1"}, "Your choices");

  model.on("msg:custom", (reply) => {
    const {name, content} = JSON.parse(reply);
    const link = el("a", {download: name, href: URL.createObjectURL(new Blob([content]))});
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  });

  follow(model, (state) => {
    chips.replaceChildren(...state.chips.map((chip) => el("li.chip",
      el("span", chip.text),
      el(`b.${{"+": "up", "−": "down"}[chip.change[0]] ?? "soft"}`, chip.change),
      el("button", {"aria-label": `Remove ${chip.text}`, onclick() {
        title.focus({preventScroll: true}); // the chip is about to go
        model.send_msg(["clear", chip.name]);
      }}, "×"))));
    chips.hidden = !state.chips.length;
    setText(hint, state.chips.length
      ? `Each number is what that choice adds, given the others${state.unit && `, in ${state.unit}`}. They need not add up.`
      : "Nothing yet. Click any value that you know.");
    // A disabled button would drop the keyboard's place.
    for (const [control, usable] of [[undo, state.undo], [redo, state.redo], [reset, state.chips.length]]) {
      control.setAttribute("aria-disabled", !usable);
    }
    setText(pin, state.pinned ? "Unpin" : "Pin");
    pin.title = "Keep these choices, to compare them with others";
    pin.onclick = () => model.send_msg(["pin", !state.pinned]);
  });

  const wide = matchMedia("(min-width: 861px)").matches;
  return el("section.card.stack", {"aria-label": "Your choices"},
    title, chips, hint, el("div.row", undo, redo, reset, pin),
    fixed.questions.length > 0 && el("details", {open: wide}, el("summary", "Questions to try"),
      el("ul.plain.questions", fixed.questions.map((text, number) =>
        el("li", el("button", {onclick: () => model.send_msg(["ask", number])}, text))))),
    el("div.row", el("span.soft", "Download"),
      button("CSV", "download", "csv"), button("Printable page", "download", "html")));
}
