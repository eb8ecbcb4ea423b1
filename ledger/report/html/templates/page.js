
// What the reader can do.
function listenToControls() {
  let typing = false; // a run of keystrokes is one step of the history
  form.addEventListener("input", ({ target: { name, value } }) => {
    change({ ...view, [name]: value }, { newStep: !(typing && name === "search") });
    typing = name === "search";
  });
  form.addEventListener("focusout", () => (typing = false));
  addEventListener("popstate", () => (typing = false));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.clear.addEventListener("click", () => change({ unfold: view.unfold }, { newStep: true }));
  form.elements.unfold.addEventListener("click", () => {
    change({ ...view, unfold: view.unfold ? "" : "all" }, { newStep: true });
  });
}

function listenToAddress() {
  for (const link of all("a[data-view]", document.querySelector("header"))) link.setAttribute("href", `#/claims?${link.dataset.view}`);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(link);
  });
  let timer;
  const rememberSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (lost.hidden || scrollY > 0) && remember(), 150);
  };
  addEventListener("scroll", rememberSoon);
  document.addEventListener("toggle", ({ target: details }) => {
    if (details.open) parseEvidence(details);
    rememberSoon();
  }, true);
  history.scrollRestoration = "manual";
  addEventListener("popstate", arrive);
}

function lightGraph(event) {
  const entering = event.type === "pointerover" || event.type === "focusin";
  const node = entering && event.target.closest("a");
  const [before, after] = [".rests", ".falls"].map((list) => (node ? reached(target(node), list) : new Set()));
  for (const shape of all("a, path", event.currentTarget)) {
    const ends = shape.matches("a") ? [target(shape)] : [shape.dataset.parent, shape.dataset.child];
    const [rests, falls] = [before, after].map((lit) => ends.every((end) => lit.has(end)));
    shape.classList.toggle("faded", Boolean(node) && !rests && !falls);
    shape.classList.toggle("falling", falls);
  }
}

function offerThemes() {
  const { dataset } = document.documentElement;
  const button = document.querySelector("nav button");
  const stored = (use) => {
    try {
      return use(localStorage);
    } catch {} // a viewer may forbid storage, and the choice then lasts for one visit
  };
  dataset.theme = stored((storage) => storage.getItem("claim-ledger theme")) ?? "";
  button.hidden = false;
  button.addEventListener("click", () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
    stored((storage) => storage.setItem("claim-ledger theme", dataset.theme));
  });
}

// Paper cannot scroll, so the style sheet shrinks what is too wide. It needs each width in ems.
function measureForPrint() {
  const wide = all("article :is(math, table)").filter((element) => element.textContent.length > 30);
  const ems = wide.map((element) => element.scrollWidth / parseFloat(getComputedStyle(element).fontSize));
  wide.forEach((element, index) => element.style.setProperty("--ems", ems[index] || 1));
}

prepareFilters();
listenToControls();
listenToAddress();
offerThemes();
addEventListener("beforeprint", measureForPrint);
for (const drawing of all(".drawings svg")) {
  for (const type of ["pointerover", "pointerleave", "focusin", "focusout"]) drawing.addEventListener(type, lightGraph);
}
if (location.hash) arrive();
addEventListener("load", () => {
  const [arrivedAt, top] = [scrollY, history.state?.top];
  document.fonts.ready.then(() => scrollY === arrivedAt && scrollToPlace(top));
  setTimeout(readAhead);
});
