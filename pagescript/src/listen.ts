// Listeners on the window that survive document.open(), which editors call and which removes them all.

const installers: (() => void)[] = [];

/** Runs now, and again whenever the document gets a new root element. */
export function onEachDocument(install: () => void): void {
  installers.push(install);
  install();
}

new MutationObserver(() => installers.forEach((install) => install())).observe(document, { childList: true });

// A pop-up keeps its window, and so these listeners, when its first page loads and the script runs again.
const generation = {};
Object.assign(globalThis, { errandGeneration: generation });
const isCurrent = (): boolean => (globalThis as { errandGeneration?: object }).errandGeneration === generation;

/** Hears real events before the page does. Events that a script made up are not passed on. */
export function listen<K extends keyof WindowEventMap>(type: K, handle: (event: WindowEventMap[K]) => void, options: AddEventListenerOptions = {}): void {
  const listener = (event: WindowEventMap[K]): void => {
    if (event.isTrusted && isCurrent()) handle(event);
  };
  onEachDocument(() => addEventListener(type, listener, { capture: true, passive: true, ...options }));
}
