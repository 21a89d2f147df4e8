import { useEffect, useState } from "react";

// Longer than any usual double click.
const calmMS = 700;

/**
 * Is false until its component has been on screen for a moment with no click and no Enter or Space. A button
 * that is disabled until then cannot be pressed by input that was meant for whatever it replaced.
 */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);

  useEffect(() => {
    if (armed) return;
    let timer = setTimeout(() => setArmed(true), calmMS);
    function startOver(event: Event) {
      if (event instanceof KeyboardEvent && event.key !== "Enter" && event.key !== " ") return;
      clearTimeout(timer);
      timer = setTimeout(() => setArmed(true), calmMS);
    }
    window.addEventListener("pointerdown", startOver, true);
    window.addEventListener("keydown", startOver, true);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("pointerdown", startOver, true);
      window.removeEventListener("keydown", startOver, true);
    };
  }, [armed]);

  return armed;
}
