// Local storage, where each item is JSON with a version, and what one tab remembers over a reload.

import { notifyError } from "../app/notices.ts";

const VERSION = 1;

/** Only the settings are still written here. `migration.ts` moves the others to the database. */
type Item = "settings" | "game" | "study" | "puzzles";

const keyOf = (item: Item) => `shisan.${item}`;

/** Storage may be switched off, and then holds nothing. */
function ifAllowed<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

function parse(text: string): unknown {
  const { version, value } = JSON.parse(text) ?? {};
  if (version === VERSION) return value;
  throw new Error(`it has version ${version}, and this release knows ${VERSION}`);
}

/** Changes these fields alone, since another tab may have changed others. */
export function storeFields(item: Item, fields: object): void {
  const stored = ifAllowed(() => parse(localStorage.getItem(keyOf(item)) ?? ""));
  const value = Object.assign({}, stored, fields);
  localStorage.setItem(keyOf(item), JSON.stringify({ version: VERSION, value }));
}

export const remove = (item: Item) => ifAllowed(() => localStorage.removeItem(keyOf(item)));

/** `check` throws if the value is damaged. It is then set aside, and the user is told. */
export async function restore<T>(
  item: Item,
  check: (value: unknown) => T | Promise<T>,
): Promise<T | undefined> {
  const text = ifAllowed(() => localStorage.getItem(keyOf(item)));
  if (typeof text !== "string") return undefined;
  try {
    return await check(parse(text));
  } catch (error) {
    notifyError(`The stored ${item} could not be read, so the defaults apply`, error);
    ifAllowed(() => {
      localStorage.setItem(`${keyOf(item)}.damaged`, text);
      remove(item);
    });
    return undefined;
  }
}

/** The id of the game or the study that this tab has open. */
export const openInTab = {
  get: (item: Item) => ifAllowed(() => sessionStorage.getItem(keyOf(item))),
  set: (item: Item, id: string) => ifAllowed(() => sessionStorage.setItem(keyOf(item), id)),
};
