export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Such as 1.25M. */
export const roughly = (count: number) => compact.format(count);

export const dateAndTime = (time: number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The user's own day, as 2027-01-31. */
export const isoDate = (time: number) =>
  new Date(time - 60_000 * new Date(time).getTimezoneOffset()).toISOString().slice(0, 10);
