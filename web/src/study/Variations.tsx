import { ArrowUpToLine, SkipForward, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../ui/Button.tsx";
import { command, replaceStudy, study } from "./study.ts";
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
      rows={2}
      aria-label="Comment"
      placeholder="A comment on this move"
      onInput={(event) => write(event.currentTarget.value)}
    />
  );
}

export function Variations() {
  return (
    <>
      <Tree />
      <Comment />
      <div class="row even">
        <Button icon={ArrowUpToLine} onClick={() => command({ kind: "promote" })}>
          Main line
        </Button>
        <Button icon={SkipForward} onClick={() => command({ kind: "play", point: undefined })}>
          Pass
        </Button>
        <Button icon={Trash2} onClick={() => replaceStudy({ kind: "delete" })}>
          Delete
        </Button>
      </div>
    </>
  );
}
