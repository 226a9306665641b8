"use client";

import { createContext, type ReactNode, use, useState, useSyncExternalStore } from "react";
import { editAddress, useAddress } from "@/components/ui/address";
import { type Contrast, CONTRAST_COOKIE, contrastIn } from "./contrast";

const WALL = "wall";
const CONTRAST = "contrast";

const MORE_CONTRAST = "(prefers-contrast: more)";
const REMEMBERED_S = 365 * 24 * 60 * 60;

interface Display {
  /** Wall display: the view fills the screen, and updates without anyone pressing anything. */
  wall: boolean;
  highContrast: boolean;
  toggleWall: () => void;
  toggleContrast: () => void;
}

const DisplayContext = createContext<Display | null>(null);

export function useDisplay(): Display {
  const display = use(DisplayContext);
  if (!display) throw new Error("The display is only known inside a Document.");
  return display;
}

function onSystemContrast(onChange: () => void): () => void {
  const media = matchMedia(MORE_CONTRAST);
  media.addEventListener("change", onChange);
  return () => media.removeEventListener("change", onChange);
}

interface DocumentProps {
  className: string;
  remembered: Contrast | null;
  children: ReactNode;
}

/** The root element, which tells the styles how the page is displayed. */
export function Document({ className, remembered, children }: DocumentProps): ReactNode {
  const { params } = useAddress();
  const wall = params.get(WALL) === "on";
  // The contrast that an address asks for lasts through the visit, but is not remembered.
  const [contrast, setContrast] = useState(contrastIn(params.get(CONTRAST)) ?? remembered);
  const systemWantsMore = useSyncExternalStore(
    onSystemContrast,
    () => matchMedia(MORE_CONTRAST).matches,
    () => false,
  );
  const highContrast = contrast === null ? systemWantsMore : contrast === "high";

  function toggleContrast(): void {
    const next = highContrast ? "normal" : "high";
    setContrast(next);
    document.cookie = `${CONTRAST_COOKIE}=${next}; path=/; max-age=${REMEMBERED_S}; samesite=lax`;
    if (params.has(CONTRAST)) editAddress({ [CONTRAST]: null }, "replace");
  }
  const toggleWall = (): void => editAddress({ [WALL]: wall ? null : "on" });

  return (
    <html lang="en" className={className} data-contrast={contrast} data-wall={wall || undefined}>
      <DisplayContext value={{ wall, highContrast, toggleWall, toggleContrast }}>
        {children}
      </DisplayContext>
    </html>
  );
}
