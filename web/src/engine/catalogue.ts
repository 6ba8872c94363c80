// What the library offers: its rules, sizes, levels and puzzles.

import type { Catalogue, Rule } from "./types.ts";
import { call } from "./uiWorker.ts";

export let catalogue: Catalogue;

export async function loadCatalogue(): Promise<void> {
  catalogue = await call("catalogue");
}

export const ruleName = (rule: Rule) => new Map(catalogue.rules).get(rule) ?? rule;
export const sizeOptions = (sizes = catalogue.sizes) =>
  sizes.map((it) => [it, `${it} × ${it}`] as const);
