// Makes the editor answer as one types. The server renders every part, and the form works without this.
// It needs kept_work.js and code_box.js.

const form = document.getElementById("editor");
const connection = document.getElementById("connection");
const field = (name) => form.elements[name];

const TEXT_BOXES = ["robots_txt", "tests"];
const CHECKED_FIELDS = [...TEXT_BOXES, "crawlers", "site"];
const KEPT_FIELDS = [...CHECKED_FIELDS, "history"];
const REPLACES_TEXT = /^(take|undo|redo|reset|read-again|merge|start-again|keep-draft|mean)/;
const IDLE_MS = 400;
const REST_FACTOR = 4;
const MAX_REST_MS = 15_000;
const RETRY_SECONDS = 5;

// The server explains a refusal in parts of its own, and a part must not be given a style attribute.
htmx.config.responseHandling = [{ code: "...", swap: true }];
htmx.config.attributesToSettle = [];
htmx.config.timeout = 90_000;

// Keeping the work

// Each load takes a new id, so that two tabs which go on from the same work never write over each other.
const earlierId = new URLSearchParams(location.search).get("tab");
const workId = Math.random().toString(36).slice(2, 10);
let isUnsaved = false;
let isKept = true;
let isLeavingWithWork = false;

function currentWork() {
  const fields = Object.fromEntries(KEPT_FIELDS.map((name) => [name, field(name).value]));
  return { fields, isUnsaved, keptAt: Date.now() };
}

function keep() {
  isKept = keptWork.keep(workId, currentWork());
}

function startKeeping() {
  const restored = earlierId && keptWork.find(earlierId);
  // A whole page that answers the form holds the work itself, and names the id that it had.
  const sentId = field("work_id").value;
  for (const [name, value] of Object.entries(restored?.fields ?? {})) field(name).value = value;
  isUnsaved = Boolean(restored?.isUnsaved || (sentId && keptWork.find(sentId)?.isUnsaved !== false));
  keptWork.discard(earlierId ?? sentId);
  keep();
  field("work_id").value = workId;
  // A reload is now a plain GET, after which the work comes back from storage.
  history.replaceState(null, "", `?tab=${workId}${location.hash}`);
  keptWork.offer(workId);
  if (!restored && !sentId) addEventListener("load", revealKeptWork);
  if (restored) {
    for (const name of TEXT_BOXES) fitToLines(field(name));
    form.classList.add("stale");
    send("check");
  } else if (earlierId) {
    tell("This browser holds no work under that address. To pass work on, save it where it was done.");
  }
}

// A link can open the editor at an edit or a line further down, where the offer of unsaved work would go unseen.
function revealKeptWork() {
  const offer = document.getElementById("kept-work");
  if (offer.hidden || changeCount) return;
  offer.focus({ preventScroll: true });
  scrollTo({ top: 0, behavior: "instant" });
}

addEventListener("beforeunload", (event) => {
  if (isUnsaved && !isKept && !isLeavingWithWork) event.preventDefault();
  isLeavingWithWork = false;
});

function tell(message) {
  connection.textContent = message;
  connection.hidden = false;
}

// Rounds, one at a time

let timer;
let restUntil = 0;
let sending = null;
let nextAction = null;
let changeCount = 0;

function checkSoon(delay = IDLE_MS) {
  clearTimeout(timer);
  const wait = Math.max(delay, restUntil - performance.now());
  timer = setTimeout(() => send("check"), wait);
}

async function send(action) {
  clearTimeout(timer);
  if (sending) {
    const isDoubleClick = action === sending && REPLACES_TEXT.test(action);
    if (!isDoubleClick && (action !== "check" || !nextAction)) nextAction = action;
    return;
  }
  sending = action;
  form.classList.toggle("working", action !== "check");
  const textBefore = field("robots_txt").value;
  const sentAt = performance.now();
  // An answer that replaces the text must not overwrite what is typed while it is on its way.
  const replacesText = REPLACES_TEXT.test(action);
  lockText(replacesText || field("tests_file").files.length > 0);
  const sentChanges = changeCount;
  const answer = await post(action);
  // A large file takes long to check, and gets a longer rest, so that typing stays within a visitor's share.
  const rest = Math.min(REST_FACTOR * (performance.now() - sentAt), MAX_REST_MS);
  restUntil = sentAt + Math.max(Number(form.dataset.pause), answer.status === 200 ? rest : 0);
  lockText(false);
  sending = null;
  form.classList.remove("working");
  if (replacesText) revealChange(field("robots_txt"), textBefore);
  isUnsaved ||= field("robots_txt").value !== textBefore;
  markFaultyFields();
  if (answer.status === 200) succeed(action, sentChanges === changeCount);
  else fail(action, answer);
  const waiting = nextAction;
  nextAction = null;
  if (waiting === "check") checkSoon(0);
  else if (waiting) send(waiting);
}

