// The buttons that save a figure or the settings, and copy a command.

function download(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// fileName says what a figure is, as in wine-120-connections-confusion-matrix.
function fileName(figure) {
  const words = [document.body.dataset.name, figure.closest(".network")?.dataset.label, figure.querySelector("h3").textContent];
  return words.filter(Boolean).join(" ").toLowerCase().replaceAll(",", "").replaceAll("²", "2").match(/[\p{L}\p{M}\p{N}]+/gu).join("-");
}

async function saveFigure(figure, format) {
  const svg = figure.querySelector("svg").cloneNode(true);
  const font = document.createElementNS(svg.namespaceURI, "style");
  font.textContent = document.getElementById("font").textContent;
  svg.append(font);
  const text = new XMLSerializer().serializeToString(svg);
  const name = `${fileName(figure)}.${format}`;
  if (format === "svg") return download(name, new Blob([text], { type: "image/svg+xml" }));

  const image = new Image();
  image.src = "data:image/svg+xml," + encodeURIComponent(text);
  await image.decode();
  const pixelsPerPoint = 300 / 72;
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(svg.viewBox.baseVal.width * pixelsPerPoint);
  canvas.height = Math.round(svg.viewBox.baseVal.height * pixelsPerPoint);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  // A canvas does not record its resolution, so the chunks that do are put in after the header.
  const headerBytes = 33;
  const labels = Uint8Array.from(atob(document.body.dataset.pngLabels), (letter) => letter.charCodeAt(0));
  canvas.toBlob((png) => download(name, new Blob([png.slice(0, headerBytes), labels, png.slice(headerBytes)], { type: png.type })));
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
  const button = event.target.closest("button");
  const data = button?.dataset ?? {};
  if ("save" in data) saveFigure(button.closest("figure"), data.save);
  if ("copy" in data) copy(button);
  if ("file" in data) download(data.file, new Blob([main.querySelector("#settings pre").textContent]));
});
