"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";

/** Navigates without the server if only the query string differs, and says whether it did. */
function stayOnPage(href: string): boolean {
  const target = new URL(href, location.href);
  if (target.pathname !== location.pathname) return false;
  if (target.href !== location.href) history.pushState(null, "", href);
  return true;
}

export function Anchor({ children, ...props }: ComponentProps<"a"> & { href: string }): ReactNode {
  return (
    <Link
      {...props}
      prefetch={false}
      onNavigate={(event) => {
        if (stayOnPage(props.href)) event.preventDefault();
      }}
    >
      {/* `Link` is compiled without our JSX runtime, so the fragment marks the hidden text. */}
      <>{children}</>
    </Link>
  );
}

/** Returns a function that navigates as an `Anchor` does. */
export function useNavigate(): (href: string) => void {
  const router = useRouter();
  return (href) => {
    if (!stayOnPage(href)) router.push(href);
  };
}
