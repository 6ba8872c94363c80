// A button that cannot be used stays focusable, so that the keyboard does not lose its place.

import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Props {
  onClick(): void;
  disabled?: boolean;
}

interface ButtonProps extends Props {
  icon?: LucideIcon;
  primary?: boolean;
  children: ComponentChildren;
}

const behaviour = ({ onClick, disabled }: Props) => ({
  "aria-disabled": disabled,
  onClick: () => disabled || onClick(),
});

export function Button({ icon: Icon, primary, children, ...props }: ButtonProps) {
  return (
    <button type="button" class={primary ? "button primary" : "button"} {...behaviour(props)}>
      {Icon && <Icon aria-hidden="true" />}
      {children}
    </button>
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...props
}: Props & { icon: LucideIcon; label: string }) {
  return (
    <button
      type="button"
      class="button icon"
      aria-label={label}
      title={label}
      {...behaviour(props)}
    >
      <Icon aria-hidden="true" />
    </button>
  );
}
