// Python is asked for a chart once its box is nearly in sight, so that the text need not wait. It is
// asked for one at a time, so that a click never waits behind them all.
function makeCharts(model, onDrawn = () => {}) {
  const places = new Map(), wanted = new Set();
  let asked = null;

  function askNext() {
    if (asked || !wanted.size) return;
    [asked] = wanted;
    wanted.delete(asked);
    model.send_msg(["plot", ...asked.key]);
  }
  const inSight = new IntersectionObserver((entries) => {
    for (const {target} of entries.filter((entry) => entry.isIntersecting)) {
      inSight.unobserve(target);
      wanted.add(places.get(target));
    }
    askNext();
  }, {rootMargin: "200px"});

  function discard(place) {
    place.isGone = true;
    wanted.delete(place);
    if (asked === place) asked = null;
    place.views?.clear();
    if (place.views) Bokeh.documents.splice(Bokeh.documents.indexOf(place.document), 1);
    place.views = null;
  }

  model.on("msg:custom", async (message) => {
    const {key, chart} = JSON.parse(message), place = asked;
    if (!place || String(key) !== String(place.key)) return;
    asked = null;
    askNext();
    if (!chart) return; // a newer state is on its way
    place.views = await Bokeh.embed.embed_item(chart, place.node);
    place.document = place.views.roots[0].model.document;
    if (place.isGone) discard(place);
    else onDrawn(place.document);
  });
  model.on("remove", () => places.forEach(discard));

  // An old chart goes at once, as it must not stand under a new text.
  return (box, ...key) => {
    const old = places.get(box);
    if (String(old?.key) === String(key)) return;
    if (old) discard(old);
    places.set(box, {key, node: el("div")});
    box.replaceChildren(places.get(box).node);
    inSight.unobserve(box);
    inSight.observe(box);
  };
}
