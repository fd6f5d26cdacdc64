// @ts-check
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const boxes = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".controls [type=checkbox]")]);
const rows = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".resource")]);
/** @type {string[] | undefined} */
let texts;

/** @returns {void} */
function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length) texts ??= rows.map((row) => (row.textContent ?? "").toLowerCase());
  const changes = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
  rows.forEach((row, at) => {
    row.hidden = !changes.has(row.dataset.change ?? "") || !words.every((word) => texts?.[at].includes(word));
  });
  shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

/**
 * Opens the resource that a link names, even if the filter hides it.
 * @param {string} hash
 * @returns {void}
 */
function reveal(hash) {
  const row = rows.find((row) => `#${row.id}` === hash);
  if (!row) return;
  row.hidden = false;
  row.open = true;
  row.scrollIntoView();
  row.querySelector("summary")?.focus();
}

[search, ...boxes].forEach((control) => control.addEventListener("input", filter));
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement) reveal(target.hash);
  if (target instanceof HTMLButtonElement) {
    search.value = target.dataset.component ?? "";
    filter();
    document.getElementById("resources")?.scrollIntoView();
    search.focus();
  }
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
filter();
reveal(location.hash);
