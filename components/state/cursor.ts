export interface Cursor {
  index: number;
  /** The first item on screen. */
  top: number;
  /** The item that it follows. It outlives the item, so a file that is deleted and written again keeps the cursor. */
  id?: string;
}

export interface Item {
  id?: string;
  /** The cursor rests here. Lines in between, such as headings, are stepped over. */
  stop: boolean;
}

const SCROLL_MARGIN = 2;

/** The cursor after its list or its room has changed: on the same item, and in sight. */
export function settled(cursor: Cursor | undefined, items: readonly Item[], height: number): Cursor {
  const isUntouched = !cursor || (cursor.id === undefined && cursor.index === 0);
  const current = isUntouched ? { index: stopNear(items, 0, 1, height - SCROLL_MARGIN) ?? 0, top: 0 } : cursor;
  const followed = indexOf(current, items);
  const index = clamp(followed, items.length - 1);
  // Rows that appear above a scrolled list must not move the cursor on the screen.
  const steady = current.top > 0 ? current.top + index - current.index : 0;
  const top = index < steady + height ? steady : index - Math.floor(height / 2);
  return { id: current.id ?? items[index]?.id, index, top: topFor(index, top, items, height) };
}

/** Moves by `distance` lines, then on to a stop if one is near. Text with no stops scrolls instead. */
export function moved(cursor: Cursor, items: readonly Item[], height: number, distance: number): Cursor {
  if (!items.some(({ stop }) => stop)) {
    const top = clamp(cursor.top + distance, items.length - height);
    return { index: top, top };
  }
  const target = clamp(cursor.index + distance, items.length - 1);
  const direction = Math.sign(distance);
  const inSight = target >= cursor.top && target < cursor.top + height;
  const endInSight = direction > 0 ? cursor.top + height >= items.length : cursor.top === 0;
  const index =
    stopNear(items, target, direction, height) ??
    (inSight && endInSight ? stopNear(items, target, -direction, height) : undefined) ??
    target;
  return { id: items[index]?.id, index, top: topFor(index, cursor.top, items, height) };
}

function indexOf({ id, index }: Cursor, items: readonly Item[]): number {
  if (id === undefined || items[index]?.id === id) return index;
  const found = items.findIndex((item) => item.id === id);
  return found === -1 ? index : found;
}

/** No further than a screenful, so that no line is skipped unseen. */
function stopNear(items: readonly Item[], from: number, direction: number, height: number): number | undefined {
  for (let step = 0; step < Math.max(1, height); step++) {
    if (items[from + step * direction]?.stop) return from + step * direction;
  }
  return undefined;
}

function topFor(index: number, top: number, items: readonly Item[], height: number): number {
  if (!items.some(({ stop }) => stop)) return clamp(index, items.length - height);
  const margin = clamp(Math.floor((height - 1) / 2), SCROLL_MARGIN);
  const inSight = Math.max(Math.min(top, index - margin), index + margin + 1 - Math.max(1, height));
  return clamp(inSight, items.length - Math.max(1, height));
}

function clamp(value: number, most: number): number {
  return Math.max(0, Math.min(value, most));
}
