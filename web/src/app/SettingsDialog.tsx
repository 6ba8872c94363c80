import { Dialog } from "../ui/Dialog.tsx";
import { Switch } from "../ui/fields.tsx";
import { change, settings } from "./settings.ts";

const SWITCHES = [
  ["crosses", "Mark Renju's forbidden points"],
  ["playNumbers", "Move numbers in games"],
  ["studyNumbers", "Move numbers in the study"],
  ["tapTwice", "On a touch screen, tap twice to play"],
] as const;

export function SettingsDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Settings" onClose={onClose}>
      <Switch
        label="Count rows from the bottom"
        isOn={settings.value.rows === "bottom"}
        onChange={(isOn) => change({ rows: isOn ? "bottom" : "top" })}
      />
      {SWITCHES.map(([key, label]) => (
        <Switch
          key={key}
          label={label}
          isOn={settings.value[key]}
          onChange={(isOn) => change({ [key]: isOn })}
        />
      ))}
    </Dialog>
  );
}
