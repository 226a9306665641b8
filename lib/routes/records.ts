import { z } from "zod";
import { OUTSTANDING } from "@/lib/list/moments";
import type { ListName } from "@/lib/list/name";
import type { Page } from "@/lib/list/query";
import { text } from "@/lib/model/base";
import { columnsOf, commonColumns, kindInfoOf, schemaOf } from "@/lib/model/catalogue";
import { DetailFields, isKind, MeshRecord, Whole } from "@/lib/model/record";
import { itemsOf, type Route, type Routes, ROW_FILE } from "./route";

const PAGING = ["q", "exact", "sort", "limit", "cursor", "asOf", "since", "before"];

function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return itemsOf(item).extend({
    total: z.number(),
    totalIsExact: z.boolean(),
    nextCursor: text,
    position: z.string(),
  });
}

function listRoute(list: ListName): Route {
  if (!isKind(list)) {
    const query = [...PAGING, ...Object.keys(commonColumns)];
    return { summary: "List records of several kinds", query, answer: pageOf(MeshRecord) };
  }
  const canBeOpen = Object.values(OUTSTANDING).some(({ kind }) => kind === list);
  const query = [
    ...PAGING,
    ...(canBeOpen ? ["openAt", "doneSince"] : []),
    ...columnsOf(list).keys(),
  ];
  return { summary: `List ${kindInfoOf(list).noun[1]}`, query, answer: pageOf(schemaOf(list)) };
}

function recordRoute(list: ListName): Route | null {
  if (!isKind(list)) return null;
  const summary = `One ${kindInfoOf(list).noun[0]}, with its links`;
  return { summary, answer: schemaOf(list).and(DetailFields) };
}

export const RECORD_ROUTES = {
  "GET {list}": { summary: "List records", answer: pageOf(MeshRecord), forList: listRoute },
  "GET {list}/{id}": {
    summary: "One record, with its links",
    answer: MeshRecord.and(DetailFields),
    forList: recordRoute,
  },
  "GET {list}/{id}/whole": {
    summary: "One record, with nothing cut",
    answer: MeshRecord.and(Whole),
  },
  "POST {list}/{id}/reveal": {
    summary: "One record with its secrets, which is audited",
    access: "operator",
    body: z.object({}),
    answer: MeshRecord.and(Whole),
  },
  "GET export/{list}": {
    summary: "Download a list, under its filters",
    query: ["format", "q", "audience"],
    answer: ROW_FILE,
  },
} satisfies Routes;
