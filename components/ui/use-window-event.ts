import { useEffect, useEffectEvent } from "react";

/** Listens to the whole page while the component is mounted. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
  { capture = false } = {},
): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => {
    const controller = new AbortController();
    addEventListener(type, (event) => onEvent(event), { capture, signal: controller.signal });
    return () => controller.abort();
  }, [type, capture]);
}
