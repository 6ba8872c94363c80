import { useSignal } from "@preact/signals";
import { Copy, Download } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { errorMessage } from "../app/notices.ts";
import { catalogue, sizeOptions } from "../engine/catalogue.ts";
import { call } from "../engine/uiWorker.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Select } from "../ui/fields.tsx";
import { linkHere, type Overrides, open, save } from "./files.ts";
import { addStudy, study } from "./study.ts";

interface Props {
  onClose(): void;
}

const ENCODINGS = [
  "utf-8",
  "gbk",
  "big5",
  "shift_jis",
  "euc-kr",
  "windows-1251",
  "windows-1252",
  "utf-16le",
];
const AUTOMATIC = [undefined, "Auto"] as const;

export function NewDialog({ onClose }: Props) {
  const { line } = study.value.board;
  const [rule, size] = [useSignal(line.rule), useSignal(line.size)];
  async function create(): Promise<void> {
    await addStudy(
      "New study",
      await call("create", { kind: "empty", rule: rule.value, size: size.value }),
    );
    onClose();
  }
  return (
    <Dialog title="New study" onClose={onClose}>
      <div class="row even">
        <Select
          label="Rule"
          value={rule.value}
          options={catalogue.rules}
          onChange={(it) => (rule.value = it)}
        />
        <Select
          label="Size"
          value={size.value}
          options={sizeOptions()}
          onChange={(it) => (size.value = it)}
        />
      </div>
      <Button primary onClick={create}>
        Start with an empty board
      </Button>
    </Dialog>
  );
}

export function OpenDialog({ onClose }: Props) {
  const overrides = useSignal<Overrides>({});
  const [text, message] = [useSignal(""), useSignal("")];
  const override = (more: Overrides) => (overrides.value = { ...overrides.value, ...more });
  const { rule, size, encoding } = overrides.value;

  function tryToOpen(source: File | string): void {
    message.value = "";
    open(source, overrides.value).then(onClose, (error) => (message.value = errorMessage(error)));
  }

  function onPicked(picker: HTMLInputElement): void {
    if (picker.files?.[0]) tryToOpen(picker.files[0]);
    // So that the same file can be picked again, with another rule.
    picker.value = "";
  }

  return (
    <Dialog title="Open" onClose={onClose}>
      <label class="picker">
        <strong>Choose a file</strong>
        <small>or drop one anywhere: SGF, RenLib, .psq, .rif, .sav, .pos, PlayOK</small>
        <input type="file" onChange={(event) => onPicked(event.currentTarget)} />
      </label>
      <label class="field">
        <span>Or paste a game, a link, or moves</span>
        <textarea
          rows={3}
          placeholder="h8 i9 j10"
          onInput={(event) => (text.value = event.currentTarget.value)}
        />
      </label>
      <div class="row even">
        <Select
          label="Rule"
          value={rule}
          options={[AUTOMATIC, ...catalogue.rules]}
          onChange={(rule) => override({ rule })}
        />
        <Select
          label="Size"
          value={size}
          options={[AUTOMATIC, ...sizeOptions()]}
          onChange={(size) => override({ size })}
        />
        <Select
          label="Encoding"
          value={encoding}
          options={[AUTOMATIC, ...ENCODINGS.map((it) => [it, it] as const)]}
          onChange={(encoding) => override({ encoding })}
        />
      </div>
      {message.value && (
        <p class="error" role="alert">
          {message}
        </p>
      )}
      <Button primary disabled={!text.value.trim()} onClick={() => tryToOpen(text.value)}>
        Open the text
      </Button>
    </Dialog>
  );
}

export function SaveDialog({ onClose }: Props) {
  return (
    <Dialog title="Save" onClose={onClose}>
      <p>
        This browser keeps the study by itself. A file is for other programs, or for safety. SGF
        holds all moves, comments and marks. A RenLib library holds moves and comments, on size 15.
      </p>
      <div class="row even">
        <Button primary icon={Download} onClick={() => save("sgf").then(onClose)}>
          SGF
        </Button>
        <Button icon={Download} onClick={() => save("lib").then(onClose)}>
          RenLib
        </Button>
      </div>
    </Dialog>
  );
}

export function ShareDialog({ onClose }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [link, result] = [useSignal(""), useSignal("")];
  useEffect(() => void linkHere().then((it) => (link.value = it)), []);
  async function copy(): Promise<void> {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(link.value);
      result.value = "Copied.";
    } catch {
      result.value = "The browser does not allow that. The link is selected, for you to copy.";
    }
  }
  return (
    <Dialog title="Share" onClose={onClose}>
      <label class="field">
        <span>A link to this position</span>
        <textarea ref={field} rows={3} readOnly value={link.value} />
      </label>
      {location.protocol === "file:" && (
        <p class="faint">It names a file of yours. Others can paste it into their own Shisan.</p>
      )}
      <Button primary icon={Copy} onClick={copy}>
        Copy
      </Button>
      <p role="status">{result}</p>
    </Dialog>
  );
}
