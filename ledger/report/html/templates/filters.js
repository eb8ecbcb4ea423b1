
// A view says which entries are shown, such as { search: "edge", verdict: "holds" }.
const form = document.querySelector(".filters");
const CONTROLS = ["search", "paper", "verdict", "status", "grade"];
const FACTS = ["verdict", "status", "grade", "standing", "strength"];
const sections = parts.filter((part) => part.matches("section"));
const contents = all(".contents");
const nearScreen = new Set();
let view = {};
let terms = [];

function tests() {
  const found = FACTS.filter((name) => view[name]).map((name) => (entry) => entry.fact(name) === view[name]);
  if (view.paper) found.push((entry) => entry.papers.includes(view.paper));
  if (view.origin) found.push((entry) => (entry.fact("status") === "added") === (view.origin === "ledger"));
  for (const [id, list] of [[view.only, ".rests"], [view.falls, ".falls"]]) {
    const related = id && reached(id, list);
    if (related) found.push((entry) => related.has(entry.card.id));
  }
  for (const term of terms) found.push((entry) => searchedText(entry, view.unfold).search(term) >= 0);
  return found;
}

// The parts of the view that no control shows.
function described() {
  return [
    view.origin && (view.origin === "ledger" ? "added by the ledger" : "the paper’s own"),
    view.standing && (JSON.parse(form.dataset.standings)[view.standing] ?? view.standing),
    view.strength && (view.strength === "guarantee" ? "proved" : "only evidence"),
    view.only && `${view.only} and all that it rests on`,
    view.falls && `all that would fall with ${view.falls.replace("/cite/", "")}`,
  ].filter(Boolean).join(", ");
}

function show(next) {
  if (Boolean(next.unfold) !== Boolean(view.unfold)) {
    for (const entry of entries.values()) unfold(entry, Boolean(next.unfold));
  }
  view = next;
  terms = patterns(view.search ?? "");
  const wanted = tests();
  const occupied = new Set();
  let total = 0;
  for (const { element, members } of batches) {
    let count = 0;
    for (const entry of members) count += entry.shown = wanted.every((test) => test(entry));
    setHidden(element, !count);
    if (!count) continue;
    total += count;
    for (const entry of members) setHidden(entry.card, !entry.shown);
    element.style.setProperty("--entries", count);
    for (let part = element; part && !occupied.has(part); part = part.parentElement) occupied.add(part);
  }
  for (const section of sections) setHidden(section, !occupied.has(section));

  for (const name of CONTROLS) {
    if (form.elements[name].value !== (view[name] ?? "")) form.elements[name].value = view[name] ?? "";
  }
  form.elements.unfold.setAttribute("aria-pressed", Boolean(view.unfold));
  const showing = `Showing ${total.toLocaleString("en")} of ${entries.size.toLocaleString("en")}`;
  form.querySelector("output").textContent = wanted.length ? [showing, described()].filter(Boolean).join(": ") : "";
  document.querySelector(".nothing").hidden = total > 0 || !wanted.length;
  for (const list of contents) list.hidden = wanted.length > 0;
  highlightNearScreen();
}

function setHidden(element, hidden) {
  if (element.hidden !== hidden) element.hidden = hidden;
}

function highlightNearScreen() {
  const near = batches.filter(({ element }) => nearScreen.has(element)).flatMap(({ members }) => members);
  highlight(near.filter(({ shown }) => shown).map(({ card }) => card), terms, view.unfold);
}

function prepareFilters() {
  const watcher = new IntersectionObserver((changes) => {
    for (const { target: batch, isIntersecting } of changes) {
      nearScreen[isIntersecting ? "add" : "delete"](batch);
      if (isIntersecting) batch.classList.add("reached");
    }
    highlightNearScreen();
  }, { rootMargin: "100% 0px" });
  for (const { element } of batches) watcher.observe(element);
  for (const select of all("select", form)) {
    const values = new Set();
    for (const entry of entries.values()) {
      for (const value of select.name === "paper" ? entry.papers : [entry.fact(select.name)]) values.add(value);
    }
    values.delete(null);
    for (const value of values) select.add(new Option(value, value));
    select.hidden = values.size < 2;
  }
  form.hidden = false;
}
