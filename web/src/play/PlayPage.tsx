import { Flag, Lightbulb, Microscope, Undo2 } from "lucide-preact";
import { show } from "../app/pages.ts";
import { settings } from "../app/settings.ts";
import { Board } from "../board/Board.tsx";
import { Sentence } from "../board/Sentence.tsx";
import type { Marker } from "../board/shapes.tsx";
import type { Colour, Point } from "../engine/types.ts";
import { chosenTab } from "../study/tabs.ts";
import { Button } from "../ui/Button.tsx";
import { capitalised } from "../ui/words.ts";
import { GameOptions } from "./GameOptions.tsx";
import { command, commandError, game, hint, openGameAsStudy } from "./game.ts";
import { UnfinishedGames } from "./UnfinishedGames.tsx";

const foundHint = () => (typeof hint.value === "object" ? hint.value : undefined);

function markers(): Marker[] {
  const { zone, offers, takesPoint } = game.value;
  const marked = (points: Point[], kind: Marker["kind"], ariaLabel: string, text?: string) =>
    points.map((point) => ({ point, kind, ariaLabel, text }));
  return [
    ...marked(takesPoint ? zone : [], "zone", "allowed"),
    ...marked(offers, "offer", "offered", "5"),
    ...marked(foundHint()?.points ?? [], "hint", "hint"),
  ];
}

function Player({ colour }: { colour: Colour }) {
  const { played, black, turn } = game.value;
  const isPerson = (played.person === black) === (colour === "black");
  const [name, detail] = isPerson ? ["You", colour] : ["Shisan", `level ${settings.value.level}`];
  return (
    <div class={turn === colour ? "player to-move" : "player"}>
      <span class={`stone-icon ${colour}`} />
      <span>
        <strong>{played.person ? name : capitalised(colour)}</strong>
        {played.person && <small>{capitalised(detail)}</small>}
      </span>
    </div>
  );
}

function Commentary() {
  const { status, engineAction, board, isEnginesTurn, played } = game.value;
  const notes = [...(engineAction ? [engineAction] : []), ...(foundHint()?.notes ?? [])];
  return (
    <div class="commentary" role="status">
      <p class={isEnginesTurn || hint.value === "wanted" ? "headline busy" : "headline"}>
        <Sentence text={isEnginesTurn ? "Shisan is thinking" : status} size={played.size} />
      </p>
      {commandError.value && (
        <p class="error">
          <Sentence text={commandError.value} size={played.size} />
        </p>
      )}
      {notes.map((note) => (
        <p key={note}>
          <Sentence text={note} size={played.size} />
        </p>
      ))}
      {board.openingName && !foundHint() && <p class="faint">Opening: {board.openingName}</p>}
    </div>
  );
}

async function studyGame(): Promise<void> {
  await openGameAsStudy();
  chosenTab.value = "review";
  show("study");
}

export function PlayPage() {
  const { board, choices, turn, takesPoint, canUndo, isEnginesTurn } = game.value;
  const act = (action: string) => command({ kind: "act", action });
  return (
    <main class="board-page">
      <Board
        board={board}
        showsNumbers={settings.value.playNumbers}
        markers={markers()}
        nextStone={takesPoint ? board.toMove : undefined}
        onPoint={act}
      />
      <div class="panel">
        <section class="card" aria-label="The game">
          <div class="players">
            <Player colour="black" />
            <Player colour="white" />
          </div>
          <Commentary />
          <div class="row">
            {choices.map(([action, label]) => (
              <Button key={action} primary={!takesPoint} onClick={() => act(action)}>
                {label}
              </Button>
            ))}
          </div>
          <div class="row even">
            <Button icon={Undo2} disabled={!canUndo} onClick={() => command({ kind: "undo" })}>
              Undo
            </Button>
            <Button
              icon={Lightbulb}
              disabled={!turn || isEnginesTurn}
              onClick={() => (hint.value = "wanted")}
            >
              Hint
            </Button>
            <Button icon={Flag} disabled={!turn} onClick={() => command({ kind: "resign" })}>
              Resign
            </Button>
          </div>
          <Button icon={Microscope} disabled={!board.line.moves.length} onClick={studyGame}>
            Study this game
          </Button>
        </section>
        <GameOptions />
        <UnfinishedGames />
      </div>
    </main>
  );
}
