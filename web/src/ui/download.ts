import { zipSync } from "fflate";

/** Long enough for a browser that first asks where to save. */
const KEEP_MS = 60_000;
const MAX_STEM = 80;

/** A name that every file system takes, whatever the user has called the thing. */
export const fileName = (title: string, ending: string) =>
  `${title.replace(/[\\/:*?"<>|\p{Cc}]|^\./gu, "_").slice(0, MAX_STEM)}.${ending}`;

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

/** Several files go into one archive, where those of the same name are numbered. */
export async function downloadAll(files: File[]): Promise<void> {
  if (files.length === 1 && files[0]) return download(files[0].name, files[0]);
  const [archive, taken] = [new Map<string, Uint8Array>(), new Set<string>()];
  for (const file of files) {
    let name = file.name;
    for (let number = 2; taken.has(name.toLowerCase()); number++) {
      name = file.name.replace(/\.\w+$/, ` ${number}$&`);
    }
    taken.add(name.toLowerCase());
    archive.set(name, new Uint8Array(await file.arrayBuffer()));
  }
  download("shisan-studies.zip", zipSync(Object.fromEntries(archive), { level: 1 }));
}
