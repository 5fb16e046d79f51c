// Switches between views, shows the details of what is selected, and sorts tables. It only moves,
// copies and hides elements that are already on the page, so no text is ever parsed as markup.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const panel = document.getElementById("panel");
let selected = null;

function showChosenViews() {
  const detail = document.getElementById("detail")?.selectedOptions[0];
  const chosen = {
    group: document.getElementById("group")?.value ?? "0",
    detail: detail?.value ?? "",
    level: detail?.dataset.level ?? "0",
  };
  for (const [choice, value] of Object.entries(chosen)) {
    for (const view of all(`:is(div, details)[data-${choice}]`)) {
      view.hidden = view.dataset[choice] !== value;
      view.classList.add("switched");
      view.toggleAttribute("open", true);
    }
  }
  closePanel();
}

/** A table's row as a list of its headings and cells. */
function describeRow(row) {
  const list = document.createElement("dl");
  const headings = row.closest("table").tHead.rows[0].cells;
  for (const cell of row.cells) {
    if (cell.textContent.trim() === "") continue;
    const term = document.createElement("dt");
    const value = document.createElement("dd");
    term.textContent = headings[cell.cellIndex].textContent;
    value.append(...cell.cloneNode(true).childNodes);
    list.append(term, value);
  }
  return list;
}

function closePanel() {
  selected?.setAttribute("aria-pressed", "false");
  if (panel.contains(document.activeElement)) selected?.focus();
  selected = null;
  panel.hidden = true;
}

function select(part) {
  const wasSelected = part === selected;
  closePanel();
  if (wasSelected) return;
  const copies = part.dataset.details.split(" ").map((id) => {
    const source = document.getElementById(id);
    const copy = source.matches("tr") ? describeRow(source) : source.cloneNode(true);
    copy.removeAttribute("id");
    return copy;
  });
  panel.lastElementChild.replaceChildren(...copies);
  selected = part;
  part.setAttribute("aria-pressed", "true");
  // On the side where it hides the selection least.
  const { left, right } = part.getBoundingClientRect();
  panel.classList.toggle("left", left + right > innerWidth);
  panel.hidden = false;
  panel.focus({ preventScroll: true });
}

/** Numbers go by their value, and empty cells come last either way. */
function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const valueOf = (row) => {
    const cell = row.cells[heading.cellIndex];
    return (cell.dataset.value ?? cell.textContent).trim();
  };
  const compare = (one, other) => {
    if (one === "" || other === "") return (one === "") - (other === "");
    const difference = Number(one) - Number(other);
    return direction * (Number.isNaN(difference) ? one.localeCompare(other, "en", { numeric: true }) : difference);
  };
  const body = heading.closest("table").tBodies[0];
  body.append(...[...body.rows].sort((one, other) => compare(valueOf(one), valueOf(other))));
}

for (const heading of all("table[data-file] th")) {
  const button = document.createElement("button");
  button.type = "button";
  button.append(...heading.childNodes);
  heading.append(button);
}
for (const part of all("[data-details]")) {
  part.setAttribute("tabindex", "0");
  part.setAttribute("role", "button");
  part.setAttribute("aria-pressed", "false");
}

document.addEventListener("change", showChosenViews);
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-details]")) select(target.closest("[data-details]"));
  if (target.closest("th button")) sortBy(target.closest("th"));
  if (target.id === "close") closePanel();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closePanel();
  if (["Enter", " "].includes(event.key) && event.target.matches("[data-details]")) {
    event.preventDefault();
    select(event.target);
  }
});

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = all("details:not([open])");
  for (const part of folded) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of folded) part.open = false;
});

document.getElementById("controls").hidden = false;
showChosenViews();
