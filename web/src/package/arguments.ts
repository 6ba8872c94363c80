// Checks what callers pass, since WebAssembly would round, wrap or trap. A value of the wrong type
// gets a TypeError, and any other wrong value a RangeError.

import * as v from "valibot";

export function checked<S extends v.GenericSchema>(
  name: string,
  schema: S,
  value: unknown,
): v.InferOutput<S> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  const message = `${path ? `${name}.${path}` : name}: ${issue.message}`;
  throw issue.kind === "schema" ? new TypeError(message) : new RangeError(message);
}

/** Calls the crate, whose errors are all about a value that it was given. */
export function refusing<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw error instanceof Error && error.name === "Error" ? refusal(error.message) : error;
  }
}

/** The library's advice names the flags of the `shisan` command. */
export const refusal = (why: string) =>
  new RangeError(why.replace(/--(rule|size|game|variation|encoding)\b/g, "the option $1"));

export const optionsOf = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.optional(
    v.strictObject(entries, ({ expected, received }) =>
      expected === "never" ? "there is no such option" : `expected an object, not ${received}`,
    ),
    {} as never,
  );

export function whole(least: number, most = Number.MAX_SAFE_INTEGER) {
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} on` : `${least} to ${most}`;
  const message = ({ received }: { received: string }) =>
    `expected a whole number from ${range}, not ${received}`;
  const isInside = (it: number) => Number.isInteger(it) && it >= least && it <= most;
  return v.pipe(v.number(message), v.check(isInside, message));
}

function oneOf<const Word extends string>(...words: Word[]) {
  const message = ({ received }: { received: string }) =>
    `expected one of ${words.join(", ")}, not ${received}`;
  return v.pipe(
    v.string(message),
    v.values(words, message),
    v.transform((it) => it as Word),
  );
}

export const RULE = oneOf("freestyle", "exact-five", "renju", "caro", "caro-exact");
export const COLOUR = oneOf("black", "white");
export const ROWS = v.optional(oneOf("top", "bottom"), "top");
export const FORMAT = v.optional(oneOf("sgf", "psq", "txt"), "sgf");
export const MEMORY_MB = v.optional(whole(20, 1024), 128);
export const SIGNAL = v.optional(v.instance(AbortSignal));

export const LIMITS = {
  seconds: v.optional(v.pipe(v.number(), v.minValue(0))),
  nodes: v.optional(whole(1)),
  signal: SIGNAL,
};

/** Not `instanceof`, which fails for an array from another realm, as under a test runner. */
const isBytes = (value: unknown) => Object.prototype.toString.call(value) === "[object Uint8Array]";

/** The contents of a file as bytes. They are a copy, so the caller may go on to change its own. */
export function fileBytes(contents: unknown, maxMb: number): Uint8Array {
  if (typeof contents !== "string" && !isBytes(contents))
    throw new TypeError("contents: expected a string or a Uint8Array");
  const bytes =
    typeof contents === "string"
      ? new TextEncoder().encode(contents)
      : new Uint8Array(contents as Uint8Array);
  if (bytes.length > maxMb * 2 ** 20) throw new RangeError(`contents: they are over ${maxMb} MB`);
  return bytes;
}
