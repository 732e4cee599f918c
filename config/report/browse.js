// The report's search and copying. It reads the page's own text, and never makes markup out of a string.
"use strict";

const WORDS = "blockquote, q, code, .words";
const FIRST_HITS = 3;
const FIRST_DRAWN = 12; // entries, which fill a screen
const PAUSE = 120; // milliseconds after the last key
// Letters that Unicode does not take apart, and the marks that a keyboard types plain.
const PLAIN = {
  "\u00df": "ss", "\u00e6": "ae", "\u0153": "oe", "\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u0131": "i",
  "\u03c2": "\u03c3", "\u2018": "'", "\u2019": "'",
};

const box = document.getElementById("search");
const found = document.getElementById("found");
const copied = document.getElementById("copied");
const all = (root, query) => [...root.querySelectorAll(query)];
const nearScreen = new IntersectionObserver(
  changes => changes.filter(each => each.isIntersecting).forEach(each => draw(entries().find(({ node }) => node === each.target))),
  { rootMargin: "100%" },
);
let terms = [];
let index, searchTimer, copiedTimer;

function element(name, className, text = "") {
  return Object.assign(document.createElement(name), { className, textContent: text });
}

// Returns text without case and accents.
function fold(text) {
  const plain = letter => (/[\u0300-\u036f]/.test(letter) ? "" : PLAIN[letter] ?? letter);
  return text.normalize("NFKD").toLowerCase().replace(/[^\0-~]/g, plain).replace(/[\t\n]/g, " ");
}

// Returns the words of a query. What stands in double quotes is one.
function termsOf(query) {
  const parts = [...fold(query).matchAll(/"([^"]*)"?|[^ "]+/g)];
  return [...new Set(parts.map(part => (part[1] ?? part[0]).trim()))].filter(Boolean);
}

function wordsOf(node) {
  return fold(all(node, WORDS).map(each => each.textContent).join("\0"));
}

// Returns what is searched of the rules or of one session.
function read(node) {
  const head = node.querySelector(".session > summary");
  const lines = all(node, "li.line").filter(line => !line.closest(".unsearched"));
  return { node, head, title: head ? wordsOf(head) : "", lines: lines.map(line => ({ line, text: wordsOf(line) })) };
}

function entries() {
  return (index ??= all(document, ".entry").map(read));
}

// Returns the lines that hold every term, the heading's counted in. Null if neither they nor the heading match.
function together(entry, terms) {
  const missing = terms.filter(term => !entry.title.includes(term));
  const wanted = missing.length ? missing : terms;
  const lines = entry.lines.filter(({ text }) => wanted.every(term => text.includes(term)));
  return lines.length || !missing.length ? lines : null;
}

// Returns the lines that hold any term, or null unless every term is somewhere in the entry.
function apart(entry, terms) {
  const holds = term => entry.title.includes(term) || entry.lines.some(({ text }) => text.includes(term));
  return terms.every(holds) ? entry.lines.filter(({ text }) => terms.some(term => text.includes(term))) : null;
}

// Returns a text as strings and marks. Folding changes lengths, so each folded place remembers its letter.
function marked(text, terms) {
  const letters = text.match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
  const folded = letters.map(fold);
  const owners = folded.flatMap((each, n) => Array(each.length).fill(n));
  const whole = folded.join("");
  const isHit = letters.map(() => false);
  for (const term of terms) {
    for (let at = whole.indexOf(term); at >= 0; at = whole.indexOf(term, at + term.length)) {
      isHit.fill(true, owners[at], owners[at + term.length - 1] + 1);
    }
  }
  const runs = [];
  letters.forEach((letter, n) => {
    if (isHit[n] !== isHit[n - 1]) runs.push({ isHit: isHit[n], text: "" });
    runs.at(-1).text += letter;
  });
  return runs.map(run => (run.isHit ? element("mark", "", run.text) : run.text));
}

function highlight(node, terms) {
  for (const words of all(node, WORDS)) {
    const text = words.textContent;
    if (terms.some(term => fold(text).includes(term))) words.replaceChildren(...marked(text, terms));
    else if (words.firstElementChild) words.textContent = text;
  }
}

// Returns a copy of a line, which names the list that it is from. Of a reply it keeps only what matches.
function hit({ line }, terms) {
  const copy = line.cloneNode(true);
  const list = line.closest("[data-list]");
  if (list) copy.lastElementChild.append(" ", element("span", "tag", list.dataset.list.toLowerCase()));
  for (const reply of all(copy, ".reply")) {
    const parts = reply.textContent.split("\n");
    const kept = parts.filter(part => terms.some(term => fold(part).includes(term)));
    reply.textContent = (kept.length ? kept : parts.slice(0, 1)).join("\n");
  }
  highlight(copy, terms);
  makeButtons(copy);
  return copy;
}

