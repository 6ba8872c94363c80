export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Such as 1.25M. */
export const roughly = (count: number) => compact.format(count);
