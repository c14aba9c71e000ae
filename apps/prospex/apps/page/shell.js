export function render({model}) {
  const fixed = JSON.parse(model.fixed), {words} = fixed;
  const send = (...message) => model.send_msg(message);
  const choice = (label, options, onchange) => {
    const select = el("select", {onchange: () => onchange(select.value)},
      options.map(([value, text]) => el("option", {value}, text)));
    return {select, node: options.length > 1 && el("label.row", el("span.soft", label), select)};
  };
  const hash = (fragment) => fragment && `#${fragment}`;
  const tasks = choice(words.task, fixed.tasks, (slug) => location.assign(slug + hash(JSON.parse(model.state).forOtherTasks)));
  tasks.select.value = fixed.slug;
  const models = choice(words.model, fixed.models, (name) => sendControl(model, ["model", name]));
  const compare = el("input", {type: "checkbox", onchange: () => sendControl(model, ["compare", compare.checked])});
  const notice = el("p.caution", {role: "alert"});
  const tabs = fixed.tabs.map(([name, title]) => el("button", {onclick: () => send("open", name)}, title));
  const isFurther = (name) => fixed.further.includes(name);
  const tabsThat = (wanted) => tabs.filter((tab, index) => isFurther(fixed.tabs[index][0]) === wanted);
  const further = el("div.tabs.further", tabsThat(true)), remembered = memory("tabs");
  const unfold = (isOpen) => {
    further.hidden = !isOpen;
    more.setAttribute("aria-expanded", isOpen);
  };
  const more = el("button.unfolds", {onclick() {
    unfold(further.hidden);
    remembered.keep(!further.hidden);
  }}, words.more_views);
  unfold(remembered.isOpen);
  const nav = el("nav", {"aria-label": words.views}, el("div.tabs", tabsThat(false), further.firstChild && more), further);
  const panels = model.get_child("tabs").map((child) => el("div", child));
  const brand = [fixed.logo && el("img", {src: fixed.logo, alt: ""}), fixed.site];
  const main = el("main.stack", {tabindex: "-1"}, el("div.top", model.get_child("top"), nav),
    notice, panels);
  const columns = el("div.columns", el("aside.stack", {"aria-label": words.answer}, model.get_child("side")), main);

  let restored = 0, asked = 0, view = "", comparing = [], resting;
  function restore(fragment) {
    clearTimeout(resting);
    asked += 1;
    send("restore", fragment);
  }
  function wholeView() {
    const state = JSON.parse(model.state);
    return state.restored < asked ? location.hash : hash(state.whole ?? state.fragment);
  }
  // No address holds a pasted case, so the tab keeps it while the page loads in another language.
  const aside = `prospex-view ${location.pathname}`;
  const languages = fixed.languages && languageMenu(fixed.languages, () => sessionStorage.setItem(aside, wholeView()));
  if (fixed.owns_address) {
    const {resumeAt, signal} = prospexConnection.attach(fixed.build, wholeView);
    addEventListener("hashchange", () => restore(location.hash), {signal});
    const wanted = resumeAt ?? sessionStorage.getItem(aside) ?? location.hash;
    sessionStorage.removeItem(aside);
    if (wanted) restore(wanted);
  }

  follow(model, (state) => {
    // Until a link's selection is in place, the numbers would be somebody else's.
    columns.style.visibility = state.restored || !asked ? "" : "hidden";
    models.select.value = state.model;
    compare.checked = state.compare;
    setText(notice, state.notice);
    notice.hidden = !state.notice;
    fixed.tabs.forEach(([name], index) => {
      tabs[index].setAttribute("aria-current", name === state.view && "page");
      panels[index].hidden = name !== state.view;
    });
    if (view && view !== state.view && state.restored === restored) {
      // A button inside a view may have switched tabs, and is now hidden.
      if (!tabs.includes(main.getRootNode().activeElement)) main.focus({preventScroll: true});
      if (main.getBoundingClientRect().top < 0) main.scrollIntoView();
    }
    if (view !== state.view && isFurther(state.view)) unfold(true);
    view = state.view;
    // A comparison opens above the tabs, which may have scrolled away.
    const compared = [state.pinned, state.compare];
    if (compared.some((now, index) => now && !comparing[index]) && main.getBoundingClientRect().top < 0) main.scrollIntoView();
    comparing = compared;
    if (!fixed.owns_address || state.restored < asked) return;
    clearTimeout(resting);
    if (location.hash.slice(1) !== state.fragment) {
      const write = (how) => history[how](null, "", location.pathname + location.search + hash(state.fragment));
      if (state.restored > restored) write("replaceState");
      // A drag is one step of the history, and browsers refuse a flood of new addresses.
      else if (state.gesture) resting = setTimeout(write, 250, "pushState");
      else write("pushState");
    }
    ({restored} = state);
  });

  return el("div.page", fixed.language,
    el("header",
      el("button.button.skip", {onclick: () => main.focus()}, words.skip),
      el("div.names",
        fixed.home ? el("a.brand", {href: fixed.home}, brand) : el("span.brand", brand),
        el("h1", fixed.title),
        fixed.description && el("p.soft", fixed.description)),
      el("div.row.controls", tasks.node, models.node,
        models.node && el("label.row.soft", compare, words.side_by_side)),
      el("div.row.account", languages,
        fixed.user && el("span.soft", fixed.user),
        fixed.login && el("a", {href: fixed.login, onclick: ({target}) => { target.hash = location.hash; }}, words.sign_in),
        fixed.logout && el("form", {method: "post", action: fixed.logout}, el("button.button", words.sign_out)))),
    columns,
    el("footer.soft", fixed.footer && el("p", fixed.footer), el("p", fixed.buildName)));
}
