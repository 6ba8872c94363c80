// What the library offers: its rules, sizes, levels and puzzles.

import { ask } from "./desk.ts";
import type { Catalogue, Rule } from "./types.ts";

export let catalogue: Catalogue;

export async function loadCatalogue(): Promise<void> {
  catalogue = await ask("catalogue");
}

export const ruleName = (rule: Rule) => new Map(catalogue.rules).get(rule) ?? rule;
export const sizeOptions = () => catalogue.sizes.map((it) => [it, `${it} × ${it}`] as const);
