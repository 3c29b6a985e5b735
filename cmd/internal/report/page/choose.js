// Which network is shown: the page's own choice, the reader's, or the best within the reader's budget.

const main = document.querySelector("main");
const all = (selector, within = main) => [...within.querySelectorAll(selector)];

// The data of the button that the reader chose, or null while the page's own choice stands.
let chosen = null;

function announce(id, text) {
  const alert = document.getElementById(id);
  alert.hidden = !text;
  if (alert.firstChild.textContent !== text) alert.firstChild.textContent = text;
}

// showNetwork shows the chosen network or, once a live search has replaced it, the nearest in size on the front.
function showNetwork() {
  const choices = all(".choices button").map((button) => button.dataset);
  const same = choices.find((choice) => choice.choose === chosen?.choose);
  const distance = (choice) => Math.abs(choice.size - chosen.size);
  const nearest = chosen && choices.filter((choice) => choice.front !== "false").sort((a, b) => distance(a) - distance(b))[0];
  const id = (same ?? nearest)?.choose ?? main.querySelector("#networks")?.dataset.first;
  for (const button of all(".choices button")) button.setAttribute("aria-pressed", button.dataset.choose === id);
  for (const section of all(".network")) section.hidden = section.dataset.network !== id;

  let news = "";
  if (chosen?.front && !same && id) {
    news = `Network ${chosen.choose}, which you chose, has left the front and can no longer be exported. The nearest in size, ${id}, is shown instead.`;
  } else if (chosen?.front === "true" && same?.front === "false") {
    news = `Network ${id}, which you chose, has left the front: one that is no larger now does better. It can still be exported.`;
  }
  announce("left", news);
}

function choose(id) {
  chosen = { ...all(".choices button").find((button) => button.dataset.choose === id).dataset };
  showNetwork();
}

function showBestWithinBudget() {
  const limits = all("#budget input").filter((input) => input.value !== "");
  const fits = (offer) => limits.every((input) => Number(offer.dataset[input.name]) <= input.valueAsNumber);
  const offers = all("#offers > div"); // the best first, and last the one that says that nothing fits
  const best = limits.length > 0 && (offers.find(fits) ?? offers.at(-1));
  for (const offer of offers) offer.hidden = offer !== best;
}

main.addEventListener("input", showBestWithinBudget);
document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a");
  const data = control?.dataset ?? {};
  if ("choose" in data) choose(data.choose);
  if ("accept" in data) choose(main.querySelector(".network:not([hidden])").dataset.network);
  if ("dismiss" in data) control.parentElement.hidden = true;
  if (control?.hash) {
    // A fragment in the address would win over the reader's place on a reload.
    event.preventDefault();
    document.querySelector(control.hash).scrollIntoView();
  }
});
