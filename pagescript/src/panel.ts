// A line of progress for whoever is watching. It is drawn by a style alone, so that it is no part of the page's
// content and takes no click.

let sheet: CSSStyleSheet | undefined;

export function showPanel(text: string): void {
  sheet ??= new CSSStyleSheet();
  sheet.replaceSync(`html::after {
    content: "${CSS.escape(text)}"; position: fixed; inset: auto 16px 16px auto; z-index: 2147483647; max-width: 420px; padding: 10px 14px;
    border-radius: 10px; background: #1f2937; color: #fff; font: 14px/1.4 system-ui, sans-serif; pointer-events: none;
  }`);
  if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
}
