/**
 * Calls `handler` if the next press makes a double click of the one that has just ended. The first
 * click may open a panel under the pointer, so the second is taken from whatever it lands on.
 */
export function onSecondClick(handler: () => void): void {
  const once = { capture: true, once: true };
  const swallow = (event: MouseEvent): void => {
    if (event.detail !== 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onPress = (event: MouseEvent): void => {
    if (event.detail !== 2 || event.button !== 0) return;
    swallow(event);
    addEventListener("click", swallow, once);
    handler();
  };
  addEventListener("mousedown", onPress, once);
}
