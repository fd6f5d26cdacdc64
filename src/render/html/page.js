// @ts-check
// The address holds all state, as `#TARGET?q=...&component=...&owner=...&hide=...`. The controls
// and the lists are always drawn from it, so Back, a reload and a shared link all agree.

/** @typedef {{target: string, q: string, component: string, owner: string, hide: string[]}} View */

const HIDDEN_AT_FIRST = "routine";

/** @type {(selector: string, within?: ParentNode) => any[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

const search = byId("search");
const boxes = all("#changes input");
const rows = all(".resource");
const findings = all(".finding");
/** The text of each row and finding, in lower case. It is gathered on the first search. */
const texts = new Map();

/** @returns {View} */
function viewInAddress() {
  const [target, ...query] = location.hash.slice(1).split("?");
  const values = new URLSearchParams(query.join("?"));
  return {
    target,
    q: values.get("q") ?? "",
    component: values.get("component") ?? "",
    owner: values.get("owner") ?? "",
    hide: (values.get("hide") ?? HIDDEN_AT_FIRST).split(",").filter(Boolean),
  };
}

/** @param {View} view */
function addressOf({ target, q, component, owner, hide }) {
  const values = new URLSearchParams(Object.entries({ q, component, owner }).filter(([, value]) => value));
  if (hide.join() !== HIDDEN_AT_FIRST) values.set("hide", hide.join());
  const query = values.toString();
  return query ? `#${target}?${query}` : `#${target}`;
}

/** @param {View} view */
function isNarrowed(view) {
  return Boolean(view.q.trim() || view.component || view.owner);
}

/** @param {HTMLElement} item @returns {string} */
function textOf(item) {
  if (!texts.has(item)) texts.set(item, `${item.dataset.rule ?? ""} ${item.textContent}`.toLowerCase());
  return texts.get(item);
}

/** @param {HTMLElement} item @param {View} view */
function fits(item, view) {
  if (view.component && item.dataset.component !== view.component) return false;
  if (view.owner && item.dataset.owner !== view.owner) return false;
  const words = view.q.toLowerCase().split(/\s+/).filter(Boolean);
  return words.every((word) => textOf(item).includes(word));
}

/** A link from another report may name a value that this one lacks. @param {HTMLSelectElement} select @param {string} value */
function choose(select, value) {
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
  select.value = value;
}

/** @param {View} view */
function draw(view) {
  if (search.value !== view.q) search.value = view.q;
  choose(byId("component"), view.component);
  choose(byId("owner"), view.owner);
  for (const box of boxes) box.checked = !view.hide.includes(box.value);
  const [ofFindings, ofResources] = all("#status a");
  ofFindings.textContent = `${drawFindings(view)} of ${findings.length} findings`;
  ofResources.textContent = `${drawResources(view)} of ${rows.length} resources`;
  byId("status").hidden = !isNarrowed(view);
}

/** @param {View} view @returns {number} how many are shown */
function drawFindings(view) {
  for (const finding of findings) finding.hidden = !fits(finding, view);
  for (const group of all(".group")) {
    const total = all(".finding", group).length;
    const shown = all(".finding:not([hidden])", group).length;
    group.hidden = shown === 0;
    group.querySelector(".count").textContent = shown < total ? `${shown} of ${total}` : total;
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  byId("no-findings").hidden = shown > 0 || findings.length === 0;
  return shown;
}

/** @param {View} view @returns {number} how many are shown */
function drawResources(view) {
  const fitting = new Set(rows.filter((row) => fits(row, view)));
  const unticked = [...fitting].filter((row) => view.hide.includes(row.dataset.change));
  for (const row of rows) row.hidden = !fitting.has(row) || view.hide.includes(row.dataset.change);
  const shown = fitting.size - unticked.length;
  byId("shown").value = `${shown} of ${rows.length}`;
  byId("no-resources").hidden = fitting.size > 0 || rows.length === 0;
  byId("unticked").hidden = unticked.length === 0 || (shown > 0 && !isNarrowed(view));
  const changes = [...new Set(unticked.map((row) => row.dataset.change))].join(" or ");
  byId("unticked").firstChild.textContent = `Not listed: ${unticked.length} more, marked as ${changes}.`;
  return shown;
}

/** Drops as much of the search as hides the view's own target. @param {View} view @returns {View} */
function withTargetShown(view) {
  const item = byId(view.target)?.closest(".resource, .finding");
  if (!item) return view;
  const hide = view.hide.filter((change) => change !== item.dataset.change);
  return fits(item, view) ? { ...view, hide } : { ...view, hide, q: "", component: "", owner: "" };
}

/** Opens an element and the folds around it, and scrolls it to just below the bar. @param {string} id */
function reveal(id) {
  const target = byId(id);
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  for (const earlier of all(".linked")) earlier.classList.remove("linked");
  target.classList.add("linked");
  document.documentElement.style.scrollPaddingTop = `${byId("bar").offsetHeight + 8}px`;
  target.scrollIntoView();
  const focused = target.matches("details") ? target.firstElementChild : target;
  if (focused === target) target.tabIndex = -1;
  focused.focus({ preventScroll: true });
}

function followAddress() {
  const view = withTargetShown(viewInAddress());
  if (location.hash) history.replaceState(null, "", addressOf(view));
  draw(view);
  reveal(view.target);
}

/** Changes the view as a step that Back undoes. @param {Partial<View>} changes */
function go(changes) {
  history.pushState(null, "", addressOf({ ...viewInAddress(), ...changes }));
  followAddress();
}

/** Changes the view in place. @param {Partial<View>} changes */
function amend(changes) {
  const view = { ...viewInAddress(), ...changes };
  history.replaceState(null, "", addressOf(view));
  draw(view);
}

addEventListener("input", () => {
  const hide = boxes.filter((box) => !box.checked).map((box) => box.value);
  amend({ target: "", q: search.value, component: byId("component").value, owner: byId("owner").value, hide });
});

addEventListener("click", (event) => {
  const clicked = /** @type {HTMLElement} */ (event.target);
  const link = clicked.closest("a[href^='#']");
  const component = clicked.closest("button")?.dataset.component;
  const row = /** @type {HTMLDetailsElement | undefined} */ (clicked.closest(".resource > summary")?.parentElement);
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    go({ target: link.getAttribute("href")?.slice(1) });
  } else if (component) {
    go({ target: "resources", q: "", owner: "", component, hide: [] });
  } else if (row) {
    amend({ target: row.open ? "" : row.id });
  } else if (clicked.id === "clear") {
    amend({ q: "", component: "", owner: "" });
  } else if (clicked.matches("#unticked button")) {
    amend({ hide: [] });
  }
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = all(".card:not([open]), :is(.gain, .card) .more:not([open])");
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)), { once: true });
});

addEventListener("hashchange", followAddress);
// A browser may put old values back into the controls after this script has run.
addEventListener("pageshow", () => draw(viewInAddress()));
followAddress();
