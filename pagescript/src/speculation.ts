// Chrome fetches the addresses in a page's speculation rules by itself, where no request can be held.

function dropRules(): void {
  for (const script of [...document.scripts]) if (script.type.trim().toLowerCase() === 'speculationrules') script.remove();
}

const observer = new MutationObserver(dropRules);

export const forbidSpeculation = (): void => observer.observe(document, { childList: true, subtree: true });
