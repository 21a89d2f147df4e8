// Finds the window's controls by the names that a person reads. It only looks: input comes from xdotool.
(() => {
  const tidy = (text) => text.replace(/\s+/g, " ").trim();

  function nameOf(control) {
    const label = document.getElementById(control.getAttribute("aria-labelledby")?.split(" ").at(-1));
    return tidy(control.getAttribute("aria-label") ?? (label ?? control).innerText);
  }

  function find(name) {
    const scope = [...document.querySelectorAll("[role=dialog], [role=menu]")].at(-1) ?? document;
    const all = [...scope.querySelectorAll("button, input:not([type=radio], [role=switch]), textarea, summary, [role=option], [role=tab], [role^=menuitem], .choice, .switch")];
    const exact = all.filter((control) => nameOf(control) === name);
    // A field may have the name of the tab that it is on.
    const control = exact.find((other) => other.role !== "tab") ?? exact[0] ?? all.find((other) => nameOf(other).startsWith(`${name} `));
    if (!control) throw new Error(`no control is called "${name}", only: ${all.map(nameOf).join(" | ")}`);
    return control;
  }

  return {
    aim(name) {
      const control = find(name);
      if (control.matches(":disabled, [aria-disabled=true]")) throw new Error(`"${name}" is disabled`);
      control.scrollIntoView({ block: "nearest" });
      const { left, top, width, height } = control.getBoundingClientRect();
      const [x, y] = [Math.round(left + width / 2), Math.round(top + height / 2)];
      if (!control.contains(document.elementFromPoint(x, y))) throw new Error(`"${name}" is covered`);
      return { x, y, hovered: control.matches(":hover") };
    },
    focused: (name) => find(name) === document.activeElement,
    value: (name) => find(name).value,
    dialogs: () => document.querySelectorAll("[role=dialog]").length,
    alerts: (text) => [...document.querySelectorAll("[role=alert]")].filter((a) => a.innerText.includes(text)).length,
    drawn: () => document.querySelector("h1") !== null,
    text: () => tidy(document.body.innerText),
    steps: () => [...document.querySelectorAll(".step-label")].map((label) => label.innerText),
    pictured: (alt) => [...document.images].some((image) => image.alt === alt && image.naturalWidth > 0),
  };
})()
