// Stepping through the study, or through a line that is only shown.

import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { nameOf } from "../board/points.ts";
import { Sentence } from "../board/Sentence.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { capitalised } from "../ui/words.ts";
import { playOn, preview, shownToMove } from "./preview.ts";
import { command, commandError, study } from "./study.ts";

const FAR = 1_000_000;

function step(nodes: number): void {
  const shown = preview.value;
  if (!shown) return void command({ kind: "step", nodes });
  preview.value = {
    ...shown,
    count: Math.min(Math.max(shown.count + nodes, 1), shown.points.length),
  };
}

const KEYS: Record<string, () => void> = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  PageUp: () => step(-1),
  PageDown: () => step(1),
  Home: () => step(-FAR),
  End: () => step(FAR),
  ArrowUp: () => command({ kind: "sibling", offset: -1 }),
  ArrowDown: () => command({ kind: "sibling", offset: 1 }),
  Escape: () => (preview.value = undefined),
};

function actionOf(event: KeyboardEvent): (() => void) | undefined {
  if (!event.ctrlKey && !event.metaKey) return KEYS[event.key];
  const key = event.key.toLowerCase();
  if (key !== "z" && key !== "y") return undefined;
  return () => command({ kind: key === "z" && !event.shiftKey ? "undo" : "redo" });
}

function onKeyDown(event: KeyboardEvent): void {
  const isTaken = event.defaultPrevented || event.altKey || document.querySelector("dialog");
  const isTyped = (event.target as Element).closest("input, select, textarea");
  const action = actionOf(event);
  if (!action || isTaken || (isTyped && event.key !== "Escape")) return;
  event.preventDefault();
  action();
}

function caption(): string {
  const { board, wholeLine } = study.value;
  const { moves, size } = board.line;
  if (preview.value) return `Line: ${preview.value.count} of ${preview.value.points.length}`;
  const last = moves.length ? `, ${nameOf(moves.at(-1)?.point, size)}` : "";
  return `Move ${moves.length} of ${wholeLine.moves.length}${last}`;
}

export function Navigation() {
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  const { board } = study.value;
  const status = board.outcome ?? `${capitalised(shownToMove.value)} to move`;
  return (
    <>
      <div class="row navigation">
        <IconButton icon={ChevronFirst} label="To the start" onClick={() => step(-FAR)} />
        <IconButton icon={ChevronLeft} label="Back" onClick={() => step(-1)} />
        <p role="status">
          <strong>{caption()}</strong>
          <small>{[!preview.value && board.openingName, status].filter(Boolean).join(" · ")}</small>
        </p>
        <IconButton icon={ChevronRight} label="Forward" onClick={() => step(1)} />
        <IconButton icon={ChevronLast} label="To the end" onClick={() => step(FAR)} />
      </div>
      <PreviewButtons />
      {commandError.value && (
        <p class="error" role="alert">
          <Sentence
            text={commandError.value.replace(/^[a-z]{2}/, capitalised)}
            size={board.line.size}
          />
        </p>
      )}
    </>
  );
}

function PreviewButtons() {
  if (!preview.value) return null;
  return (
    <div class="row even previewing">
      <Button onClick={() => playOn()}>Keep these moves</Button>
      <Button icon={X} onClick={() => (preview.value = undefined)}>
        Hide the line
      </Button>
    </div>
  );
}
