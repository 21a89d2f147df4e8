// Gives the page a turn to run.

/** A frame that may not run scripts never runs a timer or listener of ours either. */
export const scriptsRun = (): boolean => matchMedia('(scripting: enabled)').matches;

export function nextTask(): Promise<void> {
  return scriptsRun() ? new Promise((resolve) => setTimeout(resolve)) : Promise.resolve();
}

export function nextFrame(): Promise<void> {
  if (!scriptsRun()) return Promise.resolve();
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100); // Frames that are out of sight are not drawn.
  });
}
