// @ts-check
const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const text = /** @type {HTMLInputElement} */ (document.getElementById("text"));
const only = /** @type {HTMLSelectElement} */ (document.getElementById("only"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const rows = /** @type {HTMLTableRowElement[]} */ ([...document.querySelectorAll("#fixtures tbody tr")]);

/** @returns {void} */
function filter() {
  const wanted = text.value.trim().toLowerCase();
  for (const row of rows) {
    const isNamed = (row.cells[0].textContent ?? "").toLowerCase().includes(wanted);
    row.hidden = !isNamed || (only.value !== "" && !(row.dataset.tags ?? "").split(" ").includes(only.value));
  }
  shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// A link to a row must find it, whatever the filters hid.
window.addEventListener("hashchange", () => {
  const row = rows.find((own) => own.matches(":target") && own.hidden);
  if (row) {
    form.reset();
    filter();
    row.scrollIntoView();
  }
});
form.hidden = false;
filter();
