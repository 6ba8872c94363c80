import { PointName } from "../board/Sentence.tsx";
import type { Mark, OutlineNode } from "../engine/types.ts";
import { preview } from "./preview.ts";
import { command, study } from "./study.ts";

interface Props {
  title: string;
  nodes: OutlineNode[];
  marks?: Mark[];
}

function Choices({ title, nodes, marks = [] }: Props) {
  const { size } = study.value.board.line;
  if (!nodes.length) return null;
  return (
    <fieldset class="choices">
      <legend class="faint">{title}</legend>
      {nodes.map(({ id, played }) => (
        <button key={id} type="button" onClick={() => command({ kind: "goTo", node: id })}>
          {played ? <PointName point={played.point} size={size} /> : "note"}{" "}
          {marks.find(({ point }) => point === played?.point)?.text}
        </button>
      ))}
    </fieldset>
  );
}

/** The study's moves from here, with the file's labels for them. */
export function NextMoves() {
  const { outline, node, marks } = study.value;
  const nodes = preview.value ? [] : outline.filter(({ parent }) => parent === node);
  return <Choices title="Next" nodes={nodes} marks={marks} />;
}

/** Its other moves in place of the last one. */
export function Alternatives() {
  const { outline, node } = study.value;
  const parent = outline.find(({ id }) => id === node)?.parent;
  const others = outline.filter((it) => it.parent === parent && it.id !== node);
  return <Choices title="Instead" nodes={preview.value ? [] : others} />;
}
