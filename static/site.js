// Comfort only: every page works without this.

for (const button of document.querySelectorAll("[data-copy]")) {
  const field = document.getElementById(button.dataset.copy);
  const label = button.textContent;
  button.hidden = !navigator.clipboard;
  button.setAttribute("aria-live", "polite");
  field.addEventListener("focus", () => field.select?.());
  button.addEventListener("click", async () => {
    try {
      const text = field.value ?? field.textContent;
      if (button.dataset.check) await copyAfterCheck(text, button);
      else await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 2000);
    } catch {
      getSelection().selectAllChildren(field);
      field.focus();
    }
  });
}

// The check is the file's download, which answers with a page if there is news of the live file. We then go there.
async function copyAfterCheck(text, button) {
  const label = button.textContent;
  button.textContent = "Reading the live file…";
  const checked = fetch(button.dataset.check)
    .then((answer) => answer.headers.has("Content-Disposition"), () => false)
    .then((isClear) => {
      if (isClear) return new Blob([text], { type: "text/plain" });
      location.assign(button.dataset.check);
      throw new Error("The live file needs a look first.");
    })
    .finally(() => (button.textContent = label));
  // Safari takes a write only during the click, so the clipboard is handed a promise.
  await Promise.all([checked, navigator.clipboard.write([new ClipboardItem({ "text/plain": checked })])]);
}

// Ticks and answers outlast a visit to another page, such as the editor, for as long as the tab is open.
for (const form of document.querySelectorAll("[data-keeps-ticks]")) {
  const key = `ticks:${form.dataset.keepsTicks}`;
  const boxes = [...form.querySelectorAll("[type=checkbox], [type=radio]:not([checked])")];
  const nameOf = (box) => `${box.name} ${box.value}`;
  try {
    const kept = new Set(JSON.parse(sessionStorage.getItem(key)));
    for (const box of boxes.filter((it) => kept.has(nameOf(it)))) {
      box.checked = true;
      box.closest("details")?.setAttribute("open", "");
    }
  } catch {
    continue; // The browser allows no storage.
  }
  form.addEventListener("change", () => {
    sessionStorage.setItem(key, JSON.stringify(boxes.filter((box) => box.checked).map(nameOf)));
  });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  document.querySelector(".busy")?.remove();
  const status = Object.assign(document.createElement("span"), { className: "busy" });
  status.setAttribute("role", "status");
  (event.submitter?.offsetWidth > 1 ? event.submitter : form.querySelector("button")).after(status);
  status.textContent = form.dataset.busy ?? "Working…";
});

// The Back button can bring a page back just as it was left.
addEventListener("pageshow", () => document.querySelectorAll(".busy").forEach((status) => status.remove()));
