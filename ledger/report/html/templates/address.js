
// The address is "#PLACE?VIEW". History also keeps where on the screen that place was, and what was unfolded.
const lost = document.querySelector(".lost");
let place = "";

function parse(hash) {
  const [, name, query] = hash.match(/^#?([^?]*)(?:\?(.*))?$/s);
  // Unlike decodeURIComponent, this decodes a stray % without throwing.
  const id = new URLSearchParams(`id=${name.replace(/[+&]/g, encodeURIComponent)}`).get("id");
  return [id, query === undefined ? null : Object.fromEntries(new URLSearchParams(query))];
}

function address(id, shown) {
  const query = String(new URLSearchParams(Object.entries(shown).filter(([, value]) => value)));
  return `#${id.replace(/[%?]/g, encodeURIComponent)}${query && "?"}${query}`;
}

const isHidden = (element) => Boolean(element?.closest("[hidden]"));

// The lower edge of the bars that stay at the top.
function ceiling() {
  const bar = document.querySelector("nav").getBoundingClientRect().bottom;
  const { top, bottom } = form.getBoundingClientRect();
  return Math.abs(top - bar) < 2 ? bottom : bar;
}

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > ceiling() + 20 && top < innerHeight - 40;
}

// The entries whose evidence the reader has folded or unfolded one by one.
const toggled = () => [...entries.values()].filter((entry) => evidenceOf(entry).open !== Boolean(view.unfold));

// Writes the reader's place into the present step of the history.
function remember() {
  let element = document.getElementById(place);
  if (!element?.matches("article, .work") || !isOnScreen(element)) {
    element = document.elementFromPoint(innerWidth / 2, ceiling() + 24)?.closest("main [id^='/'], article") ?? element;
  }
  if (!element) return;
  place = element.id;
  const state = { top: element.getBoundingClientRect().top, toggled: toggled().map(({ card }) => card.id) };
  history.replaceState(state, "", address(place, view));
}

function scrollToPlace(top) {
  const element = document.getElementById(place);
  if (!element || isHidden(element)) return;
  element.closest(".batch")?.classList.add("reached");
  element.scrollIntoView();
  if (top !== undefined) scrollBy(0, element.getBoundingClientRect().top - top);
}

// Makes the page what the address and the history say.
function arrive() {
  const [id, wanted] = parse(location.hash);
  const element = document.getElementById(id);
  const { state } = history;
  place = id;
  show(wanted ?? {});
  if (isHidden(element)) show({ unfold: view.unfold });
  if (state) {
    for (const entry of toggled()) unfold(entry, Boolean(view.unfold));
    for (const name of state.toggled) if (entries.has(name)) unfold(entries.get(name), !view.unfold);
  } else if (entries.has(id)) unfold(entries.get(id));
  document.querySelector(".current")?.classList.remove("current");
  if (!state && element?.matches("article, .work")) element.classList.add("current");
  lost.hidden = !id || Boolean(element);
  lost.textContent = lost.hidden ? "" : `This report has no entry “${id}”. It may have been renamed or removed.`;
  if (element) scrollToPlace(state?.top);
  else scrollTo(0, 0);
}

// A link keeps the view, unless it brings its own or the view hides its end.
function follow(link) {
  const [id, wanted] = parse(link.getAttribute("href"));
  const element = document.getElementById(id);
  const next = wanted ?? (isHidden(element) ? {} : view);
  remember();
  history.pushState(null, "", address(id, { ...next, unfold: view.unfold }));
  arrive();
  element?.setAttribute("tabindex", "-1");
  element?.focus({ preventScroll: true });
}

// After a change of the controls, the entry on the screen stays if it can. Otherwise the first result comes.
function change(next, { newStep }) {
  if (newStep) remember();
  const entry = entries.get(place);
  const before = entry?.card.getBoundingClientRect().top;
  show(next);
  const stays = entry?.shown && !next.search;
  if (!stays) place = "/claims";
  history[newStep ? "pushState" : "replaceState"](null, "", address(place, view));
  scrollToPlace(stays ? before : undefined);
}
