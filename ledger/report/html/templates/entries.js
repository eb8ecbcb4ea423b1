// The page's entries, and the arrows between them. The page is complete without any script.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const target = (link) => link.getAttribute("href").slice(1);

const entries = new Map();
const parts = all(".part");
const batches = parts.filter((part) => part.matches(".batch")).map((element) => {
  const paper = element.closest("[data-paper]")?.dataset.paper;
  const members = [];
  for (let card = element.firstElementChild; card; card = card.nextElementSibling) {
    const fact = (name) => card.getAttribute(`data-${name}`);
    const entry = { card, fact, papers: paper ? [paper] : JSON.parse(fact("papers")), shown: true };
    entries.set(card.id, entry);
    members.push(entry);
  }
  return { element, members };
});

// An entry or a work, with all that is reached from it through the lists ".rests" or ".falls".
function reached(id, list) {
  const found = new Set([id]);
  for (const name of found) {
    const direct = document.getElementById(name)?.querySelector(`${list} .direct`);
    for (const link of direct?.children ?? []) found.add(target(link));
  }
  return found;
}

// A large page keeps its evidence as text until it is wanted.
function parseEvidence(details) {
  const waiting = details.querySelector(":scope > noscript");
  if (waiting) waiting.outerHTML = waiting.textContent;
}

const evidenceOf = (entry) => (entry.evidence ??= entry.card.querySelector("details.evidence"));

function unfold(entry, open = true) {
  const details = evidenceOf(entry);
  if (open) parseEvidence(details);
  details.open = open;
}
