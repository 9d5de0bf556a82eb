// Keeps the editor's work in this browser, and offers unsaved work back.
//
// The tab's own storage brings the work back after a reload. Work that is not saved is also in the browser's lasting
// storage, until it is saved or discarded. Both hold it under the id that is in the editor's address.

const keptWork = (() => {
  const PREFIX = "editor:";
  const SAVING_KEY = "editor-saving";

  // Storage can be full or switched off, and then even naming it throws.
  function attempt(action, otherwise = null) {
    try {
      return action();
    } catch {
      return otherwise;
    }
  }

  function find(id) {
    return attempt(() => JSON.parse(sessionStorage.getItem(PREFIX + id) ?? localStorage.getItem(PREFIX + id)));
  }

  // Returns whether the work would outlive the tab.
  function keep(id, work) {
    const text = JSON.stringify(work);
    for (const storage of ["sessionStorage", ...(work.isUnsaved ? ["localStorage"] : [])]) {
      attempt(() => window[storage].setItem(PREFIX + id, text));
    }
    // An older copy in the tab would hide the newer one.
    attempt(() => sessionStorage.getItem(PREFIX + id) === text || sessionStorage.removeItem(PREFIX + id));
    return attempt(() => localStorage.getItem(PREFIX + id) === text, false);
  }

  function discard(id) {
    attempt(() => sessionStorage.removeItem(PREFIX + id));
    attempt(() => localStorage.removeItem(PREFIX + id));
  }

  function noteSaving(id) {
    attempt(() => sessionStorage.setItem(SAVING_KEY, id));
  }

  // Saving can fail after the editor has been left, so only the saved page itself ends the keeping.
  function finishSaving(savedText) {
    const id = attempt(() => sessionStorage.getItem(SAVING_KEY));
    const work = id && find(id);
    if (!work?.fields.robots_txt.includes(savedText.trim())) return;
    discard(id);
    keep(id, { ...work, isUnsaved: false });
    attempt(() => sessionStorage.removeItem(SAVING_KEY));
  }

  function unsaved() {
    return attempt(() => Object.keys(localStorage), [])
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => ({ id: key.slice(PREFIX.length), work: attempt(() => JSON.parse(localStorage.getItem(key))) }))
      .filter(({ work }) => work?.fields)
      .sort((one, other) => other.work.keptAt - one.work.keptAt);
  }

  function offer(exceptId) {
    const section = document.getElementById("kept-work");
    const rows = unsaved().filter(({ id }) => id !== exceptId);
    section.querySelector("ul").replaceChildren(...rows.map((row) => offerOf(row, section)));
    section.hidden = rows.length === 0;
  }

  function offerOf({ id, work }, section) {
    const row = document.importNode(section.querySelector("template").content.firstElementChild, true);
    const when = new Date(work.keptAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    if (work.fields.site) row.querySelector("strong").textContent = work.fields.site;
    row.querySelector("time").textContent = when;
    row.querySelector("a").search = new URLSearchParams({ tab: id });
    offerTests(work, row.querySelector("[data-add-tests]"));
    row.querySelector("[data-discard]").addEventListener("click", () => {
      if (!confirm("Discard this unsaved work? It cannot be brought back.")) return;
      discard(id);
      row.remove();
      section.hidden = !section.querySelector("li");
    });
    return row;
  }

  // Whoever goes back to change an answer gets a new draft of the same site, and would have to type the tests again.
  function offerTests(work, button) {
    const { tests, site } = document.getElementById("editor")?.elements ?? {};
    if (!tests || site.value !== work.fields.site) return;
    const linesOf = (text) => text.split("\n").filter((line) => line.trim());
    const withOwn = () => [...new Set([...linesOf(tests.value), ...linesOf(work.fields.tests)])];
    button.hidden = withOwn().length === new Set(linesOf(tests.value)).size;
    button.addEventListener("click", () => {
      tests.value = withOwn().join("\n") + "\n";
      tests.dispatchEvent(new Event("input", { bubbles: true }));
      tests.closest("details")?.setAttribute("open", "");
      tests.focus();
      button.hidden = true;
    });
  }

  return { find, keep, discard, noteSaving, finishSaving, offer };
})();

if (document.getElementById("tool")) keptWork.offer();
if (document.querySelector("#draft[data-is-mine]")) keptWork.finishSaving(document.getElementById("draft").value);
