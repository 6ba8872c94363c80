import { useSignal } from "@preact/signals";
import { Download, Pencil, Trash2 } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { errorMessage } from "../app/notices.ts";
import type { StudyEntry } from "../storage/database.ts";
import { useStored } from "../storage/useStored.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { DeletedRow } from "../ui/DeletedRow.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { dateAndTime } from "../ui/words.ts";
import { listStudies } from "./records.ts";
import { studyEntry } from "./study.ts";
import {
  bringBackStudy,
  deletedStudies,
  deleteStudy,
  downloadStudies,
  openListed,
  renameStudy,
} from "./studyList.ts";

function NameField({ name, onDone }: { name: string; onDone(name: string): void }) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  return (
    <input
      ref={field}
      type="text"
      aria-label="Name"
      defaultValue={name}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      onBlur={(event) => onDone(event.currentTarget.value.trim() || name)}
    />
  );
}

interface RowProps {
  entry: StudyEntry;
  onOpened(): void;
  report(work: Promise<unknown>): void;
}

function Row({ entry, onOpened, report }: RowProps) {
  const isRenaming = useSignal(false);
  function rename(name: string): void {
    isRenaming.value = false;
    report(renameStudy(entry, name));
  }
  return (
    <li>
      {isRenaming.value ? (
        <NameField name={entry.name} onDone={rename} />
      ) : (
        <button
          type="button"
          class="name"
          aria-current={entry.id === studyEntry.value.id}
          onClick={() => report(openListed(entry).then(onOpened))}
        >
          {entry.name} <small>{dateAndTime(entry.modified)}</small>
        </button>
      )}
      <IconButton icon={Pencil} label="Rename" onClick={() => (isRenaming.value = true)} />
      <IconButton
        icon={Download}
        label="Download"
        onClick={() => report(downloadStudies([entry]))}
      />
      <IconButton icon={Trash2} label="Delete" onClick={() => report(deleteStudy(entry))} />
    </li>
  );
}

export function StudiesDialog({ onClose }: { onClose(): void }) {
  const entries = useStored(listStudies);
  const [message, isPersistent] = [useSignal(""), useSignal(false)];
  useEffect(() => {
    navigator.storage?.persisted?.().then((it) => (isPersistent.value = it));
  }, []);
  function report(work: Promise<unknown>): void {
    message.value = "";
    work.catch((error) => (message.value = `That did not work: ${errorMessage(error)}`));
  }
  return (
    <Dialog title="Your studies" onClose={onClose}>
      <ul class="stored-list scrolling" aria-label="Studies">
        {deletedStudies.value.map((record) => (
          <DeletedRow
            key={record}
            name={record.entry.name}
            onUndo={() => report(bringBackStudy(record))}
          />
        ))}
        {entries.map((entry) => (
          <Row key={entry.id} entry={entry} onOpened={onClose} report={report} />
        ))}
      </ul>
      {message.value && (
        <p class="error" role="alert">
          {message}
        </p>
      )}
      <p class="faint">
        All that you study, and each game that you finish, is kept in this browser.{" "}
        {!isPersistent.value &&
          "It may clear them when it is short of space, so download what matters to you."}
      </p>
      <Button
        icon={Download}
        disabled={!entries.length}
        onClick={() => report(downloadStudies(entries))}
      >
        Download all
      </Button>
    </Dialog>
  );
}