async function post(action) {
  let answer;
  let putBack;
  form.addEventListener("htmx:beforeSend", (event) => (answer = event.detail.xhr), { once: true });
  form.addEventListener("htmx:beforeSwap", () => (putBack = notePlace()), { once: true });
  await htmx.ajax("POST", form.getAttribute("action"), { source: form, values: { action } }).catch(() => {});
  putBack?.();
  return answer;
}

// Notes the open folds, the ticks and the focus, which an update replaces. Returns a function that puts them back.
function notePlace() {
  const opened = [...form.querySelectorAll("details[id][open]")].map(({ id }) => id);
  const repairBoxes = () => [...form.querySelectorAll("[name=repairs]")];
  const repairName = ({ value }) => value.split(" ")[1];
  const ticks = new Map(repairBoxes().map((box) => [repairName(box), box.checked]));
  const focused = document.activeElement;
  return () => {
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    for (const box of repairBoxes()) box.checked = ticks.get(repairName(box)) ?? box.checked;
    if (document.activeElement !== document.body || focused === document.body) return;
    const controls = [...form.querySelectorAll("button:enabled"), ...repairBoxes()];
    const twin = controls.find(({ value }) => value === focused.value);
    (twin ?? document.getElementById("score")).focus({ preventScroll: true });
  };
}

function markFaultyFields() {
  for (const input of form.querySelectorAll("input[type=text], textarea")) {
    const isFaulty = Boolean(form.querySelector(`#problems a[href="#${input.id}"]`));
    input.ariaInvalid = isFaulty ? "true" : null;
    if (isFaulty) input.closest("details")?.setAttribute("open", "");
  }
}

function lockText(isLocked) {
  for (const name of TEXT_BOXES) field(name).readOnly = isLocked;
}

function succeed(action, isCurrent) {
  connection.hidden = true;
  form.classList.toggle("stale", !isCurrent);
  field("tests_file").value = "";
  field("tests_file_kept")?.closest("label").remove();
  keep();
  if (action === "check") return;
  const news = form.querySelector("#proposal") ?? form.querySelector("#taken") ?? form.querySelector("#live-news");
  if (document.activeElement.closest(".meanings")) return;
  news?.focus({ preventScroll: true });
  news?.scrollIntoView({ block: "start" });
}

function fail(action, answer) {
  form.classList.add("stale");
  const willPass = answer.status === 0 || answer.status === 429 || answer.status >= 500;
  const isExplained = answer.responseText.includes("hx-swap-oob");
  const seconds = Number(answer.getResponseHeader("Retry-After")) || RETRY_SECONDS;
  const next = willPass ? `We will check it in ${seconds} seconds.` : "Reload the page to go on.";
  const again = action === "check" ? "" : " Then press the button again.";
  tell(`That did not get through. What you typed is still here. ${next}${again}`);
  connection.hidden = isExplained;
  if (!willPass && !document.getElementById("question")) field("tests_file").value = "";
  if (willPass) checkSoon(seconds * 1000);
}

form.addEventListener("input", ({ target }) => {
  if (!CHECKED_FIELDS.includes(target.name)) return;
  if (TEXT_BOXES.includes(target.name)) fitToLines(target);
  // Typing is a step, which can be undone at once and leaves nothing to redo.
  if (target.name === "robots_txt") [field("undo").disabled, field("redo").disabled] = [false, true];
  changeCount += 1;
  isUnsaved = true;
  form.classList.add("stale");
  keep();
  checkSoon();
});

form.addEventListener("change", ({ target }) => {
  if (target.closest(".meanings")) {
    form.requestSubmit(document.getElementById("other-meaning"));
  } else if (target.name === "tests_file" && target.files[0]?.size > Number(form.dataset.maxUpload)) {
    tell(`${target.files[0].name} is too large: a file of tests may have ${form.dataset.maxUpload / 2 ** 20} MiB.`);
    target.value = "";
  } else if (["tests_file", "column"].includes(target.name)) {
    isUnsaved = true;
    send("check");
  }
});

// The second click of a double click would meet the next step's button in the same place.
form.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button[name=action]")) event.preventDefault();
});

form.addEventListener("submit", (event) => {
  let action = event.submitter?.value ?? "check";
  if (action === "enter") action = document.activeElement.closest(".one-verdict") ? "ask" : "check";
  if (action === "save") keptWork.noteSaving(workId);
  else event.stopPropagation(); // Only saving shows the site's "busy" mark.
  isLeavingWithWork = Boolean(event.submitter?.matches("[data-leaves]"));
  if (isLeavingWithWork) return;
  event.preventDefault();
  send(action);
});

// The bar's height depends on what it holds.
const bar = form.querySelector(".status-bar");
new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);

form.classList.add("with-scripts");
startKeeping();
