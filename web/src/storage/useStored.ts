import { useSignal, useSignalEffect } from "@preact/signals";
import { changeCount } from "./database.ts";
import { unsaved } from "./unsaved.ts";

/** A list that is read again whenever a tab has stored something, or this one has failed to. */
export function useStored<T>(read: () => Promise<T[]>): T[] {
  const list = useSignal<T[]>([]);
  useSignalEffect(() => {
    changeCount.value;
    unsaved.value;
    let isLatest = true;
    read().then((found) => isLatest && (list.value = found));
    return () => {
      isLatest = false;
    };
  });
  return list.value;
}
