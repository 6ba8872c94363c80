import { useLayoutEffect, useRef } from "preact/hooks";
import { nameOf } from "../board/points.ts";
import { layOut, type Placed } from "./layout.ts";
import { command, study } from "./study.ts";

/** From one node to the next, in pixels. */
const STEP = 30;

const at = (index: number) => STEP * (index + 0.5);

function edge({ parent, column, lane }: Placed): string {
  if (!parent) return "";
  const [x, y] = [at(parent.column), at(lane)];
  const down = lane > parent.lane ? `V${y - STEP / 2}Q${x} ${y} ${x + STEP / 2} ${y}` : "";
  return `M${x} ${at(parent.lane)}${down}H${at(column)}`;
}

function Node({ placed: { node, column, lane } }: { placed: Placed }) {
  const { id, played, number, hasComment, isOnLine, isFolded } = node;
  const isCurrent = id === study.value.node;
  const { size } = study.value.board.line;
  const name = played ? `${number}. ${nameOf(played.point, size)}` : number ? "Note" : "Start";
  const kinds = [
    played?.colour ?? "blank",
    hasComment && "commented",
    !isOnLine && "aside",
    isFolded && "folded",
  ];
  return (
    <button
      type="button"
      class={["stone-icon", ...kinds.filter(Boolean)].join(" ")}
      style={{ left: `${at(column)}px`, top: `${at(lane)}px` }}
      title={name}
      aria-label={hasComment ? `${name}, with a comment` : name}
      aria-current={isCurrent}
      tabIndex={isCurrent ? 0 : -1}
      onClick={() => command({ kind: "goTo", node: id })}
    >
      {played && number}
    </button>
  );
}

export function Tree() {
  const { outline, node } = study.value;
  const frame = useRef<HTMLElement>(null);
  const placed = layOut(outline);
  const extent = (key: "column" | "lane") => STEP * (1 + Math.max(...placed.map((it) => it[key])));
  const edges = (isOnLine: boolean) =>
    placed
      .filter((it) => it.node.isOnLine === isOnLine)
      .map(edge)
      .join("");

  // Not `scrollIntoView`, which on a phone would scroll the board away.
  useLayoutEffect(() => {
    const box = frame.current;
    const current = box?.querySelector<HTMLElement>("[aria-current=true]");
    if (!box || !current) return;
    box.scrollTo(
      current.offsetLeft - box.clientWidth / 2,
      current.offsetTop - box.clientHeight / 2,
    );
    if (box.contains(document.activeElement)) current.focus({ preventScroll: true });
  }, [node]);

  return (
    <nav ref={frame} class="tree" aria-label="Variations">
      <svg width={extent("column")} height={extent("lane")} aria-hidden="true">
        <path d={edges(false)} />
        <path d={edges(true)} class="on-line" />
      </svg>
      {placed.map((it) => (
        <Node key={it.node.id} placed={it} />
      ))}
    </nav>
  );
}
