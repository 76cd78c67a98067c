const STEPS = new Map([
  ["ArrowUp", { down: -1, right: 0 }],
  ["ArrowDown", { down: 1, right: 0 }],
  ["ArrowLeft", { down: 0, right: -1 }],
  ["ArrowRight", { down: 0, right: 1 }],
]);

/** Moves the focus to the next link of a table's body in an arrow key's direction. From outside, it enters at the first. */
export function moveByArrow(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = STEPS.get(event.key);
  const body = event.currentTarget.querySelector("tbody");
  if (step === undefined || body === null || event.altKey || event.metaKey) return;
  event.preventDefault();
  const from = document.activeElement?.closest<HTMLTableCellElement>("tbody :is(td, th)");
  if (!from) return body.querySelector("a")?.focus();

  let [row, column] = [(from.parentElement as HTMLTableRowElement).sectionRowIndex, from.cellIndex];
  for (;;) {
    [row, column] = [row + step.down, column + step.right];
    const cell = body.rows[row]?.cells[column];
    const link = cell?.querySelector("a");
    if (cell === undefined || link) return link?.focus();
  }
}
