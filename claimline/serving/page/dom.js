export const $ = (selector) => document.querySelector(selector);

/** A string among the children becomes a text node, so that nothing from a user is ever read as markup. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const spoken = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");

export const badge = (name) => element("span", `badge ${name}`, spoken(name));

export function showProblem(message) {
  $("#problem").hidden = !message;
  $("#problem p").textContent = message;
  if (message) $("#problem").scrollIntoView({ block: "nearest" });
}

/** For an event handler: its failure is shown to the user. */
export function reporting(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      showProblem(error.message);
    }
  };
}
