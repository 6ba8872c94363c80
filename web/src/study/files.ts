// The ways into the study and out of it: files, pasted text and links.

import { dismissNotes, errorMessage, notify, notifyBriefly, notifyError } from "../app/notices.ts";
import { show } from "../app/pages.ts";
import { settings } from "../app/settings.ts";
import { catalogue } from "../engine/catalogue.ts";
import type { OpenOptions } from "../engine/types.ts";
import { call } from "../engine/uiWorker.ts";
import { download, fileName } from "../ui/download.ts";
import { shownLine } from "./preview.ts";
import { addStudy, studyEntry } from "./study.ts";

export type Overrides = Omit<OpenOptions, "rows">;

const SHARED_LINK = /^\s*\S*#(v=\S*)\s*$/;
const TEXT_FIELDS = "textarea, input:not([type]), [type=text], [type=number]";

/** The library's advice names the flags of the `shisan` command. */
const forThePage = (text: string) =>
  text
    .replace(/with --(rule|size)/, "under Open, as its $1")
    .replace(/; --lib-encoding sets one/, "");

/** It rejects with a sentence for the user, and the study is then as it was. */
export async function open(source: File | string, overrides: Overrides = {}): Promise<void> {
  const link = typeof source === "string" && SHARED_LINK.exec(source)?.[1];
  if (link) return openLink(link);
  const file = typeof source === "string" ? new File([source], "The text") : source;
  try {
    if (file.size > catalogue.maxFileMb * 2 ** 20)
      throw new Error(`it is over ${catalogue.maxFileMb} MB`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = typeof source === "string" ? "utf-8" : overrides.encoding;
    const created = await call("read", bytes, {
      ...overrides,
      encoding,
      rows: settings.value.rows,
    });
    const { notes } = created;
    await addStudy(
      typeof source === "string" ? "Pasted game" : file.name.replace(/(.)\.\w+$/, "$1"),
      created,
    );
    dismissNotes();
    if (notes.length) notify({ text: `${file.name}: ${notes.join("; ")}.` });
    show("study");
  } catch (error) {
    throw new Error(`${file.name} cannot be opened: ${forThePage(errorMessage(error))}`);
  }
}

export async function openLink(link: string): Promise<void> {
  try {
    await addStudy("Shared position", await call("create", { kind: "link", link }));
    show("study");
  } catch (error) {
    notifyError("The link cannot be opened", error);
  }
}

export const linkHere = async () =>
  `${location.href.split("#")[0]}#${await call("link", shownLine.value)}`;

export async function save(ending: "sgf" | "lib"): Promise<void> {
  const name = fileName(studyEntry.value.name, ending);
  try {
    const { bytes, notes } = await call("write", name);
    download(name, bytes);
    if (notes.length) notify({ text: `Saved as ${name}. ${forThePage(notes.join(" "))}` });
    else notifyBriefly(`Saved as ${name}.`);
  } catch (error) {
    notifyError(`${name} cannot be saved`, error);
  }
}

function openTransfer(data: DataTransfer | null): void {
  const source = data?.files[0] ?? data?.getData("text/plain");
  if (!source) return;
  if (data && data.files.length > 1) notify({ text: "Only the first of the files is opened." });
  open(source).catch((error) => notify({ text: errorMessage(error), isError: true }));
}

export function acceptDropAndPaste(): void {
  const isForField = ({ target }: Event, data: DataTransfer | null) =>
    !data?.files.length && target instanceof Element && target.matches(TEXT_FIELDS);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (isForField(event, event.dataTransfer)) return;
    event.preventDefault();
    openTransfer(event.dataTransfer);
  });
  document.addEventListener("paste", (event) => {
    if (!isForField(event, event.clipboardData)) openTransfer(event.clipboardData);
  });
}
