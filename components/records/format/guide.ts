import type { ListName } from "@/lib/list/name";
import { kindInfoOf } from "@/lib/model/catalogue";
import { filledByTable, type Guide } from "@/lib/model/definition";
import { isKind, type Kind } from "@/lib/model/record";

const MIXED_LISTS: Record<Exclude<ListName, Kind>, Guide> = {
  activity: {
    home: "/activity",
    about:
      "Messages, actions, model runs, gates, incidents, decisions and lessons, as they happen.",
    fills: "This fills as soon as an agent sends a message, acts or records something.",
  },
  records: {
    home: "/knowledge/facets",
    about: "Records of every kind.",
    fills: filledByTable("universal_facets"),
  },
};

export function guideOf(list: ListName): Guide {
  return isKind(list) ? kindInfoOf(list) : MIXED_LISTS[list];
}