function hitList(lines, terms) {
  const list = element("ul", "quotes hits");
  list.append(...lines.slice(0, FIRST_HITS).map(line => hit(line, terms)));
  if (lines.length > FIRST_HITS) {
    const last = list.appendChild(element("li", "more"));
    const button = last.appendChild(element("button", "", `${lines.length - FIRST_HITS} more`));
    button.addEventListener("click", () => {
      const rest = lines.slice(FIRST_HITS).map(line => hit(line, terms));
      last.replaceWith(...rest);
      rest[0].tabIndex = -1;
      rest[0].focus();
    });
  }
  return list;
}

// Marks and lists an entry's matches. Only entries near the screen get this, so a common word is as quick as a rare one.
function draw(entry) {
  nearScreen.unobserve(entry.node);
  if (entry.head) highlight(entry.head, terms);
  if (entry.found?.length && !entry.hits) entry.hits = entry.node.appendChild(hitList(entry.found, terms));
}

// Shows or hides an entry. A session is shut for a search, and afterwards is open again if it was.
function filter(entry, lines) {
  entry.hits?.remove();
  Object.assign(entry, { found: lines, hits: null });
  entry.node.hidden = !lines;
  if (lines) nearScreen.observe(entry.node);
  if (!entry.head) return;
  const session = entry.head.parentElement;
  const wasOpen = entry.wasOpen ?? session.open;
  session.open = !terms.length && (session.open || wasOpen);
  entry.wasOpen = terms.length ? wasOpen : null;
}

function verdict([inRules, ...sessions], isApart) {
  const number = sessions.filter(Boolean).length;
  if (!number && !inRules) return "Nothing on this page has those words. `phoenix recall` searches the whole dialogue.";
  const total = `${sessions.length} ${sessions.length === 1 ? "session" : "sessions"}`;
  return `Found in ${inRules ? "the standing rules and " : ""}${number} of ${total}${isApart ? ", but in no one line" : ""}.`;
}

function search() {
  clearTimeout(searchTimer);
  terms = termsOf(box.value);
  let results = entries().map(entry => (terms.length ? together(entry, terms) : []));
  const isApart = !results.some(Boolean);
  if (isApart) results = entries().map(entry => apart(entry, terms));
  entries().forEach((entry, n) => filter(entry, results[n]));
  entries().filter(entry => entry.found).slice(0, FIRST_DRAWN).forEach(draw);
  found.textContent = terms.length ? verdict(results, isApart) : "";
  document.body.classList.toggle("searching", terms.length > 0);
}

function clearSearch() {
  if (!box.value) return;
  box.value = "";
  search();
}

function makeButtons(root) {
  for (const ref of all(root, ".ref:not([role])")) {
    Object.assign(ref, { tabIndex: 0, title: "Copy" }).setAttribute("role", "button");
  }
}

async function copy(ref) {
  const text = ref.textContent;
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    getSelection().selectAllChildren(ref); // a page served over plain HTTP has no clipboard
    isCopied = document.execCommand("copy");
  }
  copied.textContent = isCopied ? `Copied ${text}` : `Selected ${text}. Copy it with the keyboard.`;
  clearTimeout(copiedTimer);
  copiedTimer = setTimeout(() => (copied.textContent = ""), 2500);
}

function openSession(hash) {
  const session = document.getElementById(hash.slice(1))?.closest(".session");
  if (!session) return;
  clearSearch();
  session.open = true;
  session.scrollIntoView();
  session.firstElementChild.focus({ preventScroll: true });
}

box.addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => {
    search();
    scrollTo(0, 0);
  }, PAUSE);
});

document.addEventListener("click", event => {
  const ref = event.target.closest(".ref");
  const link = event.target.closest("a");
  if (ref) copy(ref);
  if (link) {
    event.preventDefault();
    openSession(link.hash);
  }
});

document.addEventListener("keydown", event => {
  if (event.isComposing || event.metaKey || (event.ctrlKey && !event.altKey)) return;
  if (event.key === "Escape") {
    clearSearch();
  } else if (event.key === "/" && event.target !== box) {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (["Enter", " "].includes(event.key) && event.target.matches(".ref")) {
    event.preventDefault();
    copy(event.target);
  }
});

box.addEventListener("focus", () => setTimeout(entries)); // while the first word is typed
document.addEventListener("toggle", event => makeButtons(event.target), true);

all(document, "#rules, .session[open]").forEach(makeButtons);
box.hidden = document.getElementById("click").hidden = false;
