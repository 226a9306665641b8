"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";

/** A change of query string alone needs nothing from the server. */
function stayOnPage(href: string): boolean {
  const target = new URL(href, location.href);
  if (target.pathname !== location.pathname) return false;
  if (target.href !== location.href) history.pushState(null, "", href);
  return true;
}

export function Anchor(props: ComponentProps<"a"> & { href: string }): ReactNode {
  return (
    <Link
      {...props}
      prefetch={false}
      onNavigate={(event) => {
        if (stayOnPage(props.href)) event.preventDefault();
      }}
    />
  );
}

/** Goes where an `Anchor` would. */
export function useGo(): (href: string) => void {
  const router = useRouter();
  return (href) => {
    if (!stayOnPage(href)) router.push(href);
  };
}
