/** Parts of a page that can stand in for a control of theirs. */
const GROUPS = '.row, fieldset, .dialog-body, .card';

function groupsAround(element: Element): HTMLElement[] {
  const group = element.parentElement?.closest<HTMLElement>(GROUPS);
  return group ? [group, ...groupsAround(group)] : [];
}

/**
 * A button often goes away, or is disabled, by its own effect, and the browser then drops the focus. This hands it to
 * the nearest group that is left, or else to the page's heading. Never to another button, which a second Enter would press.
 */
export function keepFocus(root: HTMLElement): void {
  let last: { control: Element; groups: HTMLElement[] } | undefined;
  root.addEventListener('focusin', ({ target }) => {
    last = { control: target as Element, groups: groupsAround(target as Element) };
  });
  // A click may take the focus away on purpose, as when it selects text.
  root.addEventListener('pointerdown', () => {
    last = undefined;
  });
  new MutationObserver(() => {
    if (!last || (last.control.isConnected && !last.control.matches(':disabled'))) return;
    // In a frame, the focus may have gone on to the page around it.
    if (!document.hasFocus()) return;
    const heir = last.groups.find(({ isConnected }) => isConnected) ?? root.querySelector('h1');
    if (heir && !heir.hasAttribute('tabindex')) {
      heir.tabIndex = -1;
      heir.addEventListener('blur', () => heir.removeAttribute('tabindex'), { once: true });
    }
    heir?.focus({ preventScroll: true });
  }).observe(root, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}
