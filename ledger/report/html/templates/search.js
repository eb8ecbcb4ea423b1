
// Search: the beginnings of the words that a reader sees, whatever their case, accents and dashes.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
const UNSEARCHED = ".stock, .ref, .aside > b, svg";

// Leaves words, "-" and spaces. A symbol, or a letter of a script that has no spaces, is a word.
function fold(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[^a-z0-9 -]/gu, foldCharacter);
}

const folded = new Map();
function foldCharacter(character) {
  if (!folded.has(character)) {
    const is = (pattern) => pattern.test(character);
    let plain = " ";
    if (is(/[\p{M}\p{Cf}]/u)) plain = "";
    else if (is(/[\p{Pd}−]/u)) plain = "-";
    else if (is(/[\p{S}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u)) plain = ` ${character} `;
    else if (is(/[\p{L}\p{N}]/u)) plain = PLAIN[character] ?? character;
    folded.set(character, plain);
  }
  return folded.get(character);
}

// One pattern for each word typed. "non-convex", "non convex" and "nonconvex" are found by one another.
function patterns(query) {
  const literal = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;
  return query
    .split(/\s+/)
    .map((term) => fold(term).split(/[ -]+/).filter(Boolean))
    .filter((words) => words.length)
    .map((words) => words.map((word) => [...word].map(literal).join("-?")).join("[ -]*"))
    .map((source) => new RegExp(`(?<=[ -])${source}`, "gu"));
}

function textNodes(element, withEvidence, found = []) {
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === Node.TEXT_NODE) found.push(node);
    else if (node.matches(UNSEARCHED)) continue;
    else if (withEvidence || node.className !== "evidence") textNodes(node, withEvidence, found);
  }
  return found;
}

function searchedText(entry, withEvidence) {
  const read = () => fold(` ${textNodes(entry.card, withEvidence).map((node) => node.data).join(" ")}`);
  return withEvidence ? (entry.wholeText ??= read()) : (entry.text ??= read());
}

// Reads the entries a little at a time, so that the first search finds it done.
function readAhead(unread = entries.values()) {
  for (const end = performance.now() + 20; performance.now() < end; ) {
    const { value: entry } = unread.next();
    if (!entry) return;
    searchedText(entry, false);
    evidenceOf(entry);
  }
  setTimeout(readAhead, 0, unread);
}

function* matchedRanges(card, terms, withEvidence) {
  let text = "";
  const origins = []; // for each unit of `text`: its node, and where its character starts and ends there
  for (const node of textNodes(card, withEvidence)) {
    let offset = 0;
    text += " ";
    for (const character of node.data) {
      const origin = [node, offset, (offset += character.length)];
      text += fold(character);
      while (origins.length < text.length) origins.push(origin);
    }
  }
  for (const match of terms.flatMap((term) => [...text.matchAll(term)])) {
    const [first, last] = [origins[match.index], origins[match.index + match[0].length - 1]];
    const range = new Range();
    range.setStart(first[0], first[1]);
    range.setEnd(last[0], last[2]);
    yield range;
  }
}

function highlight(cards, terms, withEvidence) {
  if (!CSS.highlights) return;
  const found = new Highlight();
  for (const card of terms.length ? cards : []) {
    for (const range of matchedRanges(card, terms, withEvidence)) found.add(range);
  }
  CSS.highlights.set("found", found);
}
