/** The first click of a double click may put another button under the mouse. The second is not for it. */
export function guardDoubleClicks(): void {
  let first: { button: Element | null; label: string | null | undefined } | undefined;
  function onClick(event: MouseEvent): void {
    const button = (event.target as Element).closest(".button");
    if (event.detail < 2) first = { button, label: button?.textContent };
    else if (button && (button !== first?.button || button.textContent !== first.label)) {
      event.stopPropagation();
    }
  }
  addEventListener("click", onClick, { capture: true });
}
