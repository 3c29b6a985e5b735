// The reader's place, which outlasts a refresh and a reload although the parts above it change in height.

// A network's part is known as whichever is shown, since a live search may replace the network itself.
const selectorOf = (part) => (part.matches(".network") ? ".network:not([hidden])" : "#" + part.id);

function currentPlace() {
  const firstInView = (elements) => elements.find((element) => element.getBoundingClientRect().bottom > 0);
  const part = scrollY > 0 && firstInView(all(":scope > section"));
  if (!part) return null;
  const figure = firstInView(all("figure", part));
  const selectors = [figure && `${selectorOf(part)} [data-name="${figure.dataset.name}"]`, selectorOf(part)];
  return selectors.filter(Boolean).map((selector) => ({ selector, top: main.querySelector(selector).getBoundingClientRect().top }));
}

function returnTo(place) {
  const mark = place?.find(({ selector }) => main.querySelector(selector));
  const moved = mark ? main.querySelector(mark.selector).getBoundingClientRect().top - mark.top : 0;
  if (Math.abs(moved) >= 1) scrollBy(0, moved);
}

// What the reader has typed, opened and scrolled within a part.
const controlsOf = (part) => all("input, details, .scroll", part);
const stateOf = (part) => controlsOf(part).map(({ value, open, scrollTop, scrollLeft }) => ({ value, open, scrollTop, scrollLeft }));
const setState = (part, state) => controlsOf(part).forEach((control, i) => Object.assign(control, state?.[i]));

function keepPlaceAcrossReloads() {
  const key = "coppice " + location.pathname + " " + document.body.dataset.name;
  const kept = JSON.parse(sessionStorage.getItem(key));
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => {
    const states = Object.fromEntries([...main.children].map((part) => [part.id, stateOf(part)]));
    sessionStorage.setItem(key, JSON.stringify({ chosen, place: currentPlace(), states }));
  });
  if (!kept || performance.getEntriesByType("navigation")[0].type === "navigate") return;
  chosen = kept.chosen;
  showNetwork();
  for (const part of main.children) setState(part, kept.states[part.id]);
  showBestWithinBudget();
  returnTo(kept.place);
}
