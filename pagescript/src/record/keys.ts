// Keys that do something other than type.

import { checkedState, controlAround, controlKind, valueOf } from '../kinds';
import { listen } from '../listen';
import { portrait } from '../search';
import { focused, origin } from '../tree';
import { isVisible, visibleAll } from '../visible';
import { endEdit, noteKey, noteKeystroke } from './edits';
import { modifiersOf, signalPress, signalRelease, takeSpoilt } from './pointer';
import { beginGesture, signal, soon } from './signal';

const IGNORED = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified|ContextMenu|F5|F11|F12)$/;
const CARET = /^(Arrow|Home$|End$|Page)/;
const EDITING = /^([acvxzy]|Backspace|Delete|Insert)$/i;
const BROWSER_OWN = /^([tnwlr0=+-]|Tab)$/i;

let arrowed = false;

/** The suggestion that Enter would take. Its place in the list will differ tomorrow, so it is recorded by name. */
function highlighted(el: Element): Element | undefined {
  const active = (el.getRootNode() as Document).getElementById(el.getAttribute('aria-activedescendant') ?? '');
  if (active && isVisible(active) && !active.matches('[role=gridcell],[role=row]')) return active;
  if (!arrowed) return undefined;
  const lit = visibleAll(':is([role=option],[role=listbox] li,[class*=suggest] li,[class*=autocomplete] li,[class*=autocomplete] li > *):is([aria-selected=true],[class*=highlight],[class*=active],[class*=focus])');
  return lit.length === 1 ? lit[0] : undefined;
}

function isPressKey(key: string, el: Element, kind: string): boolean {
  if (checkedState(el) !== undefined) return key === ' ';
  return (key === 'Enter' && ['button', 'link', 'option', 'menuitem', 'tab'].includes(kind)) || (key === ' ' && ['button', 'file'].includes(kind));
}

function keyDown(event: KeyboardEvent): void {
  const { key } = event;
  const at = origin(event);
  if (!at || !key || IGNORED.test(key) || event.isComposing) return;
  const control = controlAround(at);
  const el = control ?? at;
  const kind = controlKind(el);
  const held = event.getModifierState('AltGraph') ? [] : modifiersOf(event);
  const chord = held.some((name) => name !== 'Shift');
  const character = [...key].length === 1;
  noteKey(el, CARET.test(key) || (chord && /^[zy]$/i.test(key)));

  const choice = key === 'Enter' || (key === 'Tab' && arrowed) ? highlighted(el) : undefined;
  const pressed = choice ?? (!chord && isPressKey(key, el, kind) ? el : undefined);
  arrowed = key === 'ArrowDown' || key === 'ArrowUp';
  if (pressed) {
    endEdit();
    signalPress(pressed, { button: 0, byKey: true }, false);
    if (key === ' ') addEventListener('keyup', () => signalRelease(pressed), { once: true, capture: true });
    else signalRelease(pressed);
    return;
  }
  if (kind === 'radio' && key.startsWith('Arrow')) {
    soon(() => {
      const next = focused();
      if (next && next !== el && checkedState(next)) signalPress(next, { button: 0, byKey: true, reached: true }, false);
    });
    return;
  }
  if (kind === 'textbox') {
    // Masks, tag fields and editors take keys for themselves, and then no beforeinput follows.
    const takesKeys = !el.matches('[readonly],[type^=date],[type=time],[type=month],[type=week],[type=color]');
    if (takesKeys && !chord && (character || /^(Backspace|Delete)$/.test(key))) noteKeystroke(el, character ? key : undefined);
    const suggests = arrowed && el.matches('input:is([type=text],[type=search],:not([type]),[role=combobox])');
    const types = (character && (!chord || (held.includes('Alt') && !held.includes('Control') && !held.includes('Meta')))) || EDITING.test(key) || CARET.test(key);
    if (types && !suggests) return;
  }
  if ((kind === 'select' || kind === 'slider') && key !== 'Tab' && !chord) return;
  if (chord && (BROWSER_OWN.test(key) || (held.includes('Alt') && key.startsWith('Arrow')))) return;

  beginGesture();
  const name = key === ' ' ? 'Space' : key;
  const before = valueOf(el);
  signal('key', {
    keys: [...held.filter((modifier) => chord || !character || modifier !== 'Shift'), name].join('+'),
    portrait: control || (at !== document.body && at !== document.documentElement) ? portrait(el) : undefined,
    emptied: key === 'Enter' && !(el instanceof HTMLTextAreaElement) ? takeSpoilt() : 0,
    plain: !chord && (character || CARET.test(key)),
  });
  if (!(key === 'Enter' && el instanceof HTMLTextAreaElement)) endEdit();
  soon(() => {
    if (el instanceof HTMLTextAreaElement && event.defaultPrevented) endEdit();
    signal('handled', { handled: event.defaultPrevented || valueOf(el) !== before || !el.isConnected });
  });
}

export const recordKeys = (): void => listen('keydown', keyDown);
