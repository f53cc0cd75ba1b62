// What is typed and not yet saved. It outlasts a closed dialog, a move to another claim and a reload.
const kept = new Map(Object.entries(JSON.parse(sessionStorage.getItem("drafts") ?? "{}")));

export const draftOf = (name) => kept.get(name);

export const hasDrafts = () => kept.size > 0;

/** Without a draft, it drops the one that was kept. */
export function keepDraft(name, draft) {
  if (draft) kept.set(name, draft);
  else kept.delete(name);
  try {
    // A chosen file is too large for this, and is still on its owner's disk.
    sessionStorage.setItem(
      "drafts",
      JSON.stringify(Object.fromEntries(kept), (key, value) => (key === "file" ? undefined : value)),
    );
  } catch {
    // Storage is full. The draft stays in memory, and the page asks before it is left.
  }
}
