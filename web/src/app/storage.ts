// What the browser keeps. Each item is JSON with a version, under a key of its own.

import { notifyError } from "./notices.ts";

const VERSION = 1;

type Item = "settings" | "game" | "study" | "puzzles";

let hasReported = false;

/** Storage may be switched off or full. That is worth saying once. */
function guarded<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    if (!hasReported) notifyError("This browser does not keep your games and settings", error);
    hasReported = true;
    return undefined;
  }
}

export function store(item: Item, value: unknown): void {
  const text = JSON.stringify({ version: VERSION, value });
  guarded(() => localStorage.setItem(`shisan.${item}`, text));
}

/** `check` throws if the value is damaged. It is then set aside, and the user is told. */
export async function restore<T>(
  item: Item,
  check: (value: unknown) => T | Promise<T>,
): Promise<T | undefined> {
  const key = `shisan.${item}`;
  const text = guarded(() => localStorage.getItem(key));
  if (typeof text !== "string") return undefined;
  try {
    const { version, value } = JSON.parse(text) ?? {};
    if (version !== VERSION) {
      throw new Error(`it has version ${version}, and this release knows ${VERSION}`);
    }
    return await check(value);
  } catch (error) {
    notifyError(`The stored ${item} could not be read, so the defaults apply`, error);
    guarded(() => localStorage.setItem(`${key}.damaged`, text));
    guarded(() => localStorage.removeItem(key));
    return undefined;
  }
}
