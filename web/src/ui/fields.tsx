import { useId } from "preact/hooks";

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: readonly (readonly [value: T, label: string])[];
  onChange(value: T): void;
}

export function Select<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  const id = useId();
  const chosen = options.findIndex(([option]) => option === value);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={chosen}
        onChange={({ currentTarget: select }) => {
          const option = options[select.selectedIndex];
          if (option) onChange(option[0]);
        }}
      >
        {options.map(([, text], index) => (
          <option key={text} value={index}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Radio buttons, side by side. */
export function Segments<T>(props: ChoiceProps<T> & { hidesLabel?: boolean }) {
  const { label, value, options, onChange, hidesLabel } = props;
  const name = useId();
  return (
    <fieldset class="field">
      <legend class={hidesLabel ? "visually-hidden" : undefined}>{label}</legend>
      <div class="segments">
        {options.map(([option, text]) => (
          <label key={text}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Switch(props: { label: string; isOn: boolean; onChange(isOn: boolean): void }) {
  return (
    <label class="switch">
      {props.label}
      <input
        type="checkbox"
        checked={props.isOn}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
    </label>
  );
}
