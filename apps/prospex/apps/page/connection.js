// Keeps a page connected, and its figures honest while it is not. A new session opens in place, as
// a reload could end on the browser's error page. Times are in milliseconds.
const prospexConnection = (() => {
  const BATCH = 200; // one ping stands for all that was sent in this time, such as a drag
  const STALE_AFTER = 1200; // an answer usually takes under 100
  const RETRY_AFTER = 4000; // of silence; the old session still wins if it answers first
  const HEARTBEAT = 20000; // finds a dead socket before the next click does
  const LONGEST_PAUSE = 5000, PAGE_TIMEOUT = 8000, SESSION_TIMEOUT = 60000;

  const {ClientConnection} = Bokeh.require("client/connection"), {Message} = Bokeh.require("protocol/message");
  const settingsOf = (page) => JSON.parse(page.getElementById("session")?.textContent ?? "null");
  // Other scripts, or another language, need a reload.
  const versionOf = (settings) => JSON.stringify([settings.scripts, settings.words]);
  const own = settingsOf(document), {words} = own;
  const app = document.getElementById("app"), banner = document.getElementById("connection");
  const [sentence, button] = banner.children;

  // A session and its socket. Pings are numbered, and each is answered after all that went before it.
  class Line extends ClientConnection {
    pings = 0;
    unanswered = []; // {ping, since, isAction}
    ended = new AbortController();

    async open() {
      const connecting = this.connect(), timer = setTimeout(() => this.socket?.close(), SESSION_TIMEOUT);
      this.socket.addEventListener("close", () => setTimeout(lose, leftAt + RETRY_AFTER - performance.now(), this));
      const {document: live} = await connecting.finally(() => clearTimeout(timer));
      // Bokeh takes a patch's models for new ones of the page's own, and would send them back whole.
      const apply = live.apply_json_patch.bind(live);
      live.apply_json_patch = (...patch) => {
        const unsent = new Set(live._new_models);
        apply(...patch);
        live._new_models = unsent;
      };
      live.on_message("pong", (ping) => {
        this.unanswered = this.unanswered.filter((sent) => sent.ping > ping);
        app.style.minHeight = "";
        draw();
      });
      live.on_message("tell", (key) => {
        this.told = key;
        draw();
      });
      return this;
    }

    send(message) {
      super.send(message);
      if (this.session && this.socket) this.expectAnswer(true);
    }

    expectAnswer(isAction) {
      this.unanswered.push({ping: this.pings + 1, since: performance.now(), isAction});
      this.batch ??= setTimeout(() => {
        this.batch = null;
        super.send(Message.create("PATCH-DOC", {}, {events: [{kind: "MessageSent", msg_type: "ping", msg_data: ++this.pings}]}));
        for (const time of [STALE_AFTER, RETRY_AFTER]) setTimeout(draw, time);
      }, BATCH);
    }

    hasWaited(time, counts = () => true) {
      return this.unanswered.some((sent) => counts(sent) && performance.now() - sent.since >= time);
    }

    end() {
      this.ended.abort();
      this.close();
      this.views?.clear();
    }
  }

  let line = null, isLost = false, isTrying = false, isRenewing = false, hasFailed = false;
  let leftAt = -RETRY_AFTER; // signing out closes the socket, and a reload would cut that short
  let note = "", resumeAt = null, hurry = () => {};
  const needsLine = () => !line || isLost || isRenewing || line.hasWaited(RETRY_AFTER);

  function draw() {
    const isWaiting = line?.hasWaited(STALE_AFTER, (sent) => sent.isAction), isDown = hasFailed && (!line || isLost || isWaiting);
    const key = isDown ? (line ? "lost" : "unreachable") : isWaiting || isLost ? "waiting" : note || line?.told || "";
    app.setAttribute("aria-busy", Boolean(isWaiting || isLost));
    app.inert = isLost;
    if (banner.className !== key) {
      banner.className = key;
      sentence.textContent = words[key] ?? "";
      button.textContent = words[`${key}_action`] ?? "";
    }
    if (needsLine() && !isTrying) keepTrying();
  }

  function lose(lost) {
    isLost ||= lost === line;
    draw();
  }

  // A browser's idle connections, up to six, die with the socket, and each would hold a request until
  // it timed out. So another request joins those that hang.
  async function fetchPage() {
    const done = new AbortController(), signal = AbortSignal.any([done.signal, AbortSignal.timeout(PAGE_TIMEOUT)]);
    const {promise, resolve, reject} = Promise.withResolvers();
    const ask = () => fetch(location.pathname + location.search, {redirect: "manual", cache: "no-store", signal})
      .then(async (reply) => resolve([reply, await reply.text()])).catch(reject);
    const again = setInterval(ask, STALE_AFTER);
    ask();
    return promise.finally(() => {
      clearInterval(again);
      done.abort();
    });
  }

  // The address gives a token for a new session, unless the server has another page to show.
  async function fetchToken() {
    const [reply, text] = await fetchPage();
    const page = new DOMParser().parseFromString(text, "text/html"), settings = settingsOf(page);
    if (settings && versionOf(settings) === versionOf(own)) return settings.token;
    const isOurs = settings || page.querySelector("meta[name=generator][content=Prospex]"); // and not a proxy's
    // Our 503 says why the explainer is withheld, and comes back by itself. Our 500 does neither.
    if (reply.type === "opaqueredirect" || [401, 403].includes(reply.status) || (isOurs && reply.status !== 500)) {
      location.reload();
      await new Promise((resolve) => setTimeout(resolve, PAGE_TIMEOUT));
    }
    throw new Error(`No session: ${reply.status}`);
  }

  async function keepTrying(firstToken) {
    isTrying = true;
    const address = Bokeh.require("embed/server")._get_ws_url();
    const query = new URLSearchParams(location.search);
    query.set("language", document.documentElement.lang);
    for (let pause = 500; needsLine(); pause = Math.min(2 * pause, LONGEST_PAUSE), firstToken = null) {
      try {
        const token = firstToken ?? await fetchToken(), open = () => new Line(address, token, String(query)).open();
        const fresh = await open().catch(open); // or a proxy that takes turns would always pick the same process
        if (needsLine()) await replaceLine(fresh);
        else fresh.end();
      } catch {
        hasFailed = true;
        draw();
        // The jitter keeps a restarted server from meeting all its pages at once.
        await new Promise((resolve) => setTimeout(hurry = resolve, pause * (1 - Math.random() / 2)));
      }
    }
    isTrying = hasFailed = false;
    draw();
  }

  async function replaceLine(fresh) {
    const old = line;
    resumeAt = old?.fragment?.() ?? resumeAt;
    note = old?.unanswered.some((sent) => sent.isAction) ? "resumed" : "";
    fresh.earlierBuild = isRenewing ? null : old?.build;
    if (old) app.style.minHeight = `${app.offsetHeight}px`; // or the page would jump to its top
    [line, isLost, isRenewing] = [fresh, false, false];
    old?.end();
    fresh.views = await Bokeh.embed.add_document_standalone(fresh.session.document, app);
  }

  const beat = () => document.hidden || needsLine() || line.expectAnswer(false);
  setInterval(beat, HEARTBEAT);
  document.addEventListener("visibilitychange", beat);
  addEventListener("beforeunload", () => { leftAt = performance.now(); });
  addEventListener("online", () => hurry());
  addEventListener("pageshow", (event) => event.persisted && lose(line));
  app.addEventListener("click", () => {
    note = "";
    draw();
  });
  button.onclick = () => {
    isRenewing = !needsLine();
    hurry();
    draw();
  };
  keepTrying(own.token);
  setTimeout(() => { // a page is never left blank
    hasFailed ||= !line;
    draw();
  }, PAGE_TIMEOUT);

  return {
    // The shell says how to ask for its view, and learns which view to open and when it has ended.
    attach(build, fragment) {
      if (line.earlierBuild && line.earlierBuild !== build) note = "updated";
      Object.assign(line, {build, fragment});
      return {resumeAt, signal: line.ended.signal};
    },
  };
})();
