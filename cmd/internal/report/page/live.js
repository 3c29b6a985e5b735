// A served page follows its run.

const pollEvery = 2000;
const patience = 10_000;

// What the server last sent for each part of the page, by id.
const markupOf = (parts) => new Map([...parts].map((part) => [part.id, part.outerHTML]));
let sent = markupOf(main.children);

// update replaces only the parts that changed, so that the others keep their focus and selection.
function update(text) {
  const parts = [...new DOMParser().parseFromString(text, "text/html").querySelector("main").children];
  const [before, place, wasRunning] = [sent, currentPlace(), main.querySelector(".running")];
  sent = markupOf(parts);
  for (const part of [...main.children]) {
    if (!sent.has(part.id)) part.remove();
  }
  parts.forEach((part, index) => {
    const shown = document.getElementById(part.id);
    if (!shown) {
      main.insertBefore(part, main.children[index]);
    } else if (before.get(part.id) !== sent.get(part.id)) {
      const state = stateOf(shown);
      part.hidden = shown.hidden;
      shown.replaceWith(part);
      setState(part, state);
    }
  });
  showNetwork();
  showBestWithinBudget();
  returnTo(place);
  const ending = main.querySelector(".ended")?.textContent;
  if (wasRunning || !ending) announce("ended", ending ?? "");
}

// The styles show what is true only of a live page once this element is defined. Unlike
// a class, that is not part of the markup, so no way of saving the page can copy it.
function showLive(trouble) {
  const place = currentPlace();
  if (!customElements.get("live-page")) customElements.define("live-page", class extends HTMLElement {});
  main.parentElement.classList.toggle("stale", trouble !== "");
  announce("trouble", trouble && `This page has stopped refreshing, and may be out of date: ${trouble}`);
  returnTo(place);
}

const nextPoll = () =>
  new Promise((resume) => {
    const timer = setTimeout(() => document.hidden || resume(), pollEvery);
    document.onvisibilitychange = () => document.hidden || resume(clearTimeout(timer));
  });

async function follow() {
  for (let tag = null; ; await nextPoll()) {
    try {
      const headers = tag ? { "If-None-Match": tag } : {};
      const response = await fetch(location.href, { cache: "no-store", headers, signal: AbortSignal.timeout(patience) });
      if (!response.headers.has("Coppice-Live")) {
        if (!customElements.get("live-page")) return; // Another web server holds a copy of the page.
        throw new Error("something else answers at its address.");
      }
      if (response.status !== 304) {
        const text = await response.text();
        if (!response.ok) throw new Error(text);
        update(text);
        tag = response.headers.get("ETag");
      }
      showLive("");
    } catch (error) {
      showLive(error.name === "Error" ? error.message : "its server does not answer.");
    }
  }
}

for (const id of ["trouble", "ended", "left"]) announce(id, ""); // A saved page may hold them.
if ("live" in document.body.dataset && location.protocol.startsWith("http")) follow();
try {
  keepPlaceAcrossReloads();
} catch {
  // Some browsers deny a page its storage. It then opens at the top.
}
