"use strict";

const main = document.querySelector("main");
const all = (selector) => [...main.querySelectorAll(selector)];

// The network that the reader chose, or null while the page's own choice stands.
let chosen = null;

// showNetwork shows the chosen network or, once a live search has replaced it, the nearest in size.
function showNetwork() {
  const buttons = all(".choices button");
  let id = main.querySelector("#networks")?.dataset.first;
  if (chosen) {
    const distance = ({ dataset }) => (dataset.choose === chosen.id ? -1 : Math.abs(dataset.size - chosen.size));
    id = [...buttons].sort((a, b) => distance(a) - distance(b))[0]?.dataset.choose;
  }
  for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.choose === id);
  for (const section of all(".network")) section.hidden = section.dataset.network !== id;
}

function choose(id) {
  chosen = { id, size: all(".choices button").find((button) => button.dataset.choose === id).dataset.size };
  showNetwork();
}

function download(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function saveFigure(figure, format) {
  const svg = figure.querySelector("svg");
  const text = new XMLSerializer().serializeToString(svg);
  const network = figure.closest("[id^=network-]")?.dataset.network;
  const name = [document.body.dataset.name, network, figure.dataset.name].filter(Boolean).join("-") + "." + format;
  if (format === "svg") return download(name, new Blob([text], { type: "image/svg+xml" }));

  const image = new Image();
  image.src = "data:image/svg+xml," + encodeURIComponent(text);
  await image.decode();
  const pixelsPerPoint = 300 / 72;
  const canvas = document.createElement("canvas");
  canvas.width = svg.viewBox.baseVal.width * pixelsPerPoint;
  canvas.height = svg.viewBox.baseVal.height * pixelsPerPoint;
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(name, blob));
}

async function copy(button) {
  const code = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  } catch {
    // Browsers keep the clipboard from pages that other machines serve.
    getSelection().selectAllChildren(code);
  }
}

main.addEventListener("click", (event) => {
  const control = event.target.closest("button, a");
  const data = control?.dataset ?? {};
  if ("choose" in data) choose(data.choose);
  if ("save" in data) saveFigure(control.closest("figure"), data.save);
  if ("copy" in data) copy(control);
  if ("file" in data) download(data.file, new Blob([main.querySelector("#settings pre").textContent]));
});

// What the server last sent for each part of the page, by id.
let sent = new Map();

// update replaces only the parts that changed, so that the others keep their scrolling and selection.
function update(text) {
  const parts = [...new DOMParser().parseFromString(text, "text/html").querySelector("main").children];
  const before = sent;
  sent = new Map(parts.map((part) => [part.id, part.outerHTML]));
  const settingsOpen = main.querySelector("#settings")?.open;
  for (const part of [...main.children]) {
    if (!sent.has(part.id)) part.remove();
  }
  parts.forEach((part, place) => {
    const shown = document.getElementById(part.id);
    if (!shown) main.insertBefore(part, main.children[place]);
    else if (before.get(part.id) !== sent.get(part.id)) shown.replaceWith(part);
  });
  main.querySelector("#settings").open = settingsOpen;
  showNetwork();
}

async function follow() {
  const trouble = document.getElementById("trouble");
  for (let tag = null; ; ) {
    await new Promise((resume) => setTimeout(resume, 2000));
    if (document.hidden) continue;
    try {
      const response = await fetch(location.href, { cache: "no-store", headers: tag ? { "If-None-Match": tag } : {} });
      if (response.status !== 304) {
        const text = await response.text();
        if (!response.ok) throw new Error(text);
        update(text);
        tag = response.headers.get("ETag");
      }
      trouble.hidden = true;
    } catch (error) {
      trouble.textContent = "This page has stopped refreshing: " + (error instanceof TypeError ? "its server does not answer." : error.message);
      trouble.hidden = false;
    }
  }
}

if ("live" in document.body.dataset) follow();
