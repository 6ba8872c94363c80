import { useSignal } from "@preact/signals";
import { FilePlus2, FolderOpen, Library, Link, Save } from "lucide-preact";
import { Button } from "../ui/Button.tsx";
import { NewDialog, OpenDialog, SaveDialog, ShareDialog } from "./dialogs.tsx";
import { StudiesDialog } from "./StudiesDialog.tsx";
import { generation } from "./study.ts";

const MENU = [
  { name: "Studies", icon: Library, Dialog: StudiesDialog },
  { name: "New", icon: FilePlus2, Dialog: NewDialog },
  { name: "Open", icon: FolderOpen, Dialog: OpenDialog },
  { name: "Save", icon: Save, Dialog: SaveDialog },
  { name: "Share", icon: Link, Dialog: ShareDialog },
];

/** `onOpened` is called when a dialog closes on another study than it began with. */
export function FileMenu({ onOpened }: { onOpened?(): void }) {
  const chosen = useSignal<((typeof MENU)[number] & { generation: number }) | undefined>(undefined);
  const Dialog = chosen.value?.Dialog;
  function close(): void {
    if (chosen.value && chosen.value.generation !== generation.value) onOpened?.();
    chosen.value = undefined;
  }
  return (
    <div class="row even menu">
      {MENU.map((item) => (
        <Button
          key={item.name}
          icon={item.icon}
          onClick={() => (chosen.value = { ...item, generation: generation.value })}
        >
          {item.name}
        </Button>
      ))}
      {Dialog && <Dialog onClose={close} />}
    </div>
  );
}
