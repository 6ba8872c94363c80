import { computed, signal } from "@preact/signals";
import * as v from "valibot";
import { catalogue } from "../engine/catalogue.ts";
import { restore, storeFields } from "../storage/local.ts";
import { tryToStore } from "../storage/unsaved.ts";

export const LINE_COUNTS = [1, 3, 5, 8];

const isLevel = (level: number) => catalogue.levels.includes(level);

/** A setting that is added later needs only its default. */
const Settings = v.object({
  level: v.optional(v.pipe(v.number(), v.check(isLevel, "the level is not from 1 to 10")), 3),
  rows: v.optional(v.picklist(["bottom", "top"]), "bottom"),
  crosses: v.optional(v.boolean(), true),
  playNumbers: v.optional(v.boolean(), false),
  studyNumbers: v.optional(v.boolean(), true),
  tapTwice: v.optional(v.boolean(), true),
  analyse: v.optional(v.boolean(), true),
  lines: v.optional(v.picklist(LINE_COUNTS), 3),
  /** The id of the last puzzle chosen. */
  puzzle: v.optional(v.string(), ""),
});

export type Settings = v.InferOutput<typeof Settings>;

export const settings = signal(v.getDefaults(Settings) as Settings);

/** One setting, for an effect that must not run again when another changes. */
export const setting = <K extends keyof Settings>(key: K) => computed(() => settings.value[key]);

let unstored: Partial<Settings> = {};

export function change(changes: Partial<Settings>): void {
  settings.value = { ...settings.value, ...changes };
  Object.assign(unstored, changes);
  tryToStore(settings, () => {
    storeFields("settings", unstored);
    unstored = {};
  });
}

export async function restoreSettings(): Promise<void> {
  settings.value = (await restore("settings", v.parser(Settings))) ?? settings.value;
}
