import { useSignal } from "@preact/signals";
import { Scale } from "lucide-preact";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";

export function Licences() {
  const isOpen = useSignal(false);
  return (
    <div class="row">
      <Button icon={Scale} onClick={() => (isOpen.value = true)}>
        Licences
      </Button>
      {isOpen.value && (
        <Dialog title="Licences" onClose={() => (isOpen.value = false)}>
          <pre class="licences">{document.getElementById("licences")?.textContent}</pre>
        </Dialog>
      )}
    </div>
  );
}
