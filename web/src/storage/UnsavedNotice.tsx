import { Download } from "lucide-preact";
import { notifyError } from "../app/notices.ts";
import { Button } from "../ui/Button.tsx";
import { downloadAll } from "../ui/download.ts";
import { retryUnsaved, unsaved } from "./unsaved.ts";

/** It cannot be dismissed, and goes when all is stored. */
export function UnsavedNotice() {
  const all = [...unsaved.value.values()];
  if (!all.length) return null;
  const makers = all.flatMap(({ file }) => file ?? []);
  const rescue = () =>
    Promise.all(makers.map((file) => file()))
      .then(downloadAll)
      .catch((error) => notifyError("Your work cannot be downloaded", error));
  return (
    <div class="notice unsaved" role="alert">
      <p>This browser is not keeping your work: {all.at(-1)?.why}</p>
      {makers.length > 0 && (
        <Button primary icon={Download} onClick={rescue}>
          Download it
        </Button>
      )}
      <Button onClick={retryUnsaved}>Try again</Button>
    </div>
  );
}
