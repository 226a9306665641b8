import { usePathname } from "next/navigation";
import { useAddress, withEdits } from "@/components/ui/address";
import { isListName } from "@/lib/list/name";

/** The parameters that say how a page's charts are drawn. */
const SETTINGS = ["table", "range", "growth", "by"];

/** The list that a parameter of the address belongs to, if any. */
const listOf = (name: string): string[] => name.split(".", 1).filter(isListName);

/**
 * Returns a function that makes a link within this page keep its charts as they are drawn, and keep
 * the filters of its other lists.
 */
export function useKeepChartSettings(): (href: string) => string {
  const here = usePathname();
  const { params } = useAddress();
  return (href) => {
    const [path, query] = href.split("?");
    if (path !== here) return href;
    const wanted = new URLSearchParams(query);
    const changed = [...wanted.keys()].flatMap(listOf);
    const isOfOtherList = (name: string): boolean =>
      changed.length > 0 && listOf(name).some((list) => !changed.includes(list));
    const kept = [...SETTINGS, ...[...params.keys()].filter(isOfOtherList)];
    return withEdits(
      here,
      wanted,
      Object.fromEntries(kept.map((name) => [name, params.getAll(name)])),
    );
  };
}
