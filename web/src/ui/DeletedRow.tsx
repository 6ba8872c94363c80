import { Button } from "./Button.tsx";

export function DeletedRow({ name, onUndo }: { name: string; onUndo(): void }) {
  return (
    <li>
      <p class="faint">Deleted: {name}</p>
      <Button onClick={onUndo}>Bring it back</Button>
    </li>
  );
}
