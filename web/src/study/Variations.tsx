import { ArrowUpToLine, MessageSquarePlus, Redo2, SkipForward, Trash2, Undo2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../ui/Button.tsx";
import { Alternatives, NextMoves } from "./MoveChoices.tsx";
import { playOn, preview } from "./preview.ts";
import { command, study } from "./study.ts";
import { Tree } from "./Tree.tsx";

/** The UI worker's answers lag behind the typing, so they are taken only while none is awaited. */
function Comment() {
  const field = useRef<HTMLTextAreaElement>(null);
  const awaited = useRef(0);
  const view = study.value;
  useLayoutEffect(() => {
    if (field.current && !awaited.current && field.current.value !== view.comment)
      field.current.value = view.comment;
  }, [view]);
  async function write(text: string): Promise<void> {
    awaited.current++;
    await command({ kind: "comment", text });
    awaited.current--;
  }
  return (
    <textarea
      ref={field}
      class="comment"
      aria-label="Comment"
      placeholder="A comment on this move"
      onInput={(event) => write(event.currentTarget.value)}
    />
  );
}

/** Moves that are only shown are not in the study, so they cannot be promoted or deleted. */
function EditButtons() {
  const { canUndo, canRedo } = study.value;
  const isPreview = Boolean(preview.value);
  return (
    <div class="row even menu">
      <Button icon={Undo2} disabled={!canUndo} onClick={() => command({ kind: "undo" })}>
        Undo
      </Button>
      <Button icon={Redo2} disabled={!canRedo} onClick={() => command({ kind: "redo" })}>
        Redo
      </Button>
      <Button
        icon={ArrowUpToLine}
        disabled={isPreview}
        onClick={() => command({ kind: "promote" })}
      >
        Main line
      </Button>
      <Button icon={SkipForward} onClick={() => playOn(undefined)}>
        Pass
      </Button>
      <Button icon={Trash2} disabled={isPreview} onClick={() => command({ kind: "delete" })}>
        Delete
      </Button>
    </div>
  );
}

export function Variations() {
  return (
    <>
      <NextMoves />
      {preview.value ? (
        <Button icon={MessageSquarePlus} onClick={() => playOn()}>
          Keep these moves, to comment
        </Button>
      ) : (
        <Comment />
      )}
      <Alternatives />
      <Tree />
      <EditButtons />
    </>
  );
}
