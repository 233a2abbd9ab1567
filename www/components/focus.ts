// Keeps the keyboard's place when the element that has it is taken off the page.

/** The table or chart of the tab. */
export function focusPrimary(): void {
  document.querySelector<HTMLElement>("[data-primary]")?.focus({ preventScroll: true });
}

export function keepFocusWithin(root: HTMLElement): void {
  let last: Element | undefined;
  root.addEventListener("focusin", ({ target }) => (last = target as Element));
  const restore = (): void => {
    if (last && !last.isConnected && document.activeElement === document.body) focusPrimary();
  };
  new MutationObserver(restore).observe(root, { subtree: true, childList: true });
}
