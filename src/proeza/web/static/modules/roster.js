// Narrows the list of sheets to the names that are typed. Whoever is ticked stays in sight.

const filter = document.getElementById("filter");

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase()
    .trim();

function narrow() {
  if (!(filter instanceof HTMLInputElement)) return;
  for (const row of document.querySelectorAll("#sheets li")) {
    const matches = folded(row.getAttribute("data-name") ?? "").includes(folded(filter.value));
    row.toggleAttribute("hidden", !(matches || row.querySelector(":checked")));
  }
}

filter?.addEventListener("input", narrow);
document.addEventListener("redrawn", narrow);
